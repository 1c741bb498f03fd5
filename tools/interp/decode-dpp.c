/* Turns the patterns of DPP and ds_swizzle into a table of source lanes. */
#include "decode.h"

#include <stdlib.h>

enum pattern {
  QUAD_PERM,
  DPP8,
  ROW_SHL,
  ROW_SHR,
  ROW_ROR,
  WAVE_SHL,
  WAVE_ROL,
  WAVE_SHR,
  WAVE_ROR,
  ROW_MIRROR,
  ROW_HALF_MIRROR,
  ROW_BCAST,
  ROW_SHARE,
  ROW_NEWBCAST,
  ROW_XMASK,
  PATTERN_COUNT
};

static const char *const pattern_names[PATTERN_COUNT] = {
    "quad_perm",       "dpp8",      "row_shl",   "row_shr",      "row_ror",
    "wave_shl",        "wave_rol",  "wave_shr",  "wave_ror",     "row_mirror",
    "row_half_mirror", "row_bcast", "row_share", "row_newbcast", "row_xmask",
};

/* `argument` is a number, or a list of digits such as [0,1,2,3]. */
static unsigned source_lane(enum pattern pattern, const char *argument, unsigned lane) {
  unsigned n = strtoul(argument, NULL, 0), row = lane & ~15U, column = lane % 16;
  switch (pattern) {
  case QUAD_PERM:
    return (lane & ~3U) + (argument[1 + 2 * (lane % 4)] - '0');
  case DPP8:
    return (lane & ~7U) + (argument[1 + 2 * (lane % 8)] - '0');
  case ROW_SHL:
    return column + n < 16 ? lane + n : NO_LANE;
  case ROW_SHR:
    return column >= n ? lane - n : NO_LANE;
  case ROW_ROR:
    return row + (column - n) % 16;
  case WAVE_SHL:
    return lane < 63 ? lane + 1 : NO_LANE;
  case WAVE_ROL:
    return (lane + 1) % 64;
  case WAVE_SHR:
    return lane > 0 ? lane - 1 : NO_LANE;
  case WAVE_ROR:
    return (lane - 1) % 64;
  case ROW_MIRROR:
    return lane ^ 15;
  case ROW_HALF_MIRROR:
    return lane ^ 7;
  case ROW_BCAST: /* The last lane of each row, or of the lower half, goes to the next. */
    return lane > n ? (lane & ~n) - 1 : NO_LANE;
  case ROW_XMASK:
    return lane ^ n;
  default:
    return row + n;
  }
}

static uint64_t enabled_lanes(struct statement *statement) {
  uint64_t rows = take_number(statement, "row_mask"), banks = take_number(statement, "bank_mask");
  uint64_t lanes = 0;
  for (unsigned lane = 0; lane < MAX_LANES; lane++)
    lanes |= (rows >> lane / 16 & banks >> lane / 4 % 4 & 1) << lane;
  return lanes;
}

bool decode_dpp(struct decoding *decoding) {
  struct statement *statement = &decoding->statement;
  for (enum pattern pattern = 0; pattern < PATTERN_COUNT && statement->modifier_count; pattern++) {
    const char *argument = take_modifier(statement, pattern_names[pattern]);
    if (!argument)
      continue;
    struct permutation *permutation = decoding->instr->permutation = g_new(struct permutation, 1);
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
      permutation->source[lane] = source_lane(pattern, argument, lane);
    permutation->enabled = pattern == DPP8 ? UINT64_MAX : enabled_lanes(statement);
    permutation->reads_inactive = take_number(statement, "fi");
    permutation->reads_zero = pattern == DPP8 || take_modifier(statement, "bound_ctrl");
    return true;
  }
  return false;
}

/* Within 32 lanes. The high bits of the offset choose among four kinds of pattern. */
static unsigned swizzled_lane(unsigned offset, unsigned lane) {
  enum { QUADS = 0x8000, ROTATION = 0xc000, FFT = 0xe000, ROTATES_RIGHT = 1 << 10 };
  unsigned mask = offset & 31, second = offset >> 5 & 31;
  if (offset >= FFT) {
    unsigned reversed = 0;
    for (unsigned bit = 0; bit < 5; bit++)
      reversed |= (lane >> bit & 1) << (4 - bit);
    return reversed >> __builtin_popcount(mask) | (lane & mask);
  }
  if (offset >= ROTATION)
    return (lane & mask) | ((offset & ROTATES_RIGHT ? lane - second : lane + second) & ~mask & 31);
  if (offset >= QUADS)
    return (lane & ~3U) + (offset >> 2 * (lane % 4) & 3);
  return ((lane & mask) | second) ^ (offset >> 10 & 31);
}

void decode_swizzle(struct decoding *decoding) {
  struct instr *instr = decoding->instr;
  instr->permutation = g_new(struct permutation, 1);
  *instr->permutation = (struct permutation){.enabled = UINT64_MAX, .reads_zero = true};
  for (unsigned lane = 0; lane < MAX_LANES; lane++)
    instr->permutation->source[lane] = (lane & 32) | swizzled_lane(instr->immediate, lane % 32);
}
