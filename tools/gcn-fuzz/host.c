#include "host.h"

#include <gio/gio.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/TargetMachine.h>
#include <string.h>

#define LANE_ID_SYMBOL "current_lane"

static void replace(LLVMValueRef instruction, LLVMValueRef value) {
  if (value)
    LLVMReplaceAllUsesWith(instruction, value);
  LLVMInstructionEraseFromParent(instruction);
}

/* Plain arithmetic for an unsigned add or subtract with overflow. The x86 backend turns those
 * intrinsics into chains of flags, and aborts on some that it cannot schedule. */
static LLVMValueRef spell_out_carry(LLVMValueRef call, LLVMOpcode opcode, LLVMBuilderRef builder) {
  LLVMValueRef left = LLVMGetOperand(call, 0);
  LLVMValueRef result = LLVMBuildBinOp(builder, opcode, left, LLVMGetOperand(call, 1), "");
  LLVMValueRef carry =
      LLVMBuildICmp(builder, opcode == LLVMAdd ? LLVMIntULT : LLVMIntUGT, result, left, "");
  LLVMValueRef pair = LLVMBuildInsertValue(builder, LLVMGetPoison(LLVMTypeOf(call)), result, 0, "");
  return LLVMBuildInsertValue(builder, pair, carry, 1, "");
}

/* Knows the identity, a statement that only clobbers registers, and one bitwise instruction. */
static bool adapt_assembly(LLVMValueRef call, LLVMBuilderRef builder) {
  size_t length;
  const char *text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &length);
  unsigned count = LLVMGetNumArgOperands(call);
  if (count == 0 && LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMVoidTypeKind) {
    replace(call, NULL);
  } else if (count == 1 && LLVMTypeOf(LLVMGetOperand(call, 0)) == LLVMTypeOf(call)) {
    replace(call, LLVMGetOperand(call, 0));
  } else if (count == 2 && length > 0 && strcmp(text + 1, "_xor_b32 $0, $1, $2") == 0) {
    replace(call, LLVMBuildXor(builder, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), ""));
  } else {
    return false;
  }
  return true;
}

/* Replaces a call that the host cannot take by what it means for a single lane. */
static bool adapt_call(LLVMValueRef call, LLVMBuilderRef builder, LLVMValueRef lane_id,
                       GError **error) {
  LLVMValueRef callee = LLVMGetCalledValue(call);
  size_t length;
  const char *name = LLVMGetValueName2(callee, &length);
  LLVMSetInstructionCallConv(call, LLVMCCallConv);
  LLVMPositionBuilderBefore(builder, call);
  if (LLVMIsAInlineAsm(callee) && adapt_assembly(call, builder))
    return true;
  if (g_str_has_prefix(name, "llvm.amdgcn.readfirstlane.")) {
    replace(call, LLVMGetOperand(call, 0));
  } else if (strcmp(name, "llvm.amdgcn.workitem.id.x") == 0) {
    replace(call, LLVMBuildLoad2(builder, LLVMTypeOf(call), lane_id, ""));
  } else if (strcmp(name, "llvm.amdgcn.s.setreg") == 0) {
    replace(call, NULL);
  } else if (g_str_has_prefix(name, "llvm.uadd.with.overflow.")) {
    replace(call, spell_out_carry(call, LLVMAdd, builder));
  } else if (g_str_has_prefix(name, "llvm.usub.with.overflow.")) {
    replace(call, spell_out_carry(call, LLVMSub, builder));
  } else if (LLVMIsAInlineAsm(callee) || g_str_has_prefix(name, "llvm.amdgcn.")) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, "the host cannot run %s",
                length ? name : LLVMGetInlineAsmAsmString(callee, &length));
    return false;
  }
  return true;
}

static bool adapt_function(LLVMValueRef function, LLVMBuilderRef builder, LLVMValueRef lane_id,
                           GError **error) {
  LLVMSetFunctionCallConv(function, LLVMCCallConv);
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block)) {
    for (LLVMValueRef next = LLVMGetFirstInstruction(block); next;) {
      LLVMValueRef instruction = next;
      next = LLVMGetNextInstruction(instruction);
      if (LLVMIsACallInst(instruction) && !adapt_call(instruction, builder, lane_id, error))
        return false;
    }
  }
  return true;
}

static bool adapt_module(LLVMModuleRef module, GError **error) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMValueRef lane_id = LLVMAddGlobal(module, LLVMInt32TypeInContext(context), LANE_ID_SYMBOL);
  LLVMSetInitializer(lane_id, LLVMConstNull(LLVMInt32TypeInContext(context)));
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
  bool adapted = true;
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function && adapted;
       function = LLVMGetNextFunction(function))
    adapted = adapt_function(function, builder, lane_id, error);
  LLVMDisposeBuilder(builder);
  return adapted;
}

/* Without optimisation and for the baseline CPU, which is the quickest to compile, leaves the host
 * compiler the least room for bugs of its own, and gives every machine the same answers. */
static LLVMMemoryBufferRef compile(LLVMModuleRef module, const char *triple, GError **error) {
  LLVMTargetRef target = NULL;
  LLVMMemoryBufferRef object = NULL;
  char *message = NULL;
  if (!LLVMGetTargetFromTriple(triple, &target, &message)) {
    LLVMTargetMachineRef machine = LLVMCreateTargetMachine(
        target, triple, "", "", LLVMCodeGenLevelNone, LLVMRelocPIC, LLVMCodeModelSmall);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    LLVMSetModuleDataLayout(module, layout);
    LLVMDisposeTargetData(layout);
    LLVMSetTarget(module, triple);
    LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMObjectFile, &message, &object);
    LLVMDisposeTargetMachine(machine);
  }
  if (message) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, "cannot compile for the host: %s", message);
    LLVMDisposeMessage(message);
    return NULL;
  }
  return object;
}

static bool jit_succeeded(LLVMErrorRef failure, GError **error) {
  if (!failure)
    return true;
  char *message = LLVMGetErrorMessage(failure);
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, "the host's JIT failed: %s", message);
  LLVMDisposeErrorMessage(message);
  return false;
}

static bool load_batch(LLVMOrcLLJITRef jit, struct batch batch, GError **error) {
  LLVMModuleRef module = batch_module(batch);
  LLVMMemoryBufferRef object = NULL;
  if (adapt_module(module, error))
    object = compile(module, LLVMOrcLLJITGetTripleString(jit), error);
  batch_module_free(module);
  return object &&
         jit_succeeded(LLVMOrcLLJITAddObjectFile(jit, LLVMOrcLLJITGetMainJITDylib(jit), object),
                       error);
}

static bool run_kernel(LLVMOrcLLJITRef jit, struct expectation *expected, GError **error) {
  LLVMOrcExecutorAddress kernel, lane_id;
  if (!jit_succeeded(LLVMOrcLLJITLookup(jit, &kernel, expected->launch.kernel), error) ||
      !jit_succeeded(LLVMOrcLLJITLookup(jit, &lane_id, LANE_ID_SYMBOL), error))
    return false;
  output_reset(&expected->output);
  for (uint32_t lane = 0; lane < expected->launch.lane_count; lane++) {
    *(uint32_t *)(uintptr_t)lane_id = lane;
    ((void (*)(struct output *, const struct input *))(uintptr_t)kernel)(&expected->output,
                                                                         &expected->launch.input);
  }
  return true;
}

struct expectation *host_run(struct batch batch, GError **error) {
  LLVMOrcLLJITRef jit;
  if (!jit_succeeded(LLVMOrcCreateLLJIT(&jit, NULL), error))
    return NULL;
  struct expectation *expected = g_new0(struct expectation, batch.count);
  bool ran = load_batch(jit, batch, error);
  for (unsigned i = 0; ran && i < batch.count; i++) {
    launch_init(&expected[i].launch, batch.seeds[i]);
    ran = run_kernel(jit, &expected[i], error);
  }
  LLVMConsumeError(LLVMOrcDisposeLLJIT(jit));
  if (ran)
    return expected;
  g_free(expected);
  return NULL;
}
