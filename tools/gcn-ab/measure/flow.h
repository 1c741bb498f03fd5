/* The control-flow graph of a disassembled function, and how its cycles nest. */
#ifndef GCN_AB_FLOW_H
#define GCN_AB_FLOW_H

#include "measure/decode.h"

enum { NO_BLOCK = -1 };

struct block {
  unsigned first; /* its instructions, as indices */
  unsigned last;
  int successors[2]; /* or NO_BLOCK */
  bool is_header;    /* of a loop */
  int latch;         /* of a header: the last block that branches back to it */
  int enclosing;     /* the header of the innermost loop around it, other than its own */
};

/* Returns the blocks in address order. */
GArray *flow_find_blocks(const GArray *instructions);

#endif
