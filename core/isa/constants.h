/* Which constants the hardware supplies for free, and which need a literal dword. */
#ifndef GCN_ISA_CONSTANTS_H
#define GCN_ISA_CONSTANTS_H

#include "core/isa/operand.h"

static inline bool fits_signed(int64_t value, unsigned bits) {
  return value >= -(INT64_C(1) << (bits - 1)) && value < (INT64_C(1) << (bits - 1));
}
static inline bool fits_unsigned(int64_t value, unsigned bits) {
  return value >= 0 && value < (INT64_C(1) << bits);
}
/* The low `bits` of `value`, sign-extended: the form in which MIR holds an immediate. */
static inline int64_t sign_extend(uint64_t value, unsigned bits) {
  return (int64_t)(value << (64 - bits)) >> (64 - bits);
}
uint32_t reverse_bits(uint32_t value);

/* The 32-bit immediate with these bits, sign-extended. */
static inline MIROperand imm32(uint32_t bits) {
  return imm_operand(sign_extend(bits, 32));
}

/* The width of the register that a slot of this type reads. */
static inline unsigned type_bits(enum value_type type) {
  static const uint8_t bits[] = {[TYPE_NONE] = 32,   [TYPE_I16] = 16,    [TYPE_F16] = 16,
                                 [TYPE_BF16] = 16,   [TYPE_I32] = 32,    [TYPE_F32] = 32,
                                 [TYPE_I64] = 64,    [TYPE_F64] = 64,    [TYPE_V2I16] = 32,
                                 [TYPE_V2F16] = 32,  [TYPE_V2BF16] = 32, [TYPE_V2B32] = 64,
                                 [TYPE_SIMM16] = 32, [TYPE_UIMM16] = 32};
  return bits[type];
}

static inline bool is_inline_integer(int64_t value) {
  return value >= -16 && value <= 64;
}

static inline bool is_16_bit_pair(enum value_type type) {
  return type == TYPE_V2I16 || type == TYPE_V2F16 || type == TYPE_V2BF16;
}

/* Whether LLVM encodes an immediate as an inline constant in a slot of this type. What the hardware
 * then makes of it is in core/isa/sources.h. */
bool is_inline_value(const struct function *fn, int64_t imm, enum value_type type);

static inline bool is_inline(const struct function *fn, MIROperand op, enum value_type type) {
  return is_imm(op) && is_inline_value(fn, op.imm, type);
}
/* An immediate that needs a literal when read at `type`. */
static inline bool is_literal(const struct function *fn, MIROperand op, enum value_type type) {
  return is_imm(op) && !is_inline_value(fn, op.imm, type);
}

/* The bytes of literal that give `imm` at `type`: 4, 8, or 0 if this chip has no such literal. */
unsigned literal_bytes(const struct function *fn, int64_t imm, enum value_type type);

#endif
