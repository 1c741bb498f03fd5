/* How often each of the plugin's rules fired, as a table from its name to a count. */
#ifndef FUZZ_RULES_H
#define FUZZ_RULES_H

#include <glib.h>

GHashTable *rule_counts_new(void);

/* Adds what `-gcn-stats` printed. */
void rule_counts_add_log(GHashTable *counts, const char *log);
void rule_counts_merge(GHashTable *counts, GHashTable *more);

/* One line `RULE COUNT` for each rule that fired, by name. Release with g_free(). */
char *rule_counts_text(GHashTable *counts);

#endif
