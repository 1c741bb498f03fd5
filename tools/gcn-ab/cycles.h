/* llvm-mca's estimate for one pass through each function's instructions, ignoring branches. */
#ifndef GCN_AB_CYCLES_H
#define GCN_AB_CYCLES_H

#include "config.h"
#include "model.h"

#define CYCLES_PROGRAM GCN_LLVM_BINDIR "/llvm-mca"

/* Fills in FIGURE_CYCLES from the listings. Returns why it could not, or null. */
struct failure *cycles_estimate(GPtrArray *functions, const char *cpu, bool wave64);

#endif
