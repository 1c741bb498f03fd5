/* Giving a result another physical register, in its block. */
#ifndef GCN_REWRITE_RENAME_H
#define GCN_REWRITE_RENAME_H

#include "core/analysis/order.h"
#include "core/rewrite/edit.h"

enum { MAX_READERS = 8, ANY_BANK = 0xf };

struct renaming {
  struct line *def;
  MIROperand from, to;
  struct line *readers[MAX_READERS];
  unsigned reader_count;
  const struct reg_set *avoided; /* if set, registers that will not do */
};

/* Finds all that reads `result` of `def`. Fails if the value lives long, leaves its block or its
 * lanes, or is read together with another. */
bool plan_renaming(struct order *order, struct line *def, MIROperand result, struct renaming *plan);

/* Sets `to`: a register that is free from before `top`, which is the def or a line above it, and
 * that causes no wait. `banks` has a bit for each VGPR number, modulo 4, that will do. */
bool choose_register(struct order *order, struct renaming *plan, struct line *top, unsigned banks,
                     unsigned taken);

bool describe_renaming(struct edit *edit, const struct renaming *plan);
/* Behind the commit. */
void finish_renaming(struct order *order, const struct renaming *plan);
/* All of that, for an edit that does nothing else. */
bool commit_renaming(struct edit *edit, struct order *order, const struct renaming *plan);

#endif
