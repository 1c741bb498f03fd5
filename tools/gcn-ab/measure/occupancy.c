/* LLVM knows each CPU's register file and LDS, but tells only of the kernels that it compiles. So
 * it compiles, for each distinct set of needs, an empty kernel that has them. */
#include "measure/occupancy.h"

#include "base/process.h"
#include "base/text.h"

#include <inttypes.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/TargetMachine.h>
#include <stdlib.h>
#include <string.h>

#define OCCUPANCY_COMMENT "; Occupancy: "

struct request {
  const struct target *target;
  GString *module;
};

/* A stand-in cannot ask for a total of SGPRs, since LLVM adds the reserved ones to what it uses.
 * From gfx10 on, every wave has all of them. */
static int64_t waves_by_sgprs(const char *cpu, int64_t sgprs) {
  static const int gfx6_limits[] = {48, 56, 64, 72, 80, G_MAXINT};
  static const int gfx8_limits[] = {80, 88, 100, G_MAXINT};
  if (g_str_has_prefix(cpu, "gfx1"))
    return G_MAXINT;
  bool is_early = g_str_has_prefix(cpu, "gfx6") || g_str_has_prefix(cpu, "gfx7");
  int64_t waves = 10;
  for (const int *limit = is_early ? gfx6_limits : gfx8_limits; sgprs > *limit; limit++)
    waves--;
  return waves;
}

/* All that follows the kernel's name. */
static char *stand_in_for(const struct kernel_needs *needs) {
  g_autoptr(GString) clobbers = g_string_new(NULL);
  g_string_printf(clobbers, "~{v%" PRId64 "}", MAX(needs->figures[FIGURE_VGPRS] - 1, 0));
  if (needs->figures[FIGURE_AGPRS] > 0)
    g_string_append_printf(clobbers, ",~{a%" PRId64 "}", needs->figures[FIGURE_AGPRS] - 1);
  return g_strdup_printf(
      "() \"amdgpu-flat-work-group-size\"=\"%d,%d\" \"amdgpu-lds-size\"=\"%d\" "
      "\"amdgpu-no-workitem-id-y\" \"amdgpu-no-workitem-id-z\" "
      "\"target-features\"=\"+wavefrontsize%d%s\" { call void asm sideeffect \"\", \"%s\"() ret "
      "void }\n",
      needs->smallest_group, needs->largest_group, needs->lds_bytes,
      needs->wave_size == 32 ? 32 : 64, needs->in_cu_mode ? ",+cumode" : "", clobbers->str);
}

static int compile_to_stdout(const void *argument) {
  const struct request *request = argument;
  LLVMMemoryBufferRef text = LLVMCreateMemoryBufferWithMemoryRangeCopy(
      request->module->str, request->module->len, "stand-ins");
  LLVMModuleRef module;
  char *message;
  if (LLVMParseIRInContext2(LLVMContextCreate(), text, &module, &message))
    return EXIT_FAILURE;
  LLVMSetTarget(module, DEFAULT_TRIPLE);
  LLVMTargetMachineRef machine =
      LLVMCreateTargetMachine(LLVMGetTargetFromName("amdgcn"), DEFAULT_TRIPLE, request->target->cpu,
                              "", LLVMCodeGenLevelNone, LLVMRelocDefault, LLVMCodeModelDefault);
  LLVMSetTargetMachineAsmVerbosity(machine, true);
  return LLVMTargetMachineEmitToFile(machine, module, "/dev/stdout", LLVMAssemblyFile, &message);
}

/* One number for each stand-in, in order. Fewer if LLVM refuses one. */
static GArray *ask_llvm(const struct request *request) {
  GArray *answers = g_array_new(false, false, sizeof(int64_t));
  SCOPED_PROCESS compiler = {0};
  process_call(&compiler, compile_to_stdout, request);
  g_autoptr(GPtrArray) lines = text_lines(process_text(compiler.output));
  for (unsigned i = 0; i < lines->len; i++) {
    if (!g_str_has_prefix(lines->pdata[i], OCCUPANCY_COMMENT))
      continue;
    int64_t waves = NOT_MEASURED;
    g_ascii_string_to_signed((char *)lines->pdata[i] + strlen(OCCUPANCY_COMMENT), 10, 0, G_MAXINT,
                             &waves, NULL);
    g_array_append_val(answers, waves);
  }
  return answers;
}

void occupancy_find(const GArray *kernels, const struct target *target) {
  if (kernels->len == 0)
    return;
  const struct kernel_needs *needs = (const void *)kernels->data;
  g_autoptr(GString) module = g_string_new(NULL);
  g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autofree unsigned *number_of = g_new(unsigned, kernels->len);
  for (unsigned i = 0; i < kernels->len; i++) {
    g_autofree char *stand_in = stand_in_for(&needs[i]);
    if (!g_hash_table_contains(numbers, stand_in)) {
      unsigned number = g_hash_table_size(numbers);
      g_string_append_printf(module, "define amdgpu_kernel void @k%u%s", number, stand_in);
      g_hash_table_insert(numbers, g_strdup(stand_in), GUINT_TO_POINTER(number));
    }
    number_of[i] = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, stand_in));
  }
  g_autoptr(GArray) answers = ask_llvm(&(struct request){target, module});
  for (unsigned i = 0; i < kernels->len; i++)
    if (number_of[i] < answers->len)
      needs[i].figures[FIGURE_OCCUPANCY] =
          MIN(g_array_index(answers, int64_t, number_of[i]),
              waves_by_sgprs(target->cpu, needs[i].figures[FIGURE_SGPRS]));
}
