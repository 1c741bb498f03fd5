/* A scalar register that one loop keeps to itself, and setting it up on the way in. */
#ifndef GCN_LATE_LOOP_ENTRY_H
#define GCN_LATE_LOOP_ENTRY_H

#include "core/analysis/cfg.h"
#include "core/rewrite/edit.h"

/* Whether no instruction of the loop but these two names the register, and nothing needs it on the
 * entry block's other ways. */
bool is_private(struct function *fn, const struct loop *loop, MIROperand reg, MIRInstrRef first,
                MIRInstrRef second);

/* Whether the register is live on any way out of the loop. Stores the number of those. */
bool is_live_at_exit(struct function *fn, const struct loop *loop, MIROperand reg, unsigned *exits);

struct start_value {
  MIRInstrRef move; /* NULL if the value is not known */
  int64_t value;
  bool is_shared; /* something besides the loop may read it */
};

/* The constant with which the register enters the loop, if a move nearby sets it. */
struct start_value start_value_of(struct function *fn, const struct loop *loop, MIROperand reg);

/* The last instruction of the entry block that something can follow, or NULL. */
MIRInstrRef end_of_entry(const struct loop *loop);

#endif
