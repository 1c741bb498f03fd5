/* Defs and uses of virtual registers. Debug uses never count. */
#ifndef GCN_DRIVER_SSA_H
#define GCN_DRIVER_SSA_H

#include "core/rewrite/rule.h"

/* The one instruction that defines a virtual register operand; NULL for any other operand. */
MIRInstrRef def_of(const struct function *fn, MIROperand op);
/* Reads that instruction into `def`, if there is one. */
bool read_def(const struct function *fn, MIROperand op, struct instr *def);

bool is_unused(const struct function *fn, unsigned reg);
/* The only use of `reg`; its `instr` is NULL if there are none or several. */
MIRUse only_use(const struct function *fn, unsigned reg);
/* Whether `user` is the only instruction that reads `reg`. */
bool only_user_is(const struct function *fn, unsigned reg, MIRInstrRef user);
/* All uses of `reg`, to be released with free(). */
MIRUse *all_uses(const struct function *fn, unsigned reg, unsigned *count);

/* What a plain move or COPY writes to its destination; NO_OPERAND for any other instruction. */
MIROperand moved_value(MIRInstrRef ref);

/* The constant in `op`, or the one that a move put in its register, cut to its subregister.
 * NO_OPERAND if there is none. */
MIROperand constant_in(const struct function *fn, MIROperand op);

/* Erases the move or COPY that defines `op` if nothing reads it any more, then its source's.
 * Returns the operand at which it stopped. */
MIROperand erase_unused_moves(struct function *fn, MIROperand op);

#endif
