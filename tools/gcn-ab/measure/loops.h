/* A function's loops, with their figures. */
#ifndef GCN_AB_LOOPS_H
#define GCN_AB_LOOPS_H

#include "model/function.h"

/* Fills in the loops and FIGURE_LOOP_SLOTS. The listing must have been written. */
void loops_find(struct function *function, const GArray *instructions);

#endif
