/* llvm-mca's estimates: one pass through each function, and each loop's steady state. */
#ifndef GCN_AB_CYCLES_H
#define GCN_AB_CYCLES_H

#include "base/failure.h"
#include "config.h"
#include "model/function.h"
#include "model/target.h"

#define CYCLES_PROGRAM GCN_LLVM_BINDIR "/llvm-mca"

/* Fills in FIGURE_CYCLES and FIGURE_LOOP_CYCLES from the listings. Returns why it could not, or
 * null. */
struct failure *cycles_estimate(GPtrArray *functions, const struct target *target, bool wave64);

#endif
