/* How many registers an allocated function may use at no cost in waves. */
#ifndef GCN_ANALYSIS_BUDGET_H
#define GCN_ANALYSIS_BUDGET_H

#include "core/isa/operand.h"

/* One more than the highest number in each bank. VCC and the like do not count as SGPRs. */
struct register_counts {
  unsigned sgprs, vgprs, agprs;
};

/* Raises `counts` so that it includes physical register `reg`. */
void count_register(struct register_counts *counts, unsigned reg);

/* The most that a function which names `used` may name, while as many waves fit a SIMD, of it and
 * of any kernel that calls it. That holds by llc's "Occupancy", and also with the SGPRs set aside
 * for the trap handler, which that figure leaves out. */
struct register_counts register_budget(const struct function *fn, struct register_counts used);

/* Whether `reg` is inside the budget and not reserved. LLVM reserves whatever amdgpu-num-sgpr,
 * amdgpu-num-vgpr and amdgpu-waves-per-eu forbid. */
bool is_within_budget(const struct function *fn, struct register_counts budget, unsigned reg);

/* Before gfx10, the first use of VCC adds two SGPRs to a function, which can cost a wave. */
static inline bool vcc_is_within_budget(const struct function *fn) {
  return fn->generation >= GFX10 || MIRIsRegisterUsed(fn->ref, VCC);
}

#endif
