#include "types.h"

#include <llvm-c/Core.h>

enum {
  SPACE_OF_LDS = 3,
  SPACE_OF_PRIVATE = 5,
  SPACE_OF_FAT_POINTER = 7,
  SPACE_OF_DESCRIPTOR = 8,
  MAX_FIELDS = 1 << 14,
};

static enum field_kind kind_of(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMIntegerTypeKind:
    return FIELD_INTEGER;
  case LLVMHalfTypeKind:
  case LLVMBFloatTypeKind:
  case LLVMFloatTypeKind:
  case LLVMDoubleTypeKind:
    return FIELD_FLOAT;
  case LLVMPointerTypeKind:
    break;
  default:
    return FIELD_UNKNOWN;
  }
  switch (LLVMGetPointerAddressSpace(type)) {
  case SPACE_OF_LDS:
    return FIELD_LDS_POINTER;
  case SPACE_OF_PRIVATE:
    return FIELD_PRIVATE_POINTER;
  case SPACE_OF_FAT_POINTER:
  case SPACE_OF_DESCRIPTOR:
    return FIELD_BUFFER_BASE;
  default:
    return FIELD_POINTER;
  }
}

/* A field has at most 64 bits. Returns the number's size in bits. */
static unsigned add_number(GArray *fields, LLVMTargetDataRef layout, LLVMTypeRef type,
                           struct field field) {
  unsigned bits = LLVMSizeOfTypeInBits(layout, type);
  field.kind = kind_of(type);
  for (unsigned done = 0; done < bits && fields->len < MAX_FIELDS; done += 64, field.offset += 8) {
    field.bits = MIN(bits - done, 64);
    g_array_append_val(fields, field);
    field.kind = field.kind == FIELD_BUFFER_BASE ? FIELD_BUFFER_EXTENT : FIELD_INTEGER;
  }
  return bits;
}

static bool is_struct(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMStructTypeKind;
}

static bool is_vector(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

static bool has_members(LLVMTypeRef type) {
  return is_struct(type) || is_vector(type) || LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

static unsigned member_count(LLVMTypeRef type) {
  if (is_struct(type))
    return LLVMCountStructElementTypes(type);
  return is_vector(type) ? LLVMGetVectorSize(type) : MIN(LLVMGetArrayLength2(type), MAX_FIELDS);
}

static LLVMTypeRef member_type(LLVMTypeRef type, unsigned index) {
  return is_struct(type) ? LLVMStructGetTypeAtIndex(type, index) : LLVMGetElementType(type);
}

void fields_in_memory(GArray *fields, LLVMTargetDataRef layout, LLVMTypeRef type,
                      struct field model) {
  /* The elements of a vector of booleans are single bits. */
  if (!has_members(type) ||
      (is_vector(type) && LLVMSizeOfTypeInBits(layout, member_type(type, 0)) % 8 != 0)) {
    add_number(fields, layout, type, model);
    return;
  }
  for (unsigned i = 0; i < member_count(type) && fields->len < MAX_FIELDS; i++) {
    struct field member = model;
    member.offset += is_struct(type) ? LLVMOffsetOfElement(layout, type, i)
                                     : i * LLVMABISizeOfType(layout, member_type(type, i));
    fields_in_memory(fields, layout, member_type(type, i), member);
  }
}

unsigned fields_in_registers(GArray *fields, LLVMTargetDataRef layout, LLVMTypeRef type,
                             struct field model) {
  if (LLVMGetTypeKind(type) == LLVMVoidTypeKind)
    return model.offset;
  if (!has_members(type))
    return model.offset + (add_number(fields, layout, type, model) + 31) / 32 * 4;
  if (is_vector(type) && LLVMSizeOfTypeInBits(layout, member_type(type, 0)) == 16) {
    fields_in_memory(fields, layout, type, model);
    return model.offset + (member_count(type) + 1) / 2 * 4;
  }
  for (unsigned i = 0; i < member_count(type) && fields->len < MAX_FIELDS; i++)
    model.offset = fields_in_registers(fields, layout, member_type(type, i), model);
  return model.offset;
}
