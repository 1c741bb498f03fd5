/* The passes, and their places in LLVM's pipeline. */
#ifndef GCN_PLUGIN_PLACEMENTS_H
#define GCN_PLUGIN_PLACEMENTS_H

#include "passes/passes.h"

/* What -gcn-passes chooses among. */
enum alternative {
  FOLD = 1,
  SHRINK = 2,
  FRAME_INDEX = 4,
  CARRY = 8,
  LATE = 16,
  ALL_ALTERNATIVES = 31
};

struct placement {
  const struct pass *pass;
  enum alternative alternative;
  const char *after;    /* it runs after every instance of this stock pass */
  const char *at_O0;    /* or after this one, at -O0 */
  const char *prepares; /* the stock pass that comes next and that it belongs with */
  bool replaces;        /* the pass in `after` does not run */
};

/* In pipeline order. The last has no pass. */
extern const struct placement placements[];

/* Calls `visit` once for each rule, in pipeline order, with the first pass that has it. */
void for_each_rule(void (*visit)(struct rule *rule, const struct pass *pass, void *context),
                   void *context);

#endif
