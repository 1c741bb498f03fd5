#include "measure/listing.h"

#include <stdlib.h>
#include <string.h>

/* Labels are numbered in order. Unlike distances, they stay the same when code shrinks. */
char *listing_write(GArray *list, uint64_t size) {
  struct instruction *instructions = (void *)list->data;
  uint64_t end = size / WORD_BYTES;
  unsigned *label_at_word = g_new0(unsigned, end + 1);
  for (unsigned i = 0; i < list->len; i++)
    if (instructions[i].label != NO_TARGET)
      label_at_word[instructions[i].label / WORD_BYTES] = 1;
  unsigned labels = 0, lines = 0;
  for (uint64_t word = 0; word <= end; word++)
    if (label_at_word[word])
      label_at_word[word] = ++labels;

  GString *listing = g_string_new(NULL);
  for (unsigned i = 0; i < list->len; i++) {
    struct instruction *next = &instructions[i];
    unsigned label = next->offset < size ? label_at_word[next->offset / WORD_BYTES] : 0;
    if (label)
      g_string_append_printf(listing, "L%u:\n", label);
    next->line = lines += label ? 2 : 1;
    g_string_append(g_string_append(listing, "  "), next->text);
    if (next->label != NO_TARGET)
      g_string_append_printf(listing, " L%u%s", label_at_word[next->label / WORD_BYTES],
                             next->label_suffix);
    g_string_append_c(listing, '\n');
  }
  if (label_at_word[end])
    g_string_append_printf(listing, "L%u:\n", label_at_word[end]);
  g_free(label_at_word);
  return g_string_free(listing, false);
}

const char *listing_label_in(const char *line) {
  const char *end = strchrnul(line, '\n');
  const char *space = memrchr(line, ' ', end - line);
  const char *word = space ? space + 1 : line;
  return word[0] == 'L' && g_ascii_isdigit(word[1]) ? word + 1 : NULL;
}

char *listing_with_labels(const char *listing, const unsigned *numbers) {
  GString *result = g_string_sized_new(strlen(listing));
  for (const char *end; (end = strchr(listing, '\n')); listing = end + 1) {
    const char *digits = listing_label_in(listing);
    char *rest = (char *)listing;
    if (digits) {
      unsigned long label = strtoul(digits, &rest, 10);
      g_string_append_len(result, listing, digits - listing);
      if (numbers)
        g_string_append_printf(result, "%u", numbers[label]);
    }
    g_string_append_len(result, rest, end + 1 - rest);
  }
  return g_string_free(result, false);
}

char *listing_of_loop(const GPtrArray *lines, const struct loop *loop) {
  GString *listing = g_string_new(NULL);
  for (unsigned i = 0; i < loop->lines->len; i++) {
    struct line_range range = g_array_index(loop->lines, struct line_range, i);
    for (unsigned line = range.first; line <= range.last; line++)
      g_string_append_c(g_string_append(listing, lines->pdata[line - 1]), '\n');
  }
  return g_string_free(listing, false);
}

char *listing_without_register_numbers(const char *listing) {
  GString *result = g_string_sized_new(strlen(listing));
  for (const char *next = listing; *next;) {
    bool starts_word = next == listing || !(g_ascii_isalnum(next[-1]) || next[-1] == '_');
    char letter = *next++;
    g_string_append_c(result, letter);
    if (!starts_word || !strchr("vsa", letter))
      continue;
    char *end;
    if (g_ascii_isdigit(*next)) {
      next += strspn(next, G_CSET_DIGITS);
      g_string_append_c(result, '#');
    } else if (*next == '[') {
      long first = strtol(next + 1, &end, 10);
      long last = *end == ':' ? strtol(end + 1, &end, 10) : first;
      g_string_append_printf(result, "[#%ld", last - first + 1);
      next = end;
    }
  }
  return g_string_free(result, false);
}
