/* Numbers at the edges of the hardware's immediate encodings, for constants and for input data. */
#ifndef FUZZ_BOUNDARIES_H
#define FUZZ_BOUNDARIES_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* C leaves the order of arguments, operands and initialisers open. To keep a seed's kernel the same
 * with every compiler, one full expression draws from the generator at most once. */
static inline unsigned random_below(GRand *random, unsigned limit) {
  return (unsigned)g_rand_int_range(random, 0, (gint32)limit);
}
#define RANDOM_ITEM(random, array) ((array)[random_below(random, G_N_ELEMENTS(array))])

static inline uint64_t low_mask(unsigned bits) {
  return UINT64_MAX >> (64 - bits);
}

enum { FAVOURITE_COUNT = 2 };

/* A seed's favourite numbers turn up often in both its kernel and its input, so that literals
 * repeat and compares with a constant go both ways. */
struct numbers {
  GRand *random;
  uint32_t favourite_integers[FAVOURITE_COUNT];
  unsigned favourite_floats[FAVOURITE_COUNT];
};

struct numbers numbers_new(uint32_t seed);
void numbers_free(struct numbers *numbers);

uint64_t boundary_integer(struct numbers *numbers, unsigned bits);

/* The bit pattern of a float of 16, 32 or 64 bits. It is never a signalling NaN, whose treatment by
 * minnum and maxnum LLVM leaves open. */
uint64_t boundary_float(struct numbers *numbers, unsigned bits);

/* How many binary digits the float has after the point. */
unsigned float_fraction_bits(uint64_t pattern, unsigned bits);

unsigned float_mantissa_bits(unsigned bits);

#endif
