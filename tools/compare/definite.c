#include "definite.h"

#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>

static unsigned count_elements(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMVectorTypeKind:
    return LLVMGetVectorSize(type);
  case LLVMArrayTypeKind:
    return LLVMGetArrayLength2(type);
  case LLVMStructTypeKind:
    return LLVMCountStructElementTypes(type);
  default:
    return 0;
  }
}

static LLVMValueRef definite_scalar(LLVMValueRef value, bool ones) {
  LLVMTypeRef type = LLVMTypeOf(value);
  switch (LLVMIsUndef(value) ? LLVMGetTypeKind(type) : LLVMVoidTypeKind) {
  case LLVMIntegerTypeKind:
  case LLVMHalfTypeKind:
  case LLVMBFloatTypeKind:
  case LLVMFloatTypeKind:
  case LLVMDoubleTypeKind:
    return ones ? LLVMConstAllOnes(type) : LLVMConstNull(type);
  default:
    return value;
  }
}

static LLVMValueRef definite_value(LLVMValueRef value, bool ones) {
  LLVMTypeRef type = LLVMTypeOf(value);
  bool may_have_holes = LLVMIsUndef(value) || LLVMIsAConstantVector(value) ||
                        LLVMIsAConstantArray(value) || LLVMIsAConstantStruct(value);
  unsigned count = may_have_holes ? count_elements(type) : 0;
  if (count == 0)
    return definite_scalar(value, ones);
  g_autoptr(GPtrArray) list = g_ptr_array_new();
  for (unsigned i = 0; i < count; i++)
    g_ptr_array_add(list, definite_value(LLVMGetAggregateElement(value, i), ones));
  LLVMValueRef *elements = (LLVMValueRef *)list->pdata;
  if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
    return LLVMConstVector(elements, count);
  return LLVMGetTypeKind(type) == LLVMArrayTypeKind
             ? LLVMConstArray2(LLVMGetElementType(type), elements, count)
             : LLVMConstNamedStruct(type, elements, count);
}

/* A mask is no operand, and its holes get their values by insertions behind the shuffle. */
static void fill_shuffle(LLVMBuilderRef builder, LLVMValueRef shuffle, bool ones) {
  LLVMTypeRef type = LLVMTypeOf(shuffle);
  LLVMValueRef element = definite_scalar(LLVMGetPoison(LLVMGetElementType(type)), ones);
  LLVMTypeRef index_type = LLVMInt32TypeInContext(LLVMGetTypeContext(type));
  for (unsigned i = 0; i < LLVMGetNumMaskElements(shuffle); i++) {
    if (LLVMGetMaskValue(shuffle, i) != LLVMGetUndefMaskElem())
      continue;
    LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(shuffle));
    LLVMValueRef filled =
        LLVMBuildInsertElement(builder, shuffle, element, LLVMConstInt(index_type, i, false), "");
    LLVMReplaceAllUsesWith(shuffle, filled);
    LLVMSetOperand(filled, 0, shuffle);
  }
}

/* Only a small one can become registers. In scratch, the interpreter sees the poison by itself. */
static void fill_alloca(LLVMBuilderRef builder, LLVMTargetDataRef layout, LLVMValueRef variable,
                        bool ones) {
  enum { MAX_PROMOTED_SIZE = 1024 };
  LLVMTypeRef type = LLVMGetAllocatedType(variable);
  uint64_t size = LLVMABISizeOfType(layout, type);
  if (size > MAX_PROMOTED_SIZE)
    return;
  LLVMContextRef context = LLVMGetTypeContext(type);
  LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(variable));
  LLVMBuildMemSet(
      builder, variable, LLVMConstInt(LLVMInt8TypeInContext(context), ones ? 255 : 0, false),
      LLVMConstInt(LLVMInt32TypeInContext(context), size, false), LLVMGetAlignment(variable));
}

static void fill_function(LLVMBuilderRef builder, LLVMValueRef function, bool ones) {
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block)) {
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at)) {
      for (int i = 0; i < LLVMGetNumOperands(at); i++)
        LLVMSetOperand(at, i, definite_value(LLVMGetOperand(at, i), ones));
      if (LLVMIsAShuffleVectorInst(at))
        fill_shuffle(builder, at, ones);
      else if (LLVMIsAAllocaInst(at))
        fill_alloca(builder, layout, at, ones);
    }
  }
}

static void keep_only(LLVMModuleRef module, LLVMValueRef kept) {
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function))
    if (!LLVMIsDeclaration(function))
      LLVMSetLinkage(function, function == kept ? LLVMExternalLinkage : LLVMInternalLinkage);
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMCantFail(LLVMRunPasses(module, "globaldce", NULL, options));
  LLVMDisposePassBuilderOptions(options);
}

GBytes *definite_bitcode(LLVMModuleRef module, const char *name, bool ones) {
  if (!LLVMGetNamedFunction(module, name))
    return NULL;
  LLVMModuleRef copy = LLVMCloneModule(module);
  keep_only(copy, LLVMGetNamedFunction(copy, name));
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(copy));
  for (LLVMValueRef function = LLVMGetFirstFunction(copy); function;
       function = LLVMGetNextFunction(function))
    fill_function(builder, function, ones);
  LLVMDisposeBuilder(builder);
  LLVMMemoryBufferRef buffer = LLVMWriteBitcodeToMemoryBuffer(copy);
  LLVMDisposeModule(copy);
  GBytes *bitcode = g_bytes_new(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
  LLVMDisposeMemoryBuffer(buffer);
  return bitcode;
}
