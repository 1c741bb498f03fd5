#include "boundaries.h"

static const struct float_patterns {
  uint16_t f16;
  uint32_t f32;
  uint64_t f64;
} notable_floats[] = {
    {0x0000, 0x00000000, 0x0000000000000000}, /* The inline constants: 0, */
    {0x3800, 0x3f000000, 0x3fe0000000000000}, /* 0.5, */
    {0x3c00, 0x3f800000, 0x3ff0000000000000}, /* 1, */
    {0x4000, 0x40000000, 0x4000000000000000}, /* 2, */
    {0x4400, 0x40800000, 0x4010000000000000}, /* 4, */
    {0x3118, 0x3e22f983, 0x3fc45f306dc9c882}, /* and 1/(2 pi), which has no negative twin. */
    {0x3400, 0x3e800000, 0x3fd0000000000000}, /* 0.25 */
    {0x4200, 0x40400000, 0x4008000000000000}, /* 3 */
    {0x4c00, 0x41800000, 0x4030000000000000}, /* 16 */
    {0x4c40, 0x41880000, 0x4031000000000000}, /* 17 */
    {0x5400, 0x42800000, 0x4050000000000000}, /* 64 */
    {0x5410, 0x42820000, 0x4050400000000000}, /* 65 */
    {0x63d0, 0x447a0000, 0x408f400000000000}, /* 1000 */
    {0x3c01, 0x3f800001, 0x3ff0000000000001}, /* Just above 1. */
    {0x0400, 0x00800000, 0x0010000000000000}, /* The smallest normal number. */
    {0x7bff, 0x7f7fffff, 0x7fefffffffffffff}, /* The largest finite number. */
    {0x7c00, 0x7f800000, 0x7ff0000000000000}, /* Infinity. */
    {0x7e00, 0x7fc00000, 0x7ff8000000000000}, /* NaN. */
    {0x003c, 0x00003c00, 0x000000003f800000}, /* A narrower type's 1, as a denormal. */
};

static const int32_t notable_integers[] = {
    0,
    0,
    1,
    -1,
    2,
    31,
    32,
    63,
    64,
    65,
    -15,
    -16,
    -17,
    -64,
    -65,
    0x7f,
    0x80,
    0xff,
    0x100,
    1000,
    0x7fff,
    0x8000,
    -0x7fff,
    -0x8000,
    -0x8001,
    0xffff,
    0xfff0,
    0xffef,
    0x10000,
    -0xffff,
    0x10001,
    -0x10000,
    0xffffff,
    0x1000000,
    0x00ff00ff,
    0xff00,
    0x3ff,
    0x7fffff,
    INT32_MAX,
    INT32_MIN,
    INT32_MIN + 1,
};

unsigned float_mantissa_bits(unsigned bits) {
  return bits == 16 ? 10 : bits == 32 ? 23 : 52;
}

static uint64_t random_word(GRand *random) {
  uint64_t high = g_rand_int(random);
  return high << 32 | g_rand_int(random);
}

static uint64_t notable_float(unsigned index, unsigned bits) {
  const struct float_patterns *patterns = &notable_floats[index];
  return bits == 16 ? patterns->f16 : bits == 32 ? patterns->f32 : patterns->f64;
}

/* An inline integer, from -16 to 64, or one just outside that range. */
static uint64_t near_inline(GRand *random) {
  return (uint64_t)random_below(random, 85) - 18;
}

static uint64_t reverse_bits(uint64_t value, unsigned bits) {
  uint64_t reversed = 0;
  for (unsigned bit = 0; bit < bits; bit++)
    reversed = reversed << 1 | (value >> bit & 1);
  return reversed;
}

/* Both halves are boundaries of their own, since many instructions see only one. */
static uint64_t two_halves(struct numbers *numbers, unsigned bits) {
  unsigned half = bits / 2;
  uint64_t low = boundary_integer(numbers, half);
  switch (random_below(numbers->random, 5)) {
  case 0:
    return low << half | low;
  case 1:
    return low << half;
  case 2:
    return low;
  case 3:
    return UINT64_MAX << half | low;
  default:
    return boundary_integer(numbers, half) << half | low;
  }
}

static uint64_t fresh_integer(struct numbers *numbers, unsigned bits) {
  GRand *random = numbers->random;
  switch (random_below(random, 16)) {
  case 0:
  case 1:
    return near_inline(random);
  case 2:
    return reverse_bits(near_inline(random), bits);
  case 3:
    return UINT64_C(1) << random_below(random, bits);
  case 4:
    return ~(UINT64_C(1) << random_below(random, bits));
  case 5: {
    uint64_t run = low_mask(1 + random_below(random, bits));
    return run << random_below(random, bits);
  }
  case 6:
  case 7:
    return (uint64_t)(int16_t)g_rand_int(random);
  case 8: {
    uint64_t pattern = notable_float(random_below(random, G_N_ELEMENTS(notable_floats)), bits);
    return pattern | (uint64_t)random_below(random, 2) << (bits - 1);
  }
  case 9:
    return random_word(random);
  case 10:
  case 11:
    return bits > 16 ? two_halves(numbers, bits) : random_word(random);
  default:
    return (uint64_t)RANDOM_ITEM(random, notable_integers);
  }
}

uint64_t boundary_integer(struct numbers *numbers, unsigned bits) {
  unsigned kind = random_below(numbers->random, 10);
  if (kind < 3)
    return (int32_t)RANDOM_ITEM(numbers->random, numbers->favourite_integers) & low_mask(bits);
  if (kind < 6 && bits == 64)
    return two_halves(numbers, bits);
  return fresh_integer(numbers, bits) & low_mask(bits);
}

/* A number between 1/8 and 32, with a mantissa of random length. */
static uint64_t ordinary_float(GRand *random, unsigned bits) {
  unsigned mantissa_bits = float_mantissa_bits(bits);
  uint64_t exponent = low_mask(bits - mantissa_bits - 2) - 3 + random_below(random, 8);
  uint64_t mantissa = random_word(random);
  if (g_rand_boolean(random))
    mantissa <<= random_below(random, mantissa_bits);
  return exponent << mantissa_bits | (mantissa & low_mask(mantissa_bits));
}

uint64_t boundary_float(struct numbers *numbers, unsigned bits) {
  GRand *random = numbers->random;
  uint64_t sign = (uint64_t)(random_below(random, 3) == 0) << (bits - 1);
  unsigned kind = random_below(random, 20);
  if (kind == 0) /* An inline integer is a denormal or a quiet NaN. */
    return near_inline(random) & low_mask(bits);
  if (kind < 6)
    return sign | notable_float(RANDOM_ITEM(random, numbers->favourite_floats), bits);
  if (kind < 13)
    return sign | notable_float(random_below(random, G_N_ELEMENTS(notable_floats)), bits);
  return sign | ordinary_float(random, bits);
}

unsigned float_fraction_bits(uint64_t pattern, unsigned bits) {
  unsigned mantissa_bits = float_mantissa_bits(bits);
  uint64_t magnitude = pattern & low_mask(bits - 1);
  if (magnitude == 0)
    return 0;
  int exponent = (int)(magnitude >> mantissa_bits) - (int)low_mask(bits - mantissa_bits - 2);
  int digits = (int)mantissa_bits;
  for (; digits > 0 && !(magnitude & 1); magnitude >>= 1)
    digits--;
  return MAX(digits - exponent, 0);
}

struct numbers numbers_new(uint32_t seed) {
  struct numbers numbers = {.random = g_rand_new_with_seed(seed)};
  for (unsigned i = 0; i < FAVOURITE_COUNT; i++) {
    numbers.favourite_integers[i] = (uint32_t)fresh_integer(&numbers, 32);
    numbers.favourite_floats[i] = random_below(numbers.random, G_N_ELEMENTS(notable_floats));
  }
  return numbers;
}

void numbers_free(struct numbers *numbers) {
  g_rand_free(numbers->random);
}
