#include "formats.h"

#include "value.h"

#include <math.h>

const struct float_format format_f64 = {64, 52, 1023, SPECIALS_IEEE};
const struct float_format format_f32 = {32, 23, 127, SPECIALS_IEEE};
const struct float_format format_f16 = {16, 10, 15, SPECIALS_IEEE};
const struct float_format format_bf16 = {16, 7, 127, SPECIALS_IEEE};
const struct float_format format_fp8 = {8, 3, 7, SPECIALS_ONES_ARE_NAN};
const struct float_format format_bf8 = {8, 2, 15, SPECIALS_IEEE};
const struct float_format format_fp8_gfx942 = {8, 3, 8, SPECIALS_MINUS_0_IS_NAN};
const struct float_format format_bf8_gfx942 = {8, 2, 16, SPECIALS_MINUS_0_IS_NAN};
const struct float_format format_fp6 = {6, 3, 1, SPECIALS_NONE};
const struct float_format format_bf6 = {6, 2, 3, SPECIALS_NONE};
const struct float_format format_fp4 = {4, 1, 1, SPECIALS_NONE};

static uint64_t sign_bit(const struct float_format *format) {
  return UINT64_C(1) << (format->bits - 1);
}

static uint64_t largest_encoding(const struct float_format *format) {
  uint64_t ones = sign_bit(format) - 1;
  if (format->specials == SPECIALS_IEEE)
    return ones - (UINT64_C(1) << format->fraction_bits);
  return ones - (format->specials == SPECIALS_ONES_ARE_NAN);
}

static uint64_t nan_encoding(const struct float_format *format) {
  if (format->specials == SPECIALS_IEEE)
    return largest_encoding(format) + 1 + (UINT64_C(1) << (format->fraction_bits - 1));
  return sign_bit(format) - (format->specials != SPECIALS_MINUS_0_IS_NAN);
}

/* What stands for a number beyond the largest. */
static uint64_t overflow_encoding(const struct float_format *format, uint64_t sign) {
  if (format->specials == SPECIALS_IEEE)
    return sign | (largest_encoding(format) + 1);
  return nan_encoding(format) | (format->specials == SPECIALS_NONE ? sign : 0);
}

double decode_float(uint64_t bits, const struct float_format *format) {
  if (format == &format_f64)
    return bits_double(bits);
  uint64_t magnitude = bits & (sign_bit(format) - 1);
  bool is_negative = bits & sign_bit(format);
  double number;
  if (magnitude > largest_encoding(format))
    number = magnitude & low_mask(format->fraction_bits) ? NAN : INFINITY;
  else if (magnitude >> format->fraction_bits)
    number = bits_double((magnitude << (52 - format->fraction_bits)) +
                         ((uint64_t)(1023 - format->bias) << 52));
  else if (magnitude == 0 && is_negative && format->specials == SPECIALS_MINUS_0_IS_NAN)
    number = NAN;
  else
    number = (double)magnitude * power_of_two(1 - format->bias - format->fraction_bits);
  return bits_double(double_bits(number) | (uint64_t)is_negative << 63);
}

/* Encodings count up with the numbers, so a carry out of the fraction needs no care. */
static uint64_t round_magnitude(double magnitude, const struct float_format *format,
                                bool to_nearest, bool away_from_zero) {
  uint64_t bits = double_bits(magnitude);
  uint64_t significand = (bits & low_mask(52)) | (uint64_t)(bits >> 52 != 0) << 52;
  int exponent = (int)(bits >> 52) - 1023 + format->bias;
  int dropped = 52 - format->fraction_bits + (exponent < 1 ? 1 - exponent : 0);
  dropped = dropped < 63 ? dropped : 63;
  uint64_t nudge = to_nearest       ? low_mask(dropped - 1) + (significand >> dropped & 1)
                   : away_from_zero ? low_mask(dropped)
                                    : 0;
  uint64_t base = exponent < 1 ? 0 : (uint64_t)(exponent - 1) << format->fraction_bits;
  return base + ((significand + nudge) >> dropped);
}

uint64_t encode_float(double number, const struct float_format *format, enum rounding rounding) {
  if (isnan(number))
    return nan_encoding(format);
  if (format == &format_f64)
    return double_bits(number);
  uint64_t sign = signbit(number) ? sign_bit(format) : 0;
  bool to_nearest = rounding == ROUND_NEAREST_EVEN;
  bool away_from_zero = rounding == (sign ? ROUND_DOWN : ROUND_UP);
  uint64_t magnitude = round_magnitude(fabs(number), format, to_nearest, away_from_zero);
  if (magnitude > largest_encoding(format))
    return to_nearest || away_from_zero || isinf(number) ? overflow_encoding(format, sign)
                                                         : sign | largest_encoding(format);
  return magnitude == 0 && format->specials == SPECIALS_MINUS_0_IS_NAN ? 0 : sign | magnitude;
}

double largest_finite(const struct float_format *format) {
  return decode_float(largest_encoding(format), format);
}

static const struct float_format *ieee_format(unsigned width) {
  return width == 16 ? &format_f16 : width == 32 ? &format_f32 : &format_f64;
}

double float_from_bits(uint64_t bits, unsigned width) {
  return decode_float(bits, ieee_format(width));
}

uint64_t float_to_bits(double number, unsigned width) {
  return encode_float(number, ieee_format(width), ROUND_NEAREST_EVEN);
}
