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

static int compare_names(const void *name, const void *cpu) {
  return strcmp(name, ((const struct cpu_name *)cpu)->name);
}

static const struct cpu_name *find_cpu(const char *name) {
  return bsearch(name, cpu_names, CPU_NAME_COUNT, sizeof *cpu_names, compare_names);
}

/* Without -mcpu, a function has what all chips of its generation have. */
static unsigned cpu_of(const struct function *fn) {
  static const char *const plainest[] = {[GFX6] = "gfx600",           [GFX7] = "gfx700",
                                         [GFX8] = "gfx802",           [GFX9] = "gfx9-generic",
                                         [GFX10] = "gfx10-1-generic", [GFX11] = "gfx11-generic",
                                         [GFX12] = "gfx12-generic"};
  const struct cpu_name *cpu = find_cpu(MIRGetCPU(fn->ref));
  return (cpu ? cpu : find_cpu(plainest[fn->generation]))->number;
}

struct function open_function(MIRFunctionRef ref) {
  struct function fn = {.ref = ref, .is = MIRGetProperties(ref), .generation = GFX6};
  fn.is.ssa &= !fn.is.no_virtual_registers; /* the MIR parser says yes to both */
  fn.generation = generation_of(&fn);
  fn.cpu = cpu_of(&fn);
  fn.wave32 =
      has_feature(&fn, FEATURE_wavefrontsize32) && !has_feature(&fn, FEATURE_wavefrontsize64);
  fn.vcc = fn.wave32 ? VCC_LO : VCC;
  fn.exec = fn.wave32 ? EXEC_LO : EXEC;
  return fn;
}

static bool has_attribute(const struct function *fn, const char *name) {
  return LLVMGetEnumAttributeAtIndex(MIRGetIRFunction(fn->ref), LLVMAttributeFunctionIndex,
                                     LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

static bool has_string_attribute(const struct function *fn, const char *name) {
  return LLVMGetStringAttributeAtIndex(MIRGetIRFunction(fn->ref), LLVMAttributeFunctionIndex, name,
                                       strlen(name));
}

bool optimizes_for_size(const struct function *fn) {
  return has_attribute(fn, "optsize") || has_attribute(fn, "minsize");
}

bool is_strictfp(const struct function *fn) {
  return has_attribute(fn, "strictfp");
}

bool trades_waves_for_loads(const struct function *fn) {
  return has_string_attribute(fn, "amdgpu-wave-limiter") ||
         has_string_attribute(fn, "amdgpu-memory-bound");
}

bool uses_flat_scratch(const struct function *fn) {
  return has_feature(fn, FEATURE_architected_flat_scratch) ||
         (has_feature(fn, FEATURE_enable_flat_scratch) &&
          has_feature(fn, FEATURE_flat_scratch_insts));
}

bool is_entry_point(const struct function *fn) {
  unsigned convention = LLVMGetFunctionCallConv(MIRGetIRFunction(fn->ref));
  return convention == LLVMSPIRKERNELCallConv ||
         (convention >= LLVMAMDGPUVSCallConv && convention <= LLVMAMDGPUESCallConv);
}
