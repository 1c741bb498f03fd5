/* Hiding frame indices from prologepilog, and finding them again afterwards. */
#ifndef GCN_FRAME_INDEX_PARKING_H
#define GCN_FRAME_INDEX_PARKING_H

#include "passes/frame-index/address.h"

enum object_kind { LOCAL_OBJECT, SPILL_SLOT, FIXED_OBJECT };

/* The frame as prologepilog left it. */
struct frame {
  struct address locals, arguments; /* what the offsets of ordinary and fixed objects count from */
  int32_t *offsets[FIXED_OBJECT];   /* by kind, then by rank among the live objects of that kind */
  unsigned counts[FIXED_OBJECT];
};

struct frame read_frame(struct function *fn);

bool is_parked(MIRInstrRef ref);

/* Stores the addresses that the symbols of a parked instruction stand for, and returns their
 * number. A symbol that names no object or no operand is reported as an error. */
unsigned read_parked(struct function *fn, const struct frame *frame, MIRInstrRef ref,
                     struct pending pending[MAX_PENDING]);

#endif
