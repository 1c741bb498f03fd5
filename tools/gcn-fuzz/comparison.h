/* What a run compares, and what it can find of a kernel. */
#ifndef FUZZ_COMPARISON_H
#define FUZZ_COMPARISON_H

#include "llc.h"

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

#endif
