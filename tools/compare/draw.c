#include "draw.h"

#include "object.h"

#include <inttypes.h>

static unsigned hash_number(const void *key) {
  return GPOINTER_TO_SIZE(key) * UINT64_C(0x9e3779b97f4a7c15) >> 32;
}

GHashTable *number_table_new(void) {
  G_STATIC_ASSERT(sizeof(void *) == sizeof(uint64_t));
  return g_hash_table_new(hash_number, NULL);
}

struct draw draw_new(uint64_t seed) {
  return (struct draw){seed, number_table_new()};
}

struct draw draw_copy(const struct draw *draw) {
  struct draw copy = draw_new(draw->seed);
  GHashTableIter iterator;
  void *address, *value;
  g_hash_table_iter_init(&iterator, draw->changes);
  while (g_hash_table_iter_next(&iterator, &address, &value))
    g_hash_table_insert(copy.changes, address, value);
  return copy;
}

void draw_clear(struct draw *draw) {
  g_clear_pointer(&draw->changes, g_hash_table_unref);
}

void change_input(struct draw *draw, uint64_t address, uint32_t value) {
  g_hash_table_insert(draw->changes, as_key(address), as_key(value));
}

uint32_t input_or(const struct draw *draw, uint64_t address, uint32_t seeded) {
  void *value;
  return g_hash_table_size(draw->changes) &&
                 g_hash_table_lookup_extended(draw->changes, as_key(address), NULL, &value)
             ? GPOINTER_TO_SIZE(value)
             : seeded;
}

static int by_address(const void *left, const void *right) {
  return (GPOINTER_TO_SIZE(left) > GPOINTER_TO_SIZE(right)) -
         (GPOINTER_TO_SIZE(left) < GPOINTER_TO_SIZE(right));
}

char *draw_to_text(const struct draw *draw) {
  GString *text = g_string_new(NULL);
  g_string_printf(text, "%" PRIx64, draw->seed);
  g_autoptr(GList) addresses = g_list_sort(g_hash_table_get_keys(draw->changes), by_address);
  for (const GList *at = addresses; at; at = at->next)
    g_string_append_printf(text, ",%zx=%x", GPOINTER_TO_SIZE(at->data),
                           input_or(draw, GPOINTER_TO_SIZE(at->data), 0));
  return g_string_free(text, false);
}

bool draw_from_text(const char *text, struct draw *draw, char **error) {
  g_auto(GStrv) words = g_strsplit(text, ",", -1);
  *draw = draw_new(0);
  guint64 seed = 0, address = 0, value = 0;
  bool is_valid = words[0] && g_ascii_string_to_unsigned(words[0], 16, 0, G_MAXUINT64, &seed, NULL);
  for (unsigned i = 1; is_valid && words[i]; i++) {
    g_auto(GStrv) sides = g_strsplit(words[i], "=", 2);
    is_valid = g_strv_length(sides) == 2 &&
               g_ascii_string_to_unsigned(sides[0], 16, 0, G_MAXUINT64, &address, NULL) &&
               g_ascii_string_to_unsigned(sides[1], 16, 0, G_MAXUINT32, &value, NULL);
    change_input(draw, address, value);
  }
  draw->seed = seed;
  return is_valid || set_error(error, "'%s' is no draw; copy one from a report", text);
}
