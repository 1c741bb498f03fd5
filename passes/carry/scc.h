/* Lane masks that only repeat SCC: s_cselect mask, -1, 0. */
#ifndef GCN_CARRY_SCC_H
#define GCN_CARRY_SCC_H

#include "core/rewrite/edit.h"

/* How many instructions the rules look back. */
enum { MAX_DISTANCE = 64 };

/* The instruction that made the whole of `mask`, looking through copies, or NULL. */
MIRInstrRef mask_def(const struct function *fn, MIROperand mask);
bool spreads_scc(MIRInstrRef ref);

/* Whether SCC, and the lanes that it speaks for, are the same after `ref` and whatever `ref` is
 * expanded to. */
bool preserves_scc(MIRInstrRef ref);
/* Whether SCC just before `at` is what `mask` was spread from. */
bool scc_holds(const struct function *fn, MIRInstrRef at, MIROperand mask);

#endif
