/* The listing of a run, with the registers that each instruction changed. */
#ifndef GCN_INTERP_TRACE_H
#define GCN_INTERP_TRACE_H

#include "machine.h"

/* Executes the machine's current instruction. `before` is room for a copy of the wave. */
void execute_traced(struct wave *wave, struct wave *before);

#endif
