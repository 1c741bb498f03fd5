#include "core/isa/constants.h"

uint32_t reverse_bits(uint32_t value) {
  value = (value & 0x55555555) << 1 | (value >> 1 & 0x55555555);
  value = (value & 0x33333333) << 2 | (value >> 2 & 0x33333333);
  value = (value & 0x0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f);
  return __builtin_bswap32(value);
}

struct float_format {
  unsigned bits;
  uint64_t half, exponent_step, inverse_two_pi;
};

static const struct float_format f16 = {16, 0x3800, 0x400, 0x3118};
static const struct float_format bf16 = {16, 0x3f00, 0x80, 0x3e22};
static const struct float_format f32 = {32, 0x3f000000, 0x800000, 0x3e22f983};
static const struct float_format f64 = {64, 0x3fe0000000000000, 0x10000000000000,
                                        0x3fc45f306dc9c882};

/* 0.5, 1, 2 and 4 with either sign, and from gfx8 on 1/(2 pi). */
static bool is_inline_float(const struct function *fn, uint64_t bits,
                            const struct float_format *format) {
  uint64_t magnitude = bits & ~(UINT64_C(1) << (format->bits - 1));
  uint64_t above_half = magnitude - format->half;
  if (above_half <= 3 * format->exponent_step && !(above_half & (format->exponent_step - 1)))
    return true;
  return bits == format->inverse_two_pi && has_feature(fn, FEATURE_inv_2pi_inline_imm);
}

static bool is_inline_16(const struct function *fn, int64_t imm,
                         const struct float_format *format) {
  return (fits_signed(imm, 16) || fits_unsigned(imm, 16)) && fn->generation >= GFX8 &&
         (is_inline_integer(sign_extend(imm, 16)) || is_inline_float(fn, (uint16_t)imm, format));
}

/* A packed operand gets an integer sign-extended to 32 bits, and a float in its low bits. */
static bool is_inline_32(const struct function *fn, int64_t imm,
                         const struct float_format *format) {
  return is_inline_integer(sign_extend(imm, 32)) || is_inline_float(fn, (uint32_t)imm, format);
}

bool is_inline_value(const struct function *fn, int64_t imm, enum value_type type) {
  switch (type) {
  case TYPE_I16:
    /* A float constant arrives as its f32 pattern, whose low half is of no use. */
    return is_inline_integer(imm);
  case TYPE_F16:
    return is_inline_16(fn, imm, &f16);
  case TYPE_BF16:
    return is_inline_16(fn, imm, &bf16);
  case TYPE_V2F16:
    return is_inline_32(fn, imm, &f16);
  case TYPE_V2BF16:
    return is_inline_32(fn, imm, &bf16);
  case TYPE_I32:
  case TYPE_F32:
  case TYPE_V2I16:
    return is_inline_32(fn, imm, &f32);
  case TYPE_V2B32:
    return (fits_signed(imm, 32) || fits_unsigned(imm, 32)) && is_inline_32(fn, imm, &f32);
  case TYPE_I64:
  case TYPE_F64:
    return is_inline_integer(imm) || is_inline_float(fn, imm, &f64);
  default:
    return false;
  }
}

unsigned literal_bytes(const struct function *fn, int64_t imm, enum value_type type) {
  if (type_bits(type) < 64)
    return 4;
  /* A dword is the high half of a double. As an integer, some opcodes sign-extend it and others
   * zero-extend it, so only 31 bits are safe. */
  if (type == TYPE_F64 ? (uint32_t)imm == 0 : fits_unsigned(imm, 31))
    return 4;
  bool is_ambiguous = type == TYPE_I64 && (fits_signed(imm, 32) || fits_unsigned(imm, 32));
  return type != TYPE_V2B32 && !is_ambiguous && has_feature(fn, FEATURE_64_bit_literals) ? 8 : 0;
}
