/* The passes, and their places in LLVM's pipeline. */
#ifndef GCN_PLUGIN_PLACEMENTS_H
#define GCN_PLUGIN_PLACEMENTS_H

#include "passes/passes.h"

/* What -gcn-passes chooses among. */
enum alternative {
  NO_ALTERNATIVE = 0,
  FOLD = 1,
  SHRINK = 2,
  FRAME_INDEX = 4,
  CARRY = 8,
  LATE = 16,
  COMBINE = 32,
  DUAL_ISSUE = 0x100,
  WAITS = 0x200,
  LIBRARIES = 0x8000, /* the passes that libraries add */
  NOT_AT_O0 = DUAL_ISSUE | WAITS | LIBRARIES,
  ALL_ALTERNATIVES = 0xffff
};

struct placement {
  const struct pass *pass;
  enum alternative alternative;
  const char *after;            /* it runs after every instance of this stock pass */
  const char *at_O0;            /* or after this one, at -O0 */
  const char *prepares;         /* the stock pass that comes next and that it belongs with */
  bool replaces;                /* the pass in `after` does not run */
  const struct pass *additions; /* what libraries add to the pass, in its first place; or NULL */
};

enum { MAX_PLACES = 48 };

/* Ours in pipeline order, then those of libraries, then one with no pass. */
extern struct placement placements[MAX_PLACES + 1];

/* Returns false if there is no room. */
bool add_placement(struct placement place);

static inline bool is_first_of_its_pass(const struct placement *place) {
  return place == placements || place[-1].pass != place->pass;
}

/* Calls `visit` once for each rule, in pipeline order, with the first pass that has it. */
void for_each_rule(void (*visit)(struct rule *rule, const struct pass *pass, void *context),
                   void *context);

#endif
