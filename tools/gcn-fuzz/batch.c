#include "batch.h"
#include "generator/generate.h"
#include "launch.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <string.h>

struct batch batch_slice(struct batch batch, unsigned first, unsigned count) {
  batch.seeds += first;
  batch.count = count;
  return batch;
}

/* The data layout is what puts allocas in the stack's address space. */
static void set_device_layout(LLVMModuleRef module) {
  LLVMTargetMachineRef machine =
      LLVMCreateTargetMachine(LLVMGetTargetFromName("amdgcn"), DEVICE_TRIPLE, "", "",
                              LLVMCodeGenLevelNone, LLVMRelocDefault, LLVMCodeModelDefault);
  LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
  LLVMSetTarget(module, DEVICE_TRIPLE);
  LLVMSetModuleDataLayout(module, layout);
  LLVMDisposeTargetData(layout);
  LLVMDisposeTargetMachine(machine);
}

static LLVMModuleRef read_module(const char *file, GError **error) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMMemoryBufferRef text = NULL;
  LLVMModuleRef module = NULL;
  char *message = NULL;
  if (LLVMCreateMemoryBufferWithContentsOfFile(file, &text, &message) ||
      LLVMParseIRInContext2(context, text, &module, &message) ||
      LLVMVerifyModule(module, LLVMReturnStatusAction, &message)) {
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "cannot read %s: %s", file,
                g_strchomp(message));
    LLVMContextDispose(context);
    module = NULL;
  }
  LLVMDisposeMessage(message);
  LLVMDisposeMemoryBuffer(text);
  return module;
}

LLVMModuleRef batch_module(struct batch batch) {
  if (batch.file) {
    LLVMModuleRef module = read_module(batch.file, NULL);
    if (!module) /* kernel_file_seed() has read it before. */
      g_error("%s changed during the run", batch.file);
    set_device_layout(module);
    return module;
  }
  LLVMModuleRef module = LLVMModuleCreateWithNameInContext("gcn-fuzz", LLVMContextCreate());
  set_device_layout(module);
  for (unsigned i = 0; i < batch.count; i++)
    generate_kernel(module, batch.target, batch.seeds[i]);
  return module;
}

void batch_module_free(LLVMModuleRef module) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMDisposeModule(module);
  LLVMContextDispose(context);
}

GBytes *batch_bitcode(struct batch batch) {
  LLVMModuleRef module = batch_module(batch);
  LLVMMemoryBufferRef buffer = LLVMWriteBitcodeToMemoryBuffer(module);
  GBytes *bitcode = g_bytes_new(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
  LLVMDisposeMemoryBuffer(buffer);
  batch_module_free(module);
  return bitcode;
}

static bool kernel_seed(LLVMValueRef kernel, guint64 *seed) {
  size_t length;
  const char *name = LLVMGetValueName2(kernel, &length);
  return !LLVMIsDeclaration(kernel) && LLVMCountParams(kernel) == 2 &&
         g_regex_match_simple("^" KERNEL_PREFIX "(0|[1-9][0-9]*)$", name, 0, 0) &&
         g_ascii_string_to_unsigned(name + strlen(KERNEL_PREFIX), 10, 0, UINT32_MAX, seed, NULL);
}

bool kernel_file_seed(const char *file, uint32_t *seed, GError **error) {
  LLVMModuleRef module = read_module(file, error);
  if (!module)
    return false;
  unsigned kernels = 0;
  guint64 number = 0;
  bool valid = false;
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function))
    if (LLVMGetFunctionCallConv(function) == LLVMAMDGPUKERNELCallConv)
      valid = kernels++ == 0 && kernel_seed(function, &number);
  batch_module_free(module);
  *seed = (uint32_t)number;
  if (!valid)
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "%s must define one kernel, as in 'amdgpu_kernel void @" KERNEL_PREFIX
                "1(ptr addrspace(1) %%output, ptr addrspace(4) %%input)'",
                file);
  return valid;
}
