/* Integer and bit operations. They compute in 64 bits, so a narrower result still shows its carry.
 */
#include "evaluate.h"

#include <glib.h>

static struct value minimum(struct value a, struct value b, bool is_signed) {
  return value_select(value_compare(a, b, LESS, is_signed), a, b);
}

static struct value maximum(struct value a, struct value b, bool is_signed) {
  return value_select(value_compare(a, b, GREATER, is_signed), a, b);
}

static struct value saturate(struct value a, unsigned width, bool is_signed) {
  uint64_t highest = low_mask(width - is_signed);
  return minimum(maximum(a, known(is_signed ? ~highest : 0), true), known(highest), true);
}

static struct value magnitude(struct value a) {
  return maximum(a, value_sub(known(0), a), true);
}

/* The hardware reads only as many bits of a shift amount or bit number as `width` needs. */
static struct value bit_number(struct value a, unsigned width) {
  return value_and(a, known(width - 1));
}

/* A result that `control` steers is all poison when `control` has any. */
static struct value steered(struct value result, struct value control) {
  return control.poison ? tainted(result.bits, control.poison) : result;
}

static struct value shift_left(struct value a, struct value amount, unsigned width) {
  amount = bit_number(amount, width);
  return most(a) ? steered(value_shl(a, amount.bits), amount) : a;
}

static struct value shift_right(struct value a, struct value amount, unsigned width,
                                bool is_signed) {
  amount = bit_number(amount, width);
  return most(a) ? steered(value_shr(a, amount.bits, is_signed), amount) : a;
}

static struct value extract(struct value a, struct value offset, struct value length,
                            unsigned width, bool is_signed) {
  if (length.bits == 0)
    return steered(known(0), length);
  struct value shifted = shift_right(a, offset, width, is_signed);
  return steered(value_extend(shifted, MIN(length.bits, width), is_signed), length);
}

static struct value concatenate(struct value high, struct value low) {
  return value_insert(low, high, 32, 32);
}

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

static struct value reverse(struct value a, unsigned width) {
  struct value result = known(0);
  for (unsigned bit = 0; bit < width; bit++)
    result = value_insert(result, value_field(a, bit, 1), width - 1 - bit, 1);
  return result;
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

static struct value saturate_bytes(struct value halves) {
  struct value low = saturate(value_extend(halves, 16, true), 8, false);
  struct value high = saturate(value_extend(value_field(halves, 16, 16), 16, true), 8, false);
  return value_insert(low, high, 8, 8);
}

static struct value compute(const struct alu_part *part, const struct lane_inputs *inputs) {
  struct value a = inputs->src[0], b = inputs->src[1], c = inputs->src[2];
  unsigned width = part->src[0].type->bits;
  bool is_signed = part->src[0].type->class == SIGNED;
  switch (part->opcode->operation) {
  case OP_MOVE:
    return a;
  case OP_SELECT:
    return value_select(c, b, a);
  case OP_NOT:
    return value_not(a);
  case OP_AND:
    return value_and(a, b);
  case OP_OR:
    return value_or(value_or(a, b), c);
  case OP_XOR:
    return value_xor(value_xor(a, b), c);
  case OP_NAND:
    return value_not(value_and(a, b));
  case OP_NOR:
    return value_not(value_or(a, b));
  case OP_XNOR:
    return value_not(value_xor(a, b));
  case OP_AND_NOT:
    return value_and(a, value_not(b));
  case OP_OR_NOT:
    return value_or(a, value_not(b));
  case OP_AND_OR:
    return value_or(value_and(a, b), c);
  case OP_ADD:
    return value_add(value_add(a, b), c);
  case OP_SUB:
    return value_sub(value_sub(a, b), c);
  case OP_XOR_ADD:
    return value_add(value_xor(a, b), c);
  case OP_MUL_ADD:
    return value_add(value_mul(a, b), c);
  case OP_MUL_HIGH:
    return value_shr(value_mul(a, b), 32, is_signed);
  case OP_DOT2:
    return dot_product(part, inputs->src, 16);
  case OP_DOT4:
    return dot_product(part, inputs->src, 8);
  case OP_DOT8:
    return dot_product(part, inputs->src, 4);
  case OP_ABS_DIFFERENCE:
    return magnitude(value_extend(value_sub(a, b), width, true));
  case OP_SUM_ABS_DIFFERENCE:
    return value_add(magnitude(value_sub(a, b)), c);
  case OP_SHL_ADD:
    return value_add(shift_left(a, b, width), c);
  case OP_SHL_OR:
    return value_or(shift_left(a, b, width), c);
  case OP_ADD_SHL:
    return shift_left(value_add(a, b), c, width);
  case OP_SHR:
    return shift_right(a, b, width, is_signed);
  case OP_ALIGN_BIT:
    return shift_right(concatenate(a, b), c, 32, false);
  case OP_ALIGN_BYTE:
    return shift_right(concatenate(a, b), value_shl(c, 3), 32, false);
  case OP_PERMUTE:
    return permute(concatenate(a, b), c);
  case OP_EXTRACT:
    return extract(a, b, bit_number(c, width), width, is_signed);
  case OP_EXTRACT_PACKED:
    return extract(a, b, value_field(b, 16, 7), width, is_signed);
  case OP_INSERT:
    /* The last term changes no value. It defines a bit set in both b and c, whatever the mask. */
    return value_or(value_or(value_and(a, b), value_and(value_not(a), c)), value_and(b, c));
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
  case OP_SATURATE_BYTES:
    return saturate_bytes(a);
  case OP_COMPARE:
    return value_compare(a, b, part->opcode->predicate, is_signed);
  case OP_MIN:
    return minimum(a, b, is_signed);
  case OP_MAX:
    return maximum(a, b, is_signed);
  case OP_MIN3:
    return minimum(minimum(a, b, is_signed), c, is_signed);
  case OP_MAX3:
    return maximum(maximum(a, b, is_signed), c, is_signed);
  case OP_MED3:
    return maximum(minimum(a, b, is_signed), minimum(maximum(a, b, is_signed), c, is_signed),
                   is_signed);
  case OP_MIN_MAX:
    return maximum(minimum(a, b, is_signed), c, is_signed);
  case OP_MAX_MIN:
    return minimum(maximum(a, b, is_signed), c, is_signed);
  case OP_COMPARE_SWAP:
    return value_select(value_compare(a, c, EQUAL, false), b, a);
  case OP_INCREMENT:
    return value_select(value_compare(a, b, LESS, false), value_add(a, known(1)), known(0));
  case OP_DECREMENT:
    a = value_sub(a, known(1));
    return value_select(value_compare(a, b, LESS, false), a, b);
  default:
    g_assert_not_reached();
  }
}

/* Bit 64 of a 64-bit multiply-add. */
static struct value bit_64(struct value sum, struct value addend, bool is_signed) {
  if (!is_signed)
    return value_compare(sum, addend, LESS, false);
  struct value product = value_sub(sum, addend);
  struct value signs_differ = value_shr(value_xor(product, addend), 63, false);
  return value_shr(value_select(signs_differ, sum, addend), 63, false);
}

static struct value compute_flag(const struct alu_part *part, const struct value *src,
                                 struct value result) {
  const struct type *type = part->dst.type;
  if (!type)
    return result;
  bool is_signed = type->class == SIGNED;
  struct value narrowed = value_extend(result, type->bits, is_signed);
  if (part->opcode->traits & FLAG_IS_NONZERO)
    return value_nonzero(narrowed);
  if (part->opcode->operation == OP_MIN)
    return value_compare(src[0], src[1], LESS, is_signed);
  if (part->opcode->operation == OP_MAX)
    return value_compare(src[0], src[1], GREATER, is_signed);
  if (type->bits == 64)
    return bit_64(result, src[2], is_signed);
  /* Carry, borrow and signed overflow all mean that the result does not fit its type. */
  return value_nonzero(value_shr(value_xor(result, narrowed), type->bits, false));
}

struct outcome evaluate_integer(const struct alu_part *part, const struct lane_inputs *inputs) {
  struct outcome outcome = {compute(part, inputs), known(0)};
  if (part->flag.kind != OPERAND_ABSENT || !part->dst.type)
    outcome.flag = compute_flag(part, inputs->src, outcome.result);
  if (part->clamp && part->dst.type)
    outcome.result =
        saturate(outcome.result, part->dst.type->bits, part->dst.type->class == SIGNED);
  return outcome;
}
