/* Finding the instructions that would be smaller, or could go, if a register held their value. */
#ifndef GCN_LATE_REPEATED_VALUES_H
#define GCN_LATE_REPEATED_VALUES_H

#include "core/analysis/stretches.h"
#include "core/rewrite/edit.h"

struct use {
  MIROperand value; /* a constant; for a VGPR, also an SGPR */
  enum bank bank;   /* of the register that would hold it */
  unsigned position;
  struct use *next; /* of the same value */

  /* These are set by weigh_use(). */
  bool is_temporary;  /* a move whose readers can all read the holder; or else it has an operand */
  unsigned last;      /* the position of the last instruction that would read the holder */
  struct cost saving; /* no bytes if the use cannot be served, or has been */
};

/* The uses of one value, in the order of their positions. */
struct repeated_value {
  struct use *first, *last;
  unsigned count;
  struct repeated_value *same_hash;
};

/* Stores those with two uses or more: VGPRs first, and then by falling number of uses. */
unsigned find_repeated_values(struct stretches *code, struct repeated_value ***values);

void weigh_use(struct stretches *code, struct rule *rule, struct use *use);

/* Has the use read `holder`. A temporary's own move is left to the caller. */
bool read_holder(struct edit *edit, MIRInstrRef ref, const struct use *use, unsigned holder);

#endif
