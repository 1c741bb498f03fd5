#include "rules.h"

#include <stdbool.h>
#include <string.h>

GHashTable *rule_counts_new(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void add(void *rule, void *count, void *counts) {
  size_t sum = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, rule)) + GPOINTER_TO_SIZE(count);
  g_hash_table_insert(counts, g_strdup(rule), GSIZE_TO_POINTER(sum));
}

void rule_counts_add_log(GHashTable *counts, const char *log) {
  g_autoptr(GRegex) line =
      g_regex_new("^gcn-stats: (\\S+) +([0-9]+)$", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  for (g_regex_match(line, log, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_autofree char *rule = g_match_info_fetch(match, 1);
    g_autofree char *count = g_match_info_fetch(match, 2);
    add(rule, GSIZE_TO_POINTER(g_ascii_strtoull(count, NULL, 10)), counts);
  }
}

void rule_counts_merge(GHashTable *counts, GHashTable *more) {
  g_hash_table_foreach(more, add, counts);
}

char *rule_counts_text(GHashTable *counts) {
  g_autoptr(GList) rules = g_list_sort(g_hash_table_get_keys(counts), (GCompareFunc)strcmp);
  GString *text = g_string_new(NULL);
  for (GList *rule = rules; rule; rule = rule->next)
    g_string_append_printf(text, "%s %zu\n", (const char *)rule->data,
                           GPOINTER_TO_SIZE(g_hash_table_lookup(counts, rule->data)));
  return g_string_free(text, false);
}
