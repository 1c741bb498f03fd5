#include "report/html.h"

#include "page.h"
#include "report/align.h"
#include "report/json.h"

#include <gio/gio.h>
#include <stdlib.h>
#include <string.h>

static char *deflate_to_base64(const char *text) {
  g_autoptr(GZlibCompressor) zlib = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB, 3);
  g_autoptr(GOutputStream) memory = g_memory_output_stream_new_resizable();
  g_autoptr(GOutputStream) stream = g_converter_output_stream_new(memory, G_CONVERTER(zlib));
  g_output_stream_write_all(stream, text, strlen(text), NULL, NULL, NULL);
  g_output_stream_close(stream, NULL, NULL);
  GMemoryOutputStream *packed = G_MEMORY_OUTPUT_STREAM(memory);
  return g_base64_encode(g_memory_output_stream_get_data(packed),
                         g_memory_output_stream_get_data_size(packed));
}

static json_t *listing_as_json(const struct function *function) {
  return text_as_json(function && function->listing ? function->listing : "");
}

void html_pack_listings(struct unit *unit) {
  g_autoptr(GPtrArray) exact = align_lines(unit->pairs, false);
  g_autoptr(GPtrArray) loose = align_lines(unit->pairs, true);
  for (unsigned i = 0; i < unit->pairs->len; i++) {
    struct pair *pair = unit->pairs->pdata[i];
    bool same = pair_is_compared(pair) && !pair->code_differs && pair->side[SIDE_A]->listing &&
                pair->side[SIDE_B]->listing;
    json_auto_t *listings =
        json_pack("{s:o, s:o*, s:s, s:s}", "a", listing_as_json(pair->side[SIDE_A]), "b",
                  same ? NULL : listing_as_json(pair->side[SIDE_B]), "edits", exact->pdata[i],
                  "editsIgnoringRegisters", loose->pdata[i]);
    g_autofree char *text = json_dumps(listings, JSON_COMPACT);
    pair->packed_listings = deflate_to_base64(text);
  }
}

char *html_page(const struct summary *summary) {
  g_autofree char *json = json_report(summary, true);
  /* Only a '<' can end a script element early. */
  g_auto(GStrv) pieces = g_strsplit(json, "<", -1);
  g_autofree char *escaped = g_strjoinv("\\u003c", pieces);

  GString *page = g_string_new((const char *)page_html);
  g_string_replace(page, "/* style */", (const char *)page_css, 1);
  g_string_replace(page, "/* script */", (const char *)page_js, 1);
  g_string_replace(page, "/* report */", escaped, 1);
  return g_string_free(page, false);
}
