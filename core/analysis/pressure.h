/* In SSA form: how near a function is to spilling. */
#ifndef GCN_ANALYSIS_PRESSURE_H
#define GCN_ANALYSIS_PRESSURE_H

#include "core/isa/function.h"

/* About the most dwords of a bank that are live at once, before scheduling. A register counts
 * whole, from its def to its last use in layout order, and to the end of any loop that only reads
 * it. */
unsigned estimate_pressure(struct function *fn, enum bank bank);

/* The VGPRs that the function's attributes leave to the allocator. */
unsigned allocatable_vgprs(const struct function *fn);
/* Those up to the first callee-saved one. From there on, one more costs scratch, or makes every
 * caller skip a run of eight. A called function that makes calls of its own may need those for any
 * value, and has none. */
unsigned available_vgprs(const struct function *fn);

#endif
