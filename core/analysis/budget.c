#include "core/analysis/budget.h"

#include <string.h>

enum { MAX_SGPRS = 106, MAX_VGPRS = 256, TRAP_HANDLER_SGPRS = 16 };

static unsigned min(unsigned a, unsigned b) {
  return a < b ? a : b;
}

static unsigned max(unsigned a, unsigned b) {
  return a > b ? a : b;
}

static unsigned round_up(unsigned count, unsigned block) {
  return (count + block - 1) / block * block;
}

void count_register(struct register_counts *counts, unsigned reg) {
  struct register_info info = register_table[reg];
  unsigned first = info.bank == BANK_VGPR ? VGPR0 : info.bank == BANK_AGPR ? AGPR0 : SGPR0;
  unsigned unit = (unsigned)info.first_unit - register_table[first].first_unit;
  unsigned end = (unit + info.unit_count + 1) / 2;
  if (info.bank == BANK_VGPR)
    counts->vgprs = max(counts->vgprs, end);
  else if (info.bank == BANK_AGPR)
    counts->agprs = max(counts->agprs, end);
  else if (unit / 2 < MAX_SGPRS)
    counts->sgprs = max(counts->sgprs, end);
}

/* ---- VGPRs ---- */

/* The VGPRs of one SIMD, the block in which a wave gets them, and the most waves. */
struct vgpr_file {
  unsigned size, block, waves;
};

static struct vgpr_file vgpr_file_of(const struct function *fn) {
  unsigned scale = fn->wave32 ? 2 : 1;
  if (has_feature(fn, FEATURE_gfx90a_insts))
    return (struct vgpr_file){512, 8, 8};
  if (fn->generation < GFX10)
    return (struct vgpr_file){256, 4, 10};
  if (has_feature(fn, FEATURE_allocate1_5xvgprs))
    return (struct vgpr_file){768 * scale, 12 * scale, 16};
  if (has_feature(fn, FEATURE_gfx10_3_insts))
    return (struct vgpr_file){512 * scale, 8 * scale, 16};
  return (struct vgpr_file){512 * scale, 4 * scale, 20};
}

static unsigned waves_by_vgprs(const struct function *fn, struct register_counts used) {
  struct vgpr_file file = vgpr_file_of(fn);
  unsigned count = has_feature(fn, FEATURE_gfx90a_insts) ? round_up(used.vgprs, 4) + used.agprs
                                                         : max(used.vgprs, used.agprs);
  return max(1, min(file.waves, file.size / round_up(max(count, 1), file.block)));
}

static bool has_dynamic_vgprs(const struct function *fn) {
  static const char name[] = "amdgpu-dynamic-vgpr-block-size";
  return LLVMGetStringAttributeAtIndex(MIRGetIRFunction(fn->ref), LLVMAttributeFunctionIndex, name,
                                       strlen(name));
}

/* From gfx90a on, a kernel's AGPRs lie behind the VGPRs of all the functions that it calls. */
static bool may_share_file_with_agprs(const struct function *fn, struct register_counts used) {
  return has_feature(fn, FEATURE_gfx90a_insts) &&
         (used.agprs || MIRIsRegisterUsed(fn->ref, SGPR32) ||
          LLVMGetFunctionCallConv(MIRGetIRFunction(fn->ref)) != LLVMAMDGPUKERNELCallConv);
}

static unsigned vgpr_budget(const struct function *fn, struct register_counts used,
                            unsigned waves) {
  struct vgpr_file file = vgpr_file_of(fn);
  if (may_share_file_with_agprs(fn, used) || has_dynamic_vgprs(fn))
    return round_up(used.vgprs, 4);
  return min(MAX_VGPRS, file.size / waves / file.block * file.block);
}

/* ---- SGPRs, which limit the waves only before gfx10 ---- */

/* The SGPRs that each of so many waves can have, by the size of the file. */
static unsigned sgprs_by_file(const struct function *fn, unsigned waves) {
  unsigned size = fn->generation >= GFX8 ? 800 : 512, block = fn->generation >= GFX8 ? 16 : 8;
  unsigned reserved = has_feature(fn, FEATURE_trap_handler) ? TRAP_HANDLER_SGPRS : 0;
  return (size / waves - reserved) / block * block;
}

/* The same by llc's "Occupancy". */
static unsigned sgprs_by_llc(const struct function *fn, unsigned waves) {
  static const uint8_t gfx6[] = {[6] = 80, 72, 64, 56, 48}, gfx8[] = {[8] = 100, 88, 80};
  unsigned sgprs = fn->generation >= GFX8 ? gfx8[waves] : gfx6[waves];
  return sgprs ? sgprs : UINT8_MAX;
}

/* The highest total that fits as many waves as `total` does, up to `waves`. */
static unsigned highest_total(const struct function *fn, unsigned total, unsigned waves,
                              unsigned (*sgprs_by)(const struct function *, unsigned)) {
  while (waves > 1 && sgprs_by(fn, waves) < total)
    waves--;
  return sgprs_by(fn, waves);
}

/* VCC, XNACK_MASK and FLAT_SCRATCH count too. Which of them do is settled after our passes. */
static unsigned sgpr_budget(const struct function *fn, unsigned used, unsigned waves) {
  unsigned budget = MAX_SGPRS;
  if (fn->generation >= GFX10)
    return budget;
  unsigned most = fn->generation >= GFX8 ? 6 : 4;
  unsigned least = has_feature(fn, FEATURE_architected_flat_scratch) ? most
                   : MIRIsRegisterUsed(fn->ref, VCC)                 ? 2
                                                                     : 0;
  for (unsigned extra = least; extra <= most; extra += 2) {
    budget = min(budget, highest_total(fn, used + extra, waves, sgprs_by_file) - extra);
    budget = min(budget, highest_total(fn, used + extra, waves, sgprs_by_llc) - extra);
  }
  return budget;
}

struct register_counts register_budget(const struct function *fn, struct register_counts used) {
  unsigned waves = waves_by_vgprs(fn, used);
  return (struct register_counts){max(used.sgprs, sgpr_budget(fn, used.sgprs, waves)),
                                  max(used.vgprs, vgpr_budget(fn, used, waves)), used.agprs};
}

bool is_within_budget(const struct function *fn, struct register_counts budget, unsigned reg) {
  struct register_counts needed = {0};
  count_register(&needed, reg);
  return needed.sgprs <= budget.sgprs && needed.vgprs <= budget.vgprs &&
         needed.agprs <= budget.agprs && !MIRIsReserved(fn->ref, reg);
}
