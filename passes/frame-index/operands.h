/* Giving an instruction its addresses, each in the cheapest way that leaves it legal. */
#ifndef GCN_FRAME_INDEX_OPERANDS_H
#define GCN_FRAME_INDEX_OPERANDS_H

#include "passes/frame-index/site.h"

/* Fills the pending operands of `in`, which is a copy of the user, and replaces that. */
void place_addresses(struct site *site, struct instr *in, const struct pending *pending,
                     unsigned count);

#endif
