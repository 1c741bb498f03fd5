/* gcn-opcodes CPU [FEATURE]: prints has_opcode's answer for each pseudo opcode that the CPU's
 * encoding families have, and a sample of its assembly. FEATURE is taken away first.
 *
 *   V_ADD_U32_e64 yes v_add_nc_u32_e64 v0, v1, v2
 *
 * gcn-opcodes --cpus OPCODE...: prints a line for each opcode, with the CPUs that have it. */
#include "core/isa/function.h"
#include "core/isa/tables/generator.h"

#include <stdlib.h>
#include <string.h>

struct MIROpaqueFunction {
  const char *name;
  BackendCPURef cpu;
};

const char *MIRGetCPU(MIRFunctionRef F) {
  return F->name;
}

bool MIRHasFeature(MIRFunctionRef F, unsigned Feature) {
  return BackendHasFeature(F->cpu, Feature);
}

MIRProperties MIRGetProperties(MIRFunctionRef F) {
  (void)F;
  return (MIRProperties){0};
}

static void print_cpus(unsigned opcode) {
  for (const struct cpu_name *cpu = cpu_names; cpu < cpu_names + CPU_NAME_COUNT; cpu++) {
    struct MIROpaqueFunction chip = {cpu->name, BackendCreateCPU(cpu->name)};
    struct function fn = open_function(&chip);
    if (has_opcode(&fn, opcode))
      printf("%s ", cpu->name);
  }
  putchar('\n');
}

static void print_opcodes(const char *cpu, const char *removed_feature) {
  struct MIROpaqueFunction chip = {cpu, BackendCreateCPU(cpu)};
  if (removed_feature)
    BackendSetFeature(chip.cpu, feature_named(removed_feature), false);
  struct function fn = open_function(&chip);
  for (unsigned opcode = 0; opcode < pseudo_count(); opcode++) {
    int real = real_opcode(chip.cpu, emitted_opcode(opcode));
    if (real < 0 && has_opcode(&fn, opcode) && !is_on_every_cpu(opcode))
      fail("%s has no encoding on %s", BackendGetOpcode(opcode).name, chip.name);
    if (real < 0)
      continue;
    BackendInstr sample = sample_of(chip.cpu, real);
    char *line = BackendPrint(chip.cpu, &sample);
    printf("%s %s %s\n", BackendGetOpcode(opcode).name, has_opcode(&fn, opcode) ? "yes" : "no",
           line);
    free(line);
  }
}

int main(int argc, char **argv) {
  if (argc < 2)
    fail("usage: gcn-opcodes CPU [FEATURE], or gcn-opcodes --cpus OPCODE...");
  examine_witnesses();
  if (strcmp(argv[1], "--cpus") != 0)
    print_opcodes(argv[1], argv[2]);
  else
    for (int i = 2; i < argc; i++)
      print_cpus(opcode_named(argv[i]));
  return 0;
}
