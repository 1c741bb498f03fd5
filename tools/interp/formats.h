/* Floating-point formats, and the conversions between their encodings and the host's double. */
#ifndef GCN_INTERP_FORMATS_H
#define GCN_INTERP_FORMATS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Which encodings are no finite number. */
enum specials {
  SPECIALS_IEEE,
  SPECIALS_ONES_ARE_NAN,   /* OCP's 8-bit E4M3, which has no infinity. */
  SPECIALS_MINUS_0_IS_NAN, /* The 8-bit formats of gfx942, which have none either. */
  SPECIALS_NONE,
};

struct float_format {
  int bits, fraction_bits, bias;
  enum specials specials;
};

extern const struct float_format format_f64, format_f32, format_f16, format_bf16, format_fp8,
    format_bf8, format_fp8_gfx942, format_bf8_gfx942, format_fp6, format_bf6, format_fp4;

/* In the order of MODE's rounding fields. */
enum rounding { ROUND_NEAREST_EVEN, ROUND_UP, ROUND_DOWN, ROUND_TOWARD_ZERO };

double decode_float(uint64_t bits, const struct float_format *format);
/* Every NaN gets the format's default encoding. */
uint64_t encode_float(double number, const struct float_format *format, enum rounding rounding);
double largest_finite(const struct float_format *format);

/* The same for f16, f32 and f64, rounding to nearest even. */
double float_from_bits(uint64_t bits, unsigned width);
uint64_t float_to_bits(double number, unsigned width);

static inline uint64_t double_bits(double number) {
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  return bits;
}

static inline double bits_double(uint64_t bits) {
  double number;
  memcpy(&number, &bits, sizeof number);
  return number;
}

static inline double power_of_two(int exponent) {
  return bits_double((uint64_t)(exponent + 1023) << 52);
}

static inline double smallest_normal(const struct float_format *format) {
  return power_of_two(1 - format->bias);
}

/* Inline forms for the lane loops. */
static inline double decode_f32(uint32_t bits) {
  float number;
  memcpy(&number, &bits, sizeof number);
  return number;
}

static inline uint32_t encode_f32(double number) {
  float rounded = (float)number;
  uint32_t bits;
  memcpy(&bits, &rounded, sizeof bits);
  return rounded == rounded ? bits : 0x7fc00000;
}

#endif
