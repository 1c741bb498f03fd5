/* Registers that still hold an address which was built earlier in the block. */
#ifndef GCN_FRAME_INDEX_HOLDERS_H
#define GCN_FRAME_INDEX_HOLDERS_H

#include "passes/frame-index/address.h"

enum { MAX_HOLDERS = 8 };

struct holder {
  unsigned reg;
  struct address address;
};

struct holders {
  unsigned count;
  struct holder list[MAX_HOLDERS]; /* the oldest first */
};

/* Notes that the instruction just emitted left `address` in `reg`. */
void remember(const struct function *fn, struct holders *holders, unsigned reg,
              struct address address);

/* Between them, these two must see every instruction of the block, in order. */
void forget_overwritten(struct holders *holders, MIRInstrRef ref);
void forget_results(struct holders *holders, const struct instr *in);

#endif
