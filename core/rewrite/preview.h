/* Walking backward through a block as an edit will leave it. */
#ifndef GCN_REWRITE_PREVIEW_H
#define GCN_REWRITE_PREVIEW_H

#include "core/rewrite/change.h"

struct preview {
  const struct proposal *edit;
  MIRInstrRef place; /* the old instruction at which it stands; NULL at the start of the block */
  int side;          /* 1 among those that arrive behind that, 0 at it, -1 among those before it */
  unsigned left;     /* the changes that may still arrive on this side */
  unsigned distance;
};

struct preview preview_end(const struct proposal *edit, MIRBlockRef block);
/* Stands where the change's instruction will be, or where an erased one was. */
struct preview preview_before(const struct proposal *edit, const struct change *change);

/* Returns false at the start of the block, and after a few dozen instructions. */
bool preview_previous(struct preview *preview, struct operands *instr);

#endif
