#include "core/isa/opt-out.h"

#include <string.h>

static const char attribute[] = "gcn-no-optional-rules";

bool opts_out(MIRFunctionRef function) {
  return LLVMGetStringAttributeAtIndex(MIRGetIRFunction(function), LLVMAttributeFunctionIndex,
                                       attribute, sizeof attribute - 1);
}

/* Field `index` of an annotation, without its address-space casts. NULL if there is none. */
static LLVMValueRef field(LLVMValueRef annotation, unsigned index) {
  LLVMValueRef value = LLVMGetAggregateElement(annotation, index);
  while (LLVMIsAConstantExpr(value))
    value = LLVMGetOperand(value, 0);
  return value;
}

static bool names_the_attribute(LLVMValueRef global) {
  LLVMValueRef string = LLVMIsAGlobalVariable(global) ? LLVMGetInitializer(global) : NULL;
  if (!LLVMIsAConstantDataArray(string) || !LLVMIsConstantString(string))
    return false;
  size_t size;
  const char *text = LLVMGetAsString(string, &size);
  return size == sizeof attribute && memcmp(text, attribute, size) == 0;
}

/* clang lists the annotations in one array, each as {what, text, file, line, arguments}. */
void read_opt_out_annotations(LLVMModuleRef module) {
  LLVMValueRef global = LLVMGetNamedGlobal(module, "llvm.global.annotations");
  LLVMValueRef array = global ? LLVMGetInitializer(global) : NULL;
  int count = LLVMIsAConstantArray(array) ? LLVMGetNumOperands(array) : 0;
  for (int i = 0; i < count; i++) {
    LLVMValueRef annotation = LLVMGetOperand(array, i);
    if (LLVMIsAFunction(field(annotation, 0)) && names_the_attribute(field(annotation, 1)))
      LLVMAddAttributeAtIndex(field(annotation, 0), LLVMAttributeFunctionIndex,
                              LLVMCreateStringAttribute(LLVMGetModuleContext(module), attribute,
                                                        sizeof attribute - 1, "", 0));
  }
}
