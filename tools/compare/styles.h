/* The kinds of value that inputs take. Each is a function of a hash. */
#ifndef GCN_COMPARE_STYLES_H
#define GCN_COMPARE_STYLES_H

#include <stdbool.h>
#include <stdint.h>

enum style {
  STYLE_SMALL,       /* 0 to 7, mostly not 0 */
  STYLE_SIZES,       /* Up to about a thousand, and often a multiple of a tile */
  STYLE_SHARED_SIZE, /* One size for the whole region, or for all arguments */
  STYLE_BITS,
  STYLE_BOUNDARIES,
  STYLE_FLOATS,      /* Of either sign, near 1 */
  STYLE_FRACTIONS,   /* Between 0 and 1 */
  STYLE_WIDE_FLOATS, /* Of any magnitude that code tests for */
  STYLE_FLOAT_BOUNDARIES,
  /* The rest is for memory, whose type is not known. */
  STYLE_HALVES, /* Ordinary as f16, bf16 and f32 alike */
  STYLE_DOUBLES,
  STYLE_SMALL_LONGS,
  STYLE_TEXT,
  STYLE_POINTERS,
  STYLE_ZEROS,
  STYLE_ONES,
  STYLE_MIXED,
  STYLE_COUNT
};

/* Each pointer has a region of its own, further from the next than a 32-bit index reaches. */
uint64_t region_address(unsigned ordinal);
uint64_t region_of(uint64_t address);
/* Whether only a pointer argument leads there, so that no other pointer can alias it. */
bool is_in_argument_region(uint64_t address);

/* A number of `bits` bits. `shared` is the same for all that are drawn together. */
uint64_t styled_number(enum style style, unsigned bits, uint64_t hash, uint64_t shared);

/* A dword of memory, where `seed` stands for the region. */
uint32_t styled_dword(enum style style, uint64_t seed, uint64_t address);

#endif
