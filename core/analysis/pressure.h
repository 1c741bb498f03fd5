/* In SSA form: how near a function is to spilling. */
#ifndef GCN_ANALYSIS_PRESSURE_H
#define GCN_ANALYSIS_PRESSURE_H

#include "core/isa/function.h"

/* About the most dwords of a bank that are live at once, before scheduling. A register counts
 * whole, from its def to its last use in layout order, and to the end of any loop that only reads
 * it. */
unsigned estimate_pressure(struct function *fn, enum bank bank);

struct vgpr_pressure {
  unsigned live;        /* that estimate */
  unsigned allocatable; /* what the function's attributes leave to the allocator */
  /* Those up to the first callee-saved one. From there on, one more costs scratch, or makes every
   * caller skip a run of eight. A called function that makes calls of its own may need those for
   * any value, and has none. */
  unsigned available;
};

/* As it was when the running pass first asked. */
const struct vgpr_pressure *vgpr_pressure_of(struct function *fn);

#endif
