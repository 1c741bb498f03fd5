/* What integer.c and bits.c share. */
#ifndef GCN_INTERP_INTEGER_H
#define GCN_INTERP_INTEGER_H

#include "evaluate.h"

static inline struct value minimum(struct value a, struct value b, bool is_signed) {
  return value_select(value_compare(a, b, LESS, is_signed), a, b);
}

static inline struct value maximum(struct value a, struct value b, bool is_signed) {
  return value_select(value_compare(a, b, GREATER, is_signed), a, b);
}

static inline struct value saturate(struct value a, unsigned width, bool is_signed) {
  uint64_t highest = low_mask(width - is_signed);
  return minimum(maximum(a, known(is_signed ? ~highest : 0), true), known(highest), true);
}

static inline struct value magnitude(struct value a) {
  return maximum(a, value_sub(known(0), a), true);
}

/* The hardware reads only as many bits of a shift amount or bit number as `width` needs. */
static inline struct value bit_number(struct value a, unsigned width) {
  return value_and(a, known(width - 1));
}

/* A result that `control` steers is all poison when `control` has any. */
static inline struct value steered(struct value result, struct value control) {
  return control.poison ? tainted(result.bits, control.poison) : result;
}

static inline struct value shift_left(struct value a, struct value amount, unsigned width) {
  amount = bit_number(amount, width);
  return steered(value_shl(a, amount.bits), most(a) ? amount : a);
}

static inline struct value shift_right(struct value a, struct value amount, unsigned width,
                                       bool is_signed) {
  amount = bit_number(amount, width);
  return steered(value_shr(a, amount.bits, is_signed), most(a) ? amount : a);
}

static inline struct value concatenate(struct value high, struct value low) {
  return value_insert(low, high, 32, 32);
}

/* The operations that go through a value bit by bit or byte by byte. */
struct value compute_bits(const struct alu_part *part, const struct lane_inputs *inputs);

#endif
