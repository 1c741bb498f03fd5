#include "core/isa/function.h"

#include <stdlib.h>
#include <string.h>

/* Without -mcpu no generation bit is set, and the backend encodes for gfx6 or gfx7. */
static enum generation generation_of(const struct function *fn) {
  return has_feature(fn, FEATURE_gfx12)              ? GFX12
         : has_feature(fn, FEATURE_gfx11)            ? GFX11
         : has_feature(fn, FEATURE_gfx10)            ? GFX10
         : has_feature(fn, FEATURE_gfx9)             ? GFX9
         : has_feature(fn, FEATURE_volcanic_islands) ? GFX8
         : has_feature(fn, FEATURE_sea_islands)      ? GFX7
                                                     : GFX6;
}

static unsigned families_of(const struct function *fn) {
  switch (fn->generation) {
  case GFX6:
  case GFX7:
    return 1u << FAMILY_GFX6;
  case GFX8:
    return 1u << FAMILY_GFX8;
  case GFX9:
    return 1u << FAMILY_GFX8 | 1u << FAMILY_GFX9 |
           has_feature(fn, FEATURE_gfx90a_insts) << FAMILY_GFX90A |
           has_feature(fn, FEATURE_gfx940_insts) << FAMILY_GFX940;
  case GFX10:
    return 1u << FAMILY_GFX10;
  case GFX11:
    return 1u << FAMILY_GFX11;
  case GFX12:
    return 1u << FAMILY_GFX12 | has_feature(fn, FEATURE_gfx1250_insts) << FAMILY_GFX1250;
  }
  return 0;
}

struct function open_function(MIRFunctionRef ref) {
  struct function fn = {.ref = ref, .is = MIRGetProperties(ref), .generation = GFX6};
  fn.generation = generation_of(&fn);
  fn.families = families_of(&fn);
  fn.wave32 =
      has_feature(&fn, FEATURE_wavefrontsize32) && !has_feature(&fn, FEATURE_wavefrontsize64);
  fn.vcc = fn.wave32 ? VCC_LO : VCC;
  fn.exec = fn.wave32 ? EXEC_LO : EXEC;
  return fn;
}

/* ---- machineFunctionInfo. LLVM writes it with one `key: value` to a line. ---- */

static const char *field(const char *yaml, const char *key) {
  const char *line = strstr(yaml, key);
  if (!line)
    return "";
  line += strlen(key);
  return line + strspn(line, " '");
}

static bool flag_field(const char *yaml, const char *key) {
  return *field(yaml, key) == 't';
}

/* The first SGPR of the named register, or 0 for a placeholder such as $sp_reg. */
static unsigned sgpr_field(const char *yaml, const char *key) {
  static const char prefix[] = "$sgpr";
  const char *name = field(yaml, key);
  if (strncmp(name, prefix, strlen(prefix)) != 0)
    return 0;
  return SGPR0 + strtoul(name + strlen(prefix), NULL, 10);
}

/* The index of the named stack object, or -1. */
static int object_field(const char *yaml, const char *key) {
  static const char prefix[] = "%stack.";
  const char *name = field(yaml, key);
  return strncmp(name, prefix, strlen(prefix)) ? -1 : (int)strtol(name + strlen(prefix), NULL, 10);
}

const struct function_info *function_info(struct function *fn) {
  if (fn->has_info)
    return &fn->info;
  char *yaml = MIRCopyFunctionInfo(fn->ref);
  unsigned resource = sgpr_field(yaml, "\nscratchRSrcReg:");
  unsigned frame = sgpr_field(yaml, "\nframeOffsetReg:");
  unsigned stack = sgpr_field(yaml, "\nstackPtrOffsetReg:");
  fn->info = (struct function_info){
      .is_entry = flag_field(yaml, "\nisEntryFunction:"),
      .ieee_mode = flag_field(yaml, " ieee:"),
      .no_signed_zeros = flag_field(yaml, "\nnoSignedZerosFPMath:"),
      .f32_denormal_results = flag_field(yaml, " fp32-output-denormals:"),
      .f64_f16_denormal_results = flag_field(yaml, " fp64-fp16-output-denormals:"),
      .scratch_resource =
          resource ? MIRGetSuperRegister(fn->ref, resource, SUB0, RC_SGPR_128) : PRIVATE_RSRC_REG,
      .frame_pointer = frame ? frame : FP_REG,
      .stack_pointer = stack ? stack : SP_REG,
      .emergency_slot = object_field(yaml, "\nscavengeFI:"),
      .occupancy = strtoul(field(yaml, "\noccupancy:"), NULL, 10),
  };
  LLVMDisposeMessage(yaml);
  fn->has_info = true;
  return &fn->info;
}

static bool has_attribute(const struct function *fn, const char *name) {
  return LLVMGetEnumAttributeAtIndex(MIRGetIRFunction(fn->ref), LLVMAttributeFunctionIndex,
                                     LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

bool is_optnone(const struct function *fn) {
  return has_attribute(fn, "optnone");
}

bool optimizes_for_size(const struct function *fn) {
  return has_attribute(fn, "optsize") || has_attribute(fn, "minsize");
}

bool uses_flat_scratch(const struct function *fn) {
  return has_feature(fn, FEATURE_architected_flat_scratch) ||
         (has_feature(fn, FEATURE_enable_flat_scratch) &&
          has_feature(fn, FEATURE_flat_scratch_insts));
}
