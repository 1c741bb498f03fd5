/* Whether a literal is better left in its register. Both fold and shrink ask before they fold. */
#ifndef GCN_DRIVER_SHARED_LITERAL_H
#define GCN_DRIVER_SHARED_LITERAL_H

#include "core/rewrite/rule.h"

extern struct rule shared_literal_rules[];

/* Whether `holder` is a register whose literal costs less there than in all of its users. */
bool is_shared_literal(const struct function *fn, MIROperand holder);

/* Whether `in` should go on reading the register `holder` rather than the literal that it holds.
 * Ask last, when nothing else stands against the fold: a yes counts as a firing. */
bool keeps_shared_literal(struct function *fn, const struct instr *in, MIROperand holder);

#endif
