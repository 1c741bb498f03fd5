/* Stock's machine-cp runs behind gcn-hoist-and-rename, and ignores EXEC. It takes the two sides of
 * a copy for equal until its block overwrites one of them, and erases or redirects later copies:
 *
 *   v2 = COPY v0
 *   s_or_b64 exec, exec, s[4:5]
 *   v2 = COPY v0                  ; erased, although it writes more lanes
 *
 * It also has a store in that place read v0. So no rule may add or rename that later instruction,
 * or take away a write between the two. */
#ifndef GCN_LATE_MACHINE_CP_H
#define GCN_LATE_MACHINE_CP_H

#include "core/isa/function.h"

/* Whether lanes may be switched on behind a vector copy of the block. */
bool widens_behind_copy(struct function *fn, MIRBlockRef block);
/* Whether they may between such a copy and another, or a memory access, in the block of `ref`. */
bool widens_between_copies(struct function *fn, MIRInstrRef ref);

#endif
