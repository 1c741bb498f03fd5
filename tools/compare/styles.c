#include "styles.h"

#include "draw.h"
#include "value.h"

enum { REGION_SHIFT = 37, ARGUMENT_REGIONS = 128, LOADED_REGIONS = 96 };

/* Each region crosses a 4 GiB line after 256 bytes, so that a lost address carry shows. */
static uint64_t region_start(unsigned number) {
  return ((uint64_t)number << REGION_SHIFT) + (UINT64_C(1) << 32) - 256;
}

uint64_t region_address(unsigned ordinal) {
  return region_start(1 + ordinal % ARGUMENT_REGIONS);
}

uint64_t region_of(uint64_t address) {
  return (address + (UINT64_C(1) << (REGION_SHIFT - 1))) >> REGION_SHIFT;
}

bool is_in_argument_region(uint64_t address) {
  return region_of(address) - 1 < ARGUMENT_REGIONS;
}

/* Also the first half of a buffer descriptor and, taken as the second, a large extent. */
static uint64_t loaded_pointer(uint64_t hash) {
  return region_start(1 + ARGUMENT_REGIONS + hash % LOADED_REGIONS) - ((hash >> 32) % 2048 << 20);
}

static uint64_t size(uint64_t hash) {
  static const uint16_t sizes[] = {1,   2,   3,  4,  5,  8,  9,  12,  16,  16,  17,
                                   24,  31,  32, 32, 33, 48, 64, 64,  65,  100, 128,
                                   128, 130, 20, 40, 96, 7,  6,  256, 300, 512, 1024};
  return sizes[hash % G_N_ELEMENTS(sizes)];
}

/* Next to 0, or to a power of two at which an encoding or a type ends. */
static uint64_t boundary(uint64_t hash, unsigned bits) {
  static const uint8_t powers[] = {0, 4, 5, 6, 7, 8, 15, 16, 23, 24, 31, 32, 63};
  unsigned power = hash >> 8 & 1 ? bits - 1 : powers[(hash >> 16) % G_N_ELEMENTS(powers)];
  uint64_t middle = hash >> 9 & 3 ? UINT64_C(1) << power : 0;
  return (hash >> 11 & 3 ? middle : -middle) + hash % 3 - 1;
}

static unsigned fraction_bits(unsigned bits) {
  return bits == 16 ? 10 : bits == 64 ? 52 : 23;
}

static int bias(unsigned bits) {
  return bits == 16 ? 15 : bits == 64 ? 1023 : 127;
}

/* One in eight has a short fraction, which makes integers and ties. */
static uint64_t float_near(uint64_t hash, unsigned bits, int exponent, bool is_signed) {
  unsigned width = fraction_bits(bits);
  uint64_t fraction = scramble(hash, 1) & low_mask(width);
  if (hash >> 61 == 0)
    fraction &= ~low_mask(width - 2);
  uint64_t field = CLAMP(exponent + bias(bits), 0, 2 * bias(bits));
  return (is_signed ? (hash >> 60 & 1) << (bits - 1) : 0) | field << width | fraction;
}

static uint64_t float_boundary(uint64_t hash, unsigned bits) {
  uint64_t least = UINT64_C(1) << fraction_bits(bits), one = bias(bits) * least;
  uint64_t infinity = 2 * one + least, quiet_nan = infinity + least / 2;
  const uint64_t values[] = {0,        0,       1,           least - 1,   least,        one,
                             one - 1,  one + 1, one - least, one + least, infinity - 1, infinity,
                             quiet_nan};
  return (hash >> 60 & 1) << (bits - 1) | values[hash % G_N_ELEMENTS(values)];
}

static uint64_t float_number(enum style style, unsigned bits, uint64_t hash) {
  bits = bits <= 16 ? 16 : bits <= 32 ? 32 : 64;
  int reach = hash >> 32 & 1 ? 24 : bias(bits);
  switch (style) {
  case STYLE_FLOATS:
    return float_near(hash, bits, (int)(hash % 7) - 3, true);
  case STYLE_FRACTIONS:
    return float_near(hash, bits, -1 - __builtin_ctzll(hash | 64), false);
  case STYLE_WIDE_FLOATS:
    return float_near(hash, bits, (int)(hash % (2 * reach + 1)) - reach, true);
  default:
    return float_boundary(hash, bits);
  }
}

uint64_t styled_number(enum style style, unsigned bits, uint64_t hash, uint64_t shared) {
  switch (style) {
  case STYLE_SMALL:
    return hash >> 32 & 1 ? hash % 8 : 1 + hash % 3;
  case STYLE_SIZES:
    return hash >> 32 & 3 ? size(hash) : hash % 2;
  case STYLE_SHARED_SIZE:
    return size(shared);
  case STYLE_BITS:
    return hash;
  case STYLE_BOUNDARIES:
    return boundary(hash, bits);
  case STYLE_FLOATS:
  case STYLE_FRACTIONS:
  case STYLE_WIDE_FLOATS:
  case STYLE_FLOAT_BOUNDARIES:
    return float_number(style, bits, hash);
  case STYLE_HALVES:
    return (hash & 0x87ff87ff87ff87ff) | 0x3800380038003800;
  case STYLE_TEXT:
    return (hash & 0x5f5f5f5f5f5f5f5f) + 0x2020202020202020;
  case STYLE_POINTERS:
    return loaded_pointer(hash);
  case STYLE_ONES:
    return UINT64_MAX;
  case STYLE_MIXED:
    return styled_number((hash >> 40) % STYLE_HALVES, bits, scramble(hash, 2), shared);
  default:
    return 0;
  }
}

uint32_t styled_dword(enum style style, uint64_t seed, uint64_t address) {
  if (style != STYLE_DOUBLES && style != STYLE_SMALL_LONGS && style != STYLE_POINTERS)
    return styled_number(style, 32, scramble(seed, address), seed);
  style = style == STYLE_DOUBLES ? STYLE_FLOATS : style == STYLE_SMALL_LONGS ? STYLE_SIZES : style;
  return styled_number(style, 64, scramble(seed, address / 8), seed) >> address % 8 * 8;
}
