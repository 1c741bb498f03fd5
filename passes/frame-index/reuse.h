/* Deriving an address from one that a register still holds. */
#ifndef GCN_FRAME_INDEX_REUSE_H
#define GCN_FRAME_INDEX_REUSE_H

#include "passes/frame-index/site.h"

extern struct rule reuse_rules[];

/* The register in `bank` whose address is nearest to `address`; its `reg` is 0 if there is none. */
struct holder nearest_holder(const struct site *site, struct address address, enum bank bank);

static inline int32_t distance_from(struct holder holder, struct address address) {
  return displaced(address, -(int64_t)holder.address.offset).offset;
}

/* Whether adding to the holder takes fewer bytes than starting from the frame register. */
bool is_shorter_from(const struct site *site, struct holder holder, struct address address);

/* Whether the switches allow it. On a yes, the holder's register counts as live. */
bool reuse(struct site *site, struct holder holder);

#endif
