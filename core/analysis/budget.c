#include "core/analysis/budget.h"
#include "core/analysis/dwords.h"
#include "core/analysis/effects.h"
#include "core/analysis/memory.h"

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

/* One more than the highest number in each bank. VCC and the like do not count as SGPRs. */
struct register_counts {
  unsigned sgprs, vgprs, agprs;
};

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

unsigned vgprs_at_full_occupancy(const struct function *fn) {
  struct vgpr_file file = vgpr_file_of(fn);
  return file.size / file.waves / file.block * file.block;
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

/* ---- The function ---- */

/* A caller in this module keeps its values in the registers that its callee does not write. */
static bool has_callers(const struct function *fn) {
  LLVMValueRef function = MIRGetIRFunction(fn->ref);
  return LLVMGetFunctionCallConv(function) != LLVMAMDGPUKERNELCallConv && LLVMGetFirstUse(function);
}

/* Chain and whole-wave functions keep values in the inactive lanes of any VGPR. */
static bool may_add_vgprs(const struct function *fn) {
  unsigned convention = LLVMGetFunctionCallConv(MIRGetIRFunction(fn->ref));
  return convention == LLVMCCallConv || convention == LLVMFastCallConv ||
         (convention >= LLVMAMDGPUVSCallConv && convention <= LLVMAMDGPUKERNELCallConv) ||
         convention == LLVMAMDGPUHSCallConv;
}

static unsigned count_named(const struct reg_set *named, unsigned first, unsigned count) {
  while (count >= 32 &&
         !units_in(named, (struct reg_units){0, units_of_register(first + count - 32).first, 64}))
    count -= 32;
  while (count && !has_register(named, first + count - 1))
    count--;
  return count;
}

static void add_first(struct reg_set *set, unsigned first, unsigned count) {
  while (count--)
    add_named(set, first + count);
}

/* Quicker than add_effects(), for an instruction whose operands say all. */
static void add_all_named(struct reg_set *named, MIRInstrRef ref) {
  for (unsigned i = MIRGetNumOperands(ref); i-- > 0;) {
    unsigned reg = MIRGetRegister(ref, i);
    if (is_physical_number(reg) && reg != EXEC && reg != MODE && !MIRIsUndef(ref, i))
      add_named(named, reg);
  }
}

static struct reg_set find_affordable(struct function *fn) {
  struct reg_set named = {{0}}, written = {{0}}, clobbered = {{0}}, affordable = {{0}};
  bool is_called = has_callers(fn);
  FOR_EACH_BLOCK(block, fn) {
    FOR_EACH_INSTR(ref, block) {
      unsigned opcode = MIRGetOpcode(ref);
      if (has_trait(opcode, IS_META))
        continue;
      if (is_called || has_trait(opcode, IS_CALL | IS_RETURN | IS_VARIADIC))
        add_effects(ref, &named, has_trait(opcode, IS_CALL) ? &clobbered : &written);
      else
        add_all_named(&named, ref);
    }
  }
  add_registers(&named, &written);
  struct register_counts used = {count_named(&named, SGPR0, MAX_SGPRS),
                                 count_named(&named, VGPR0, MAX_VGPRS),
                                 count_named(&named, AGPR0, MAX_VGPRS)};
  unsigned waves = waves_by_vgprs(fn, used), sgprs = sgpr_budget(fn, used.sgprs, waves);
  add_first(&affordable, SGPR0, max(used.sgprs, sgprs));
  add_first(&affordable, AGPR0, used.agprs);
  if (may_add_vgprs(fn))
    add_first(&affordable, VGPR0, max(used.vgprs, vgpr_budget(fn, used, waves)));
  if (is_called) {
    struct reg_set unwritten = affordable;
    remove_registers(&unwritten, &written);
    remove_registers(&unwritten, &clobbered);
    remove_registers(&affordable, &unwritten);
  }
  /* Before gfx10, the first use of VCC adds two SGPRs. */
  if (used.sgprs + 2 <= sgprs)
    add_register(&affordable, VCC);
  return affordable;
}

/* Whether a numbered SGPR or a VGPR is affordable whatever the function's code is. */
static bool is_in_every_budget(const struct function *fn, struct reg_units units) {
  unsigned last = register_at(units.first + units.count - 1);
  if (last >= SGPR0 && last <= SGPR105)
    return fn->generation >= GFX10 && !has_callers(fn);
  return last - VGPR0 < vgprs_at_full_occupancy(fn) && !has_feature(fn, FEATURE_gfx90a_insts) &&
         !has_callers(fn) && may_add_vgprs(fn) && !has_dynamic_vgprs(fn);
}

/* A branch may be out of reach, and a long branch needs two SGPRs. */
static bool is_for_long_branches(struct function *fn, unsigned reg) {
  enum { LONG_FUNCTION = 8192 };
  return (sgprs_of(reg) >> 28 & 3) && survey_of(fn)->instr_count > LONG_FUNCTION;
}

bool is_affordable(struct function *fn, unsigned reg) {
  if (MIRIsReserved(fn->ref, reg) || is_for_long_branches(fn, reg))
    return false;
  if (registers_overlap(reg, VCC) && (fn->generation >= GFX10 || MIRIsRegisterUsed(fn->ref, VCC)))
    return true;
  struct reg_units units = units_of_register(reg);
  if (!fn->affordable) {
    if (is_in_every_budget(fn, units))
      return true;
    fn->affordable = NEW(fn, struct reg_set, 1);
    *fn->affordable = find_affordable(fn);
  }
  return units_in(fn->affordable, units) == all_units(units);
}
