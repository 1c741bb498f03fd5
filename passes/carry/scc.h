/* Lane masks that only repeat SCC: s_cselect mask, -1, 0. */
#ifndef GCN_CARRY_SCC_H
#define GCN_CARRY_SCC_H

#include "core/rewrite/rule.h"

/* How many instructions the rules look back. */
enum { MAX_DISTANCE = 64 };

/* Reads the instruction that made the whole of `mask`, looking through copies. */
bool read_mask_def(const struct function *fn, MIROperand mask, struct instr *def);
bool spreads_scc(const struct instr *in);

/* Whether SCC, and the lanes that it speaks for, are the same after `ref` and whatever `ref` is
 * expanded to. */
bool preserves_scc(MIRInstrRef ref);
/* If SCC just before `at` is what `mask` was spread from, the instruction that set it. */
MIRInstrRef scc_source_of(const struct function *fn, MIRInstrRef at, MIROperand mask);
/* Keeps the SCC that `source` sets alive up to `end`. */
void extend_scc(MIRInstrRef source, MIRInstrRef end);

/* Erases the copies and the s_cselect behind `mask`, as far as nothing else reads them. */
void erase_unused_mask(struct function *fn, MIROperand mask);

#endif
