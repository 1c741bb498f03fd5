/* The comparison of a batch: the host where it can run it, stock's code, and the plugin's. */
#ifndef FUZZ_COMPARE_H
#define FUZZ_COMPARE_H

#include "batch.h"
#include "comparison.h"

struct findings {
  unsigned verdicts[VERDICT_COUNT];
  GString *report; /* A paragraph for each kernel on which they do not agree. */
  GHashTable *rule_counts;
};

struct findings findings_new(void);
void findings_free(struct findings *findings);

/* Adds to `findings`. Fails only if the host cannot run the batch. Safe to call from threads. */
bool compare_batch(const struct comparison *comparison, struct batch batch,
                   struct findings *findings, GError **error);

#endif
