/* The integer operations that go through a value bit by bit or byte by byte. */
#include "integer.h"

#include <glib.h>
#include <math.h>

/* Selectors 0 to 7 pick a byte, 8 to 11 the sign of a half, 12 zeros and the rest ones. */
static struct value permute(struct value bytes, struct value selectors) {
  struct value result = known(0);
  for (unsigned offset = 0; offset < 32; offset += 8) {
    struct value selector = value_field(selectors, offset, 8);
    struct value byte = known(selector.bits == 12 ? 0 : 0xff);
    if (selector.bits < 8)
      byte = value_field(bytes, 8 * selector.bits, 8);
    else if (selector.bits < 12)
      byte = value_extend(value_field(bytes, 16 * (selector.bits - 8) + 15, 1), 1, true);
    result = value_insert(result, steered(byte, selector), offset, 8);
  }
  return result;
}

static uint64_t reverse_bits(uint64_t bits) {
  static const uint64_t masks[] = {0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f};
  for (unsigned i = 0; i < G_N_ELEMENTS(masks); i++)
    bits = (bits & masks[i]) << (1 << i) | (bits >> (1 << i) & masks[i]);
  return __builtin_bswap64(bits);
}

static struct value reverse(struct value a, unsigned width) {
  return value_shr((struct value){reverse_bits(a.bits), reverse_bits(a.poison)}, 64 - width, false);
}

static struct value count_ones(struct value a) {
  return tainted(__builtin_popcountll(a.bits), a.poison);
}

/* The bits beyond the first one have no say, so they may be poison. */
static struct value first_one(struct value a) {
  if (!most(a))
    return known(UINT64_MAX);
  unsigned position = __builtin_ctzll(most(a));
  return tainted(position, a.poison >> position & 1);
}

/* How many leading bits are 0 or, for a signed value, equal to the sign. */
static struct value leading_bits(struct value a, unsigned width, bool is_signed) {
  if (is_signed)
    a = value_xor(a, value_shr(a, 63, true));
  return first_one(reverse(a, width));
}

/* Turns each group of `from` bits into `to` bits, which are set if any of the group is. */
static struct value regroup(struct value a, unsigned width, unsigned from, unsigned to) {
  struct value result = known(0);
  for (unsigned group = 0; group < width / from; group++) {
    struct value any = value_nonzero(value_field(a, group * from, from));
    result = value_insert(result, value_extend(any, 1, true), group * to, to);
  }
  return result;
}

static struct value dot_product(const struct alu_part *part, const struct value *src,
                                unsigned width) {
  struct value sum = src[2];
  for (unsigned offset = 0; offset < 32; offset += width) {
    struct value factors[2];
    for (unsigned i = 0; i < 2; i++)
      factors[i] =
          value_extend(value_shr(src[i], offset, false), width, part->src[i].type->class == SIGNED);
    sum = value_add(sum, value_mul(factors[0], factors[1]));
  }
  return sum;
}

static struct value sum_of_differences(const struct alu_part *part, struct value a, struct value b,
                                       unsigned width) {
  struct value sum = known(0);
  for (unsigned offset = 0; offset < 32; offset += width) {
    struct value reference = value_field(b, offset, width);
    struct value difference = magnitude(value_sub(value_field(a, offset, width), reference));
    if (part->opcode->traits & SKIPS_ZEROS)
      difference = value_select(value_nonzero(reference), difference, known(0));
    sum = value_add(sum, difference);
  }
  return sum;
}

/* Four sums, with the window on source 0 one byte further each time. */
static struct value sliding_differences(const struct alu_part *part, const struct value *src) {
  struct value result = known(0);
  for (unsigned i = 0; i < 4; i++) {
    struct value sum = sum_of_differences(part, value_shr(src[0], 8 * i, false), src[1], 8);
    result = value_insert(result, value_add(sum, value_field(src[2], 16 * i, 16)), 16 * i, 16);
  }
  return result;
}

static struct value average_bytes(struct value a, struct value b, struct value rounding) {
  struct value result = known(0);
  for (unsigned offset = 0; offset < 32; offset += 8) {
    struct value sum = value_add(value_field(a, offset, 8), value_field(b, offset, 8));
    sum = value_add(sum, value_field(rounding, offset, 1));
    result = value_insert(result, value_shr(sum, 1, false), offset, 8);
  }
  return result;
}

static struct value saturate_bytes(struct value halves) {
  struct value low = saturate(value_extend(halves, 16, true), 8, false);
  struct value high = saturate(value_extend(value_field(halves, 16, 16), 16, true), 8, false);
  return value_insert(low, high, 8, 8);
}

static struct value float_to_byte(struct value a, struct value position, struct value into) {
  double number = nearbyint(decode_f32(a.bits));
  struct value byte = tainted(number > 0 ? (uint64_t)MIN(number, 255) : 0, a.poison);
  position = bit_number(position, 4);
  return steered(value_insert(into, byte, 8 * position.bits, 8), position);
}

struct value compute_bits(const struct alu_part *part, const struct lane_inputs *inputs) {
  struct value a = inputs->src[0], b = inputs->src[1], c = inputs->src[2];
  unsigned width = part->src[0].type->bits;
  bool is_signed = part->src[0].type->class == SIGNED;
  switch (part->opcode->operation) {
  case OP_PERMUTE:
    return permute(concatenate(a, b), c);
  case OP_FIELD_MASK:
    width = part->dst.type->bits;
    return shift_left(value_sub(shift_left(known(1), a, width), known(1)), b, width);
  case OP_SET_BIT:
    b = bit_number(b, width);
    return steered(value_insert(a, c, b.bits, 1), b);
  case OP_TEST_BIT:
    return value_not(value_xor(shift_right(a, b, width, false), c));
  case OP_REVERSE:
    return reverse(a, width);
  case OP_COUNT_ONES:
    return value_add(count_ones(a), b);
  case OP_COUNT_ZEROS:
    return value_sub(known(width), count_ones(a));
  case OP_COUNT_LANES_BELOW:
    return value_add(count_ones(value_and(a, known(low_mask(inputs->lane) >> c.bits))), b);
  case OP_FIRST_ONE:
    return first_one(a);
  case OP_FIRST_ZERO:
    return first_one(value_field(value_not(a), 0, width));
  case OP_LEADING_BITS:
    return leading_bits(a, width, is_signed);
  case OP_WHOLE_QUADS:
    return regroup(a, width, 4, 4);
  case OP_QUAD_MASK:
    return regroup(a, width, 4, 1);
  case OP_DOUBLE_BITS:
    return regroup(a, width, 1, 2);
  case OP_NEXT_RANDOM:
    return value_xor(value_shl(a, 1), value_select(value_field(a, 31, 1), known(197), known(0)));
  case OP_DOT2:
    return value_add(value_add(value_mul(a, b), value_mul(inputs->src[3], inputs->src[4])), c);
  case OP_DOT4:
    return dot_product(part, inputs->src, 8);
  case OP_DOT8:
    return dot_product(part, inputs->src, 4);
  case OP_SAD_BYTES:
    return value_add(sum_of_differences(part, a, b, 8), c);
  case OP_SAD_BYTES_HIGH:
    return value_add(value_shl(sum_of_differences(part, a, b, 8), 16), c);
  case OP_SAD_HALVES:
    return value_add(sum_of_differences(part, a, b, 16), c);
  case OP_QUAD_SAD:
    return sliding_differences(part, inputs->src);
  case OP_AVERAGE_BYTES:
    return average_bytes(a, b, c);
  case OP_SATURATE_BYTES:
    return saturate_bytes(a);
  case OP_FLOAT_TO_BYTE:
    return float_to_byte(a, b, c);
  case OP_HASH:
    return modest_dword(
        value_hash(value_hash(value_hash(known(part->opcode->name_hash), a), b), c));
  default:
    g_assert_not_reached();
  }
}
