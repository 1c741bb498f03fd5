/* gcn-function-info: prints what function_info() makes of the machineFunctionInfo on its input. */
#include "core/isa/function.h"
#include "shim/host.h"

#include <stdio.h>

char *MIRCopyFunctionInfo(MIRFunctionRef F) {
  static char yaml[1 << 14];
  (void)F;
  yaml[fread(yaml, 1, sizeof yaml - 1, stdin)] = 0;
  return yaml;
}

// NOLINTNEXTLINE(readability-non-const-parameter): LLVM declares it so.
void LLVMDisposeMessage(char *Message) {
  (void)Message;
}

void MIREmitError(MIRFunctionRef F, const char *Message) {
  (void)F;
  printf("error: %s\n", Message);
}

unsigned MIRGetSuperRegister(MIRFunctionRef F, unsigned Reg, unsigned SubReg, int Class) {
  (void)F, (void)SubReg, (void)Class;
  return Reg;
}

int main(void) {
  struct function fn = {.generation = GFX9};
  const struct function_info *info = function_info(&fn);
  printf("ieee %d, no signed zeros %d, denormals %d %d\n", info->ieee_mode, info->no_signed_zeros,
         info->f32_denormal_results, info->f64_f16_denormal_results);
  return 0;
}
