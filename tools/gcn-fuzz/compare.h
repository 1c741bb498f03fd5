/* The comparison of a batch: the host where it can run it, stock's code, and the plugin's. */
#ifndef FUZZ_COMPARE_H
#define FUZZ_COMPARE_H

#include "device.h"

enum verdict {
  AGREE,
  OURS_WRONG,
  STOCK_WRONG,
  BOTH_WRONG,
  INTERPRETER_ERROR,
  NO_REFERENCE,
  VERDICT_COUNT
};

struct comparison {
  struct compiler ours, stock;
  enum {
    STOCK_ALWAYS,
    STOCK_ON_MISMATCH, /* Only for kernels that are not right with the plugin. */
    STOCK_ONLY,        /* No plugin is loaded. */
  } stock_runs;
  bool bisects;
  bool counts_rules;
  /* How to run gcn-fuzz again with these settings, without seeds and target. */
  char *command_line;
};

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
