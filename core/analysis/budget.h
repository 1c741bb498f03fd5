/* Which registers an allocated function may write at no cost. */
#ifndef GCN_ANALYSIS_BUDGET_H
#define GCN_ANALYSIS_BUDGET_H

#include "core/analysis/units.h"

/* Whether the function may write all of `reg` while as many waves fit a SIMD, of it and of any
 * kernel that calls it. That holds by llc's "Occupancy", and also with the SGPRs set aside for the
 * trap handler, which that figure leaves out. LLVM reserves whatever amdgpu-num-sgpr,
 * amdgpu-num-vgpr and amdgpu-waves-per-eu forbid, and no reserved register is affordable. */
bool is_affordable(struct function *fn, unsigned reg);

/* The most VGPRs with which a SIMD holds all the waves that it can. */
unsigned vgprs_at_full_occupancy(const struct function *fn);

#endif
