/* Shorthands for LLVM-C's types, constants and builder. */
#include "generator.h"

#include <string.h>

bool is_vector(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

LLVMTypeRef element_type(LLVMTypeRef type) {
  return is_vector(type) ? LLVMGetElementType(type) : type;
}

bool is_float(LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(element_type(type));
  return kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

unsigned element_bits(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(element_type(type))) {
  case LLVMHalfTypeKind:
    return 16;
  case LLVMFloatTypeKind:
    return 32;
  case LLVMDoubleTypeKind:
    return 64;
  default:
    return LLVMGetIntTypeWidth(element_type(type));
  }
}

unsigned size_in_bytes(LLVMTypeRef type) {
  return (element_bits(type) + 7) / 8 * (is_vector(type) ? LLVMGetVectorSize(type) : 1);
}

LLVMTypeRef shaped_like(LLVMTypeRef shape, LLVMTypeRef element) {
  return is_vector(shape) ? LLVMVectorType(element, LLVMGetVectorSize(shape)) : element;
}

LLVMTypeRef integer_type_like(LLVMTypeRef type) {
  return shaped_like(type, LLVMIntTypeInContext(LLVMGetTypeContext(type), element_bits(type)));
}

static LLVMValueRef splat_of(LLVMTypeRef type, LLVMValueRef element) {
  if (!is_vector(type))
    return element;
  g_assert(LLVMGetVectorSize(type) == 2);
  return LLVMConstVector((LLVMValueRef[]){element, element}, 2);
}

LLVMValueRef splat(LLVMTypeRef type, uint64_t pattern) {
  LLVMTypeRef element = element_type(type);
  pattern &= low_mask(MIN(element_bits(type), 64));
  LLVMValueRef integer = LLVMConstInt(integer_type_like(element), pattern, false);
  return splat_of(type, LLVMConstBitCast(integer, element));
}

LLVMValueRef splat_float(LLVMTypeRef type, double number) {
  return splat_of(type, LLVMConstReal(element_type(type), number));
}

LLVMValueRef binary(struct generator *g, LLVMOpcode opcode, LLVMValueRef a, LLVMValueRef b) {
  return LLVMBuildBinOp(g->builder, opcode, a, b, "");
}

LLVMValueRef binary_with(struct generator *g, LLVMOpcode opcode, LLVMValueRef a, uint64_t b) {
  return binary(g, opcode, a, splat(LLVMTypeOf(a), b));
}

LLVMValueRef resize(struct generator *g, LLVMValueRef integer, LLVMTypeRef type) {
  return LLVMBuildIntCast2(g->builder, integer, type, false, "");
}

LLVMValueRef overloaded_intrinsic(struct generator *g, const char *name, LLVMTypeRef *types,
                                  unsigned type_count, LLVMValueRef *arguments, unsigned count) {
  unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
  g_assert(id != 0);
  LLVMValueRef callee = LLVMGetIntrinsicDeclaration(g->module, id, types,
                                                    LLVMIntrinsicIsOverloaded(id) ? type_count : 0);
  return LLVMBuildCall2(g->builder, LLVMGlobalGetValueType(callee), callee, arguments, count, "");
}

LLVMValueRef intrinsic(struct generator *g, const char *name, LLVMValueRef *arguments,
                       unsigned count) {
  LLVMTypeRef type = count > 0 ? LLVMTypeOf(arguments[0]) : NULL;
  return overloaded_intrinsic(g, name, &type, 1, arguments, count);
}

LLVMValueRef inline_assembly(struct generator *g, const char *text, const char *constraints,
                             LLVMValueRef *arguments, unsigned count) {
  g_assert(count <= 2);
  LLVMTypeRef type = count > 0 ? LLVMTypeOf(arguments[0]) : LLVMVoidTypeInContext(g->context);
  LLVMTypeRef signature = LLVMFunctionType(type, (LLVMTypeRef[]){type, type}, count, false);
  LLVMValueRef assembly =
      LLVMGetInlineAsm(signature, text, strlen(text), constraints, strlen(constraints), true, false,
                       LLVMInlineAsmDialectATT, false);
  return LLVMBuildCall2(g->builder, signature, assembly, arguments, count, "");
}

LLVMValueRef pin(struct generator *g, LLVMValueRef value, char register_class) {
  return inline_assembly(g, "", (char[]){'=', register_class, ',', '0', '\0'}, &value, 1);
}

LLVMValueRef byte_offset(struct generator *g, LLVMValueRef pointer, unsigned offset) {
  if (offset == 0)
    return pointer;
  LLVMValueRef index = splat(g->i32, offset);
  return LLVMBuildInBoundsGEP2(g->builder, g->i8, pointer, &index, 1, "");
}

LLVMBasicBlockRef new_block(struct generator *g, const char *name) {
  return LLVMAppendBasicBlockInContext(g->context, g->function->ir, name);
}

void add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef block) {
  LLVMAddIncoming(phi, &value, &block, 1);
}

LLVMAttributeRef enum_attribute(struct generator *g, const char *name, uint64_t value) {
  unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
  return LLVMCreateEnumAttribute(g->context, kind, value);
}
