/* Giving an instruction its addresses, each in the cheapest way that leaves it legal. */
#ifndef GCN_FRAME_INDEX_OPERANDS_H
#define GCN_FRAME_INDEX_OPERANDS_H

#include "passes/frame-index/site.h"

/* Fills the pending operands of `in`, which is a copy of the user, and commits it. */
void place_addresses(struct site *site, struct instr *in, const struct pending *pending,
                     unsigned count);

/* Moves the offset of `address`, a scratch access's saddr, into the offset field if it fits there.
 * Returns whether the access is complete; if not, saddr must receive what is left in `address`. */
bool fold_scratch_address(const struct function *fn, struct instr *access, struct address *address);

void report_no_register(const struct site *site);

#endif
