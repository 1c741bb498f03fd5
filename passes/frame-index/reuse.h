/* Registers that still hold an address which was built earlier in the block. */
#ifndef GCN_FRAME_INDEX_REUSE_H
#define GCN_FRAME_INDEX_REUSE_H

#include "passes/frame-index/site.h"

enum { MAX_HOLDERS = 8 };

struct holder {
  unsigned reg;
  struct address address;
};

struct holders {
  unsigned count;
  struct holder list[MAX_HOLDERS]; /* the oldest first */
};

extern struct rule reuse_rules[];

/* Notes that the instruction just emitted left `address` in `reg`. */
void remember(struct site *site, unsigned reg, struct address address);
/* Must see every instruction of the block, in order. */
void forget_overwritten(struct holders *holders, MIRInstrRef ref);

/* The register in `bank` whose address is nearest to `address`; its `reg` is 0 if there is none. */
struct holder nearest_holder(const struct site *site, struct address address, enum bank bank);

static inline int32_t distance_from(struct holder holder, struct address address) {
  return displaced(address, -(int64_t)holder.address.offset).offset;
}

/* Whether adding to the holder takes fewer bytes than starting from the frame register. */
bool is_shorter_from(const struct site *site, struct holder holder, struct address address);

/* Asks the driver, and on a yes makes the holder's register live up to the user. */
bool reuse(struct site *site, struct holder holder);

#endif
