#include "model/function.h"

#include "base/text.h"

struct loop *loop_new(unsigned depth) {
  struct loop *loop = g_new(struct loop, 1);
  *loop =
      (struct loop){.depth = depth, .lines = g_array_new(false, false, sizeof(struct line_range))};
  figures_clear(loop->figures);
  return loop;
}

static void loop_free(void *data) {
  struct loop *loop = data;
  g_array_unref(loop->lines);
  g_free(loop);
}

struct function *function_new(const char *symbol) {
  struct function *function = g_new(struct function, 1);
  *function = (struct function){.symbol = g_strdup(symbol),
                                .name = g_utf8_make_valid(symbol, -1),
                                .loops = g_ptr_array_new_with_free_func(loop_free)};
  figures_clear(function->figures);
  return function;
}

static void function_free(void *data) {
  struct function *function = data;
  g_free(function->symbol);
  g_free(function->name);
  g_free(function->listing);
  g_ptr_array_unref(function->loops);
  rule_counts_free(function->rules);
  g_free(function);
}

GPtrArray *functions_new(void) {
  return g_ptr_array_new_with_free_func(function_free);
}

uint64_t code_hash(const char *listing) {
  g_autofree char *digits = g_compute_checksum_for_string(G_CHECKSUM_MD5, listing, -1);
  digits[2 * sizeof(uint64_t)] = '\0';
  return g_ascii_strtoull(digits, NULL, 16);
}

void rule_counts_add(GHashTable **counts, const char *rule, uint64_t fired) {
  if (fired == 0)
    return;
  if (!*counts)
    *counts = g_hash_table_new(NULL, NULL);
  const char *key = g_intern_string(rule);
  g_hash_table_insert(*counts, (void *)key, GSIZE_TO_POINTER(rule_count(*counts, key) + fired));
}

uint64_t rule_count(GHashTable *counts, const char *interned_rule) {
  return counts ? GPOINTER_TO_SIZE(g_hash_table_lookup(counts, interned_rule)) : 0;
}

void rule_counts_subtract(GHashTable *counts, GHashTable *part) {
  g_autoptr(GPtrArray) names = rule_names(part, NULL);
  for (unsigned i = 0; counts && i < names->len; i++) {
    uint64_t all = rule_count(counts, names->pdata[i]), own = rule_count(part, names->pdata[i]);
    if (all > own)
      g_hash_table_insert(counts, names->pdata[i], GSIZE_TO_POINTER(all - own));
    else
      g_hash_table_remove(counts, names->pdata[i]);
  }
}

static void add_names(GPtrArray *names, GHashTable *counts, GHashTable *except) {
  g_autoptr(GList) keys = counts ? g_hash_table_get_keys(counts) : NULL;
  for (GList *key = keys; key; key = key->next)
    if (!rule_count(except, key->data))
      g_ptr_array_add(names, key->data);
}

GPtrArray *rule_names(GHashTable *first, GHashTable *second) {
  GPtrArray *names = g_ptr_array_new();
  add_names(names, first, NULL);
  add_names(names, second, first);
  g_ptr_array_sort(names, strings_compare);
  return names;
}

void rule_counts_add_all(GHashTable **counts, GHashTable *more) {
  g_autoptr(GList) keys = more ? g_hash_table_get_keys(more) : NULL;
  for (GList *key = keys; key; key = key->next)
    rule_counts_add(counts, key->data, rule_count(more, key->data));
}

void rule_counts_free(GHashTable *counts) {
  if (counts)
    g_hash_table_unref(counts);
}
