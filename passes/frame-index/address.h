/* Stack addresses, once prologepilog has laid out the frame. */
#ifndef GCN_FRAME_INDEX_ADDRESS_H
#define GCN_FRAME_INDEX_ADDRESS_H

#include "core/rewrite/edit.h"

/* The value (base >> shift) + offset. Without a base register it is a constant.
 *
 * With buffer scratch, a frame register counts the bytes of the whole wave and an address those of
 * one lane, so the shift is log2 of the wave size. With flat scratch it is 0. Stacks are aligned,
 * so (base >> shift) is even and the shift drops only zeros. */
struct address {
  unsigned base, shift;
  int32_t offset;
};

/* An address that explicit operand `index` of an instruction has yet to receive. */
struct pending {
  unsigned index;
  struct address address;
};

/* An instruction has at most three sources; a scratch store has data, vaddr and saddr. */
enum { MAX_PENDING = 3 };

static inline struct address displaced(struct address address, int64_t distance) {
  address.offset = sign_extend(address.offset + (uint64_t)distance, 32);
  return address;
}

static inline struct address base_of(struct address address) {
  address.offset = 0;
  return address;
}

static inline struct address constant_address(int64_t value) {
  return displaced((struct address){0}, value);
}

static inline unsigned wave_shift(const struct function *fn) {
  return fn->wave32 ? 5 : 6;
}

#endif
