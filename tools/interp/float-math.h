/* What float.c, float-functions.c and division.c share. */
#ifndef GCN_INTERP_FLOAT_MATH_H
#define GCN_INTERP_FLOAT_MATH_H

#include "evaluate.h"

#include <math.h>

/* One operation in one lane. */
struct computation {
  const struct alu_part *part;
  const struct batch *batch;
  unsigned index;                    /* Of the lane in the batch. */
  const struct float_format *format; /* Of the arithmetic. NULL if source 0 is an integer. */
  double src[MAX_SOURCES];
  bool flag;
};

static inline uint64_t source_bits(const struct computation *c, unsigned source) {
  return c->batch->src[source]->bits[c->index];
}

static inline bool is_signalling(const struct computation *c, unsigned source) {
  return isnan(c->src[source]) && !(source_bits(c, source) >> (c->format->fraction_bits - 1) & 1);
}

static inline double round_to(double number, const struct float_format *format) {
  if (format == &format_f32)
    return (float)number;
  return decode_float(encode_float(number, format, ROUND_NEAREST_EVEN), format);
}

static inline bool is_denormal(double number, const struct float_format *format) {
  return number != 0 && fabs(number) < smallest_normal(format);
}

/* The exponent field, less its bias. */
static inline int exponent_of(double number, const struct float_format *format) {
  if (!isfinite(number))
    return format->bias + 1;
  return fabs(number) < smallest_normal(format) ? -format->bias : ilogb(number);
}

/* float-functions.c */
double compute_function(struct computation *c);

/* division.c */
double scale_for_division(struct computation *c);
double finish_division(const struct computation *c);
double fix_up_division(const struct computation *c);

#endif
