/* Integer operations. They compute in 64 bits, so a narrower result still shows its carry.
 *
 * Each is written once, with poison. The loops over lanes without poison inline that definition,
 * and the compiler drops what they do not need. */
#include "integer.h"

#include <glib.h>

/* What the operations need to know of a part, out of reach of the loops' stores. */
struct form {
  enum operation operation;
  unsigned width;
  bool is_signed;
  unsigned predicate;
};

static struct form form_of(const struct alu_part *part) {
  const struct type *type = part->src[0].type;
  return (struct form){part->opcode->operation, type->bits, type->class == SIGNED,
                       part->opcode->predicate};
}

static struct value extract(struct value a, struct value offset, struct value length,
                            unsigned width, bool is_signed) {
  if (length.bits == 0)
    return steered(known(0), length);
  struct value shifted = shift_right(a, offset, width, is_signed);
  return steered(value_extend(shifted, MIN(length.bits, width), is_signed), length);
}

/* The table is indexed by a's bit, b's and c's, from high to low. */
static struct value look_up_bits(struct value a, struct value b, struct value c, uint64_t table) {
  struct value choices[4];
  for (unsigned i = 0; i < 4; i++)
    choices[i] = value_blend(c, known(-(table >> (2 * i + 1) & 1)), known(-(table >> 2 * i & 1)));
  return value_blend(a, value_blend(b, choices[3], choices[2]),
                     value_blend(b, choices[1], choices[0]));
}

static struct value compute(struct form form, struct value a, struct value b, struct value c,
                            struct value d) {
  unsigned width = form.width;
  bool is_signed = form.is_signed;
  switch (form.operation) {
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
  case OP_TRUTH_TABLE:
    return look_up_bits(a, b, c, d.bits);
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
  case OP_EXTRACT:
    return extract(a, b, bit_number(c, width), width, is_signed);
  case OP_EXTRACT_PACKED:
    return extract(a, b, value_field(b, 16, 7), width, is_signed);
  case OP_INSERT:
    return value_blend(a, b, c);
  case OP_COMPARE:
    return value_compare(a, b, form.predicate, is_signed);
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
  case OP_ADD_MIN:
    return minimum(saturate(value_add(a, b), width, is_signed), c, is_signed);
  case OP_ADD_MAX:
    return maximum(saturate(value_add(a, b), width, is_signed), c, is_signed);
  case OP_ABS_DIFFERENCE:
    return magnitude(value_extend(value_sub(a, b), width, true));
  case OP_SUM_ABS_DIFFERENCE:
    return value_add(magnitude(value_sub(a, b)), c);
  case OP_COMPARE_SWAP:
    return value_select(value_compare(a, c, EQUAL, false), b, a);
  case OP_INCREMENT:
    return value_select(value_compare(a, b, LESS, false), value_add(a, known(1)), known(0));
  case OP_DECREMENT:
    a = value_sub(a, known(1));
    return value_select(value_compare(a, b, LESS, false), a, b);
  case OP_SUB_IF_ENOUGH:
    return value_select(value_compare(a, b, LESS, false), a, value_sub(a, b));
  case OP_MASK_OR:
    return value_or(value_and(a, value_not(b)), c);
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

/* What a part's flag tells. */
enum flag_kind { NO_FLAG, IS_RESULT, IS_NONZERO, CHOSE_FIRST, IS_BIT_64, DOES_NOT_FIT };

struct result_form {
  enum flag_kind flag;
  unsigned width;
  bool is_signed;
};

static struct result_form result_form_of(const struct alu_part *part) {
  const struct type *type = part->dst.type;
  if (!type)
    return (struct result_form){.flag = IS_RESULT};
  enum operation operation = part->opcode->operation;
  enum flag_kind flag = part->flag.kind == OPERAND_ABSENT            ? NO_FLAG
                        : part->opcode->traits & FLAG_IS_NONZERO     ? IS_NONZERO
                        : operation == OP_MIN || operation == OP_MAX ? CHOSE_FIRST
                        : type->bits == 64                           ? IS_BIT_64
                                                                     : DOES_NOT_FIT;
  return (struct result_form){flag, type->bits, type->class == SIGNED};
}

static struct value compute_flag(struct result_form form, struct value result, struct value b,
                                 struct value c) {
  struct value narrowed = value_extend(result, form.width, form.is_signed);
  switch (form.flag) {
  case IS_NONZERO:
    return value_nonzero(narrowed);
  case CHOSE_FIRST:
    return value_compare(result, b, LESS | GREATER, false);
  case IS_BIT_64:
    return bit_64(result, c, form.is_signed);
  case DOES_NOT_FIT: /* Carry, borrow and signed overflow. */
    return value_nonzero(value_shr(value_xor(result, narrowed), form.width, false));
  default:
    return result;
  }
}

__attribute__((flatten)) struct outcome evaluate_integer(const struct alu_part *part,
                                                         const struct lane_inputs *inputs) {
  const struct value *src = inputs->src;
  struct result_form form = result_form_of(part);
  struct value result = part->opcode->operation < FIRST_BITS_OPERATION
                            ? compute(form_of(part), src[0], src[1], src[2], src[3])
                            : compute_bits(part, inputs);
  return (struct outcome){
      part->clamp && part->dst.type ? saturate(result, form.width, form.is_signed) : result,
      compute_flag(form, result, src[1], src[2])};
}

/* Many lanes */

static void evaluate_one_by_one(const struct alu_part *part, struct batch *batch) {
  for (unsigned i = 0; i < batch->count; i++) {
    struct lane_inputs inputs = {.lane = batch->lanes[i]};
    for (unsigned source = 0; source < MAX_SOURCES; source++)
      inputs.src[source] = column_get(batch->src[source], i);
    struct outcome outcome = evaluate_integer(part, &inputs);
    column_set(&batch->result, i, outcome.result);
    column_set(&batch->flag, i, outcome.flag);
  }
}

static void compute_lanes(struct form form, const struct batch *batch, uint64_t *restrict result) {
  const uint64_t *a = batch->src[0]->bits, *b = batch->src[1]->bits, *c = batch->src[2]->bits;
  const uint64_t *d = batch->src[3]->bits;
  for (unsigned i = 0, count = batch->count; i < count; i++)
    result[i] = compute(form, known(a[i]), known(b[i]), known(c[i]), known(d[i])).bits;
}

/* The common operations get a loop each, with no switch inside. */
__attribute__((flatten)) static void compute_column(struct form form, struct batch *batch,
                                                    uint64_t *result) {
#define LOOP_FOR(OPERATION)                                                                        \
  case OPERATION:                                                                                  \
    compute_lanes((struct form){OPERATION, form.width, form.is_signed, form.predicate}, batch,     \
                  result);                                                                         \
    break;
  switch (form.operation) {
    LOOP_FOR(OP_MOVE)
    LOOP_FOR(OP_SELECT)
    LOOP_FOR(OP_AND)
    LOOP_FOR(OP_OR)
    LOOP_FOR(OP_XOR)
    LOOP_FOR(OP_AND_OR)
    LOOP_FOR(OP_ADD)
    LOOP_FOR(OP_SUB)
    LOOP_FOR(OP_MUL_ADD)
    LOOP_FOR(OP_SHL_ADD)
    LOOP_FOR(OP_SHL_OR)
    LOOP_FOR(OP_SHR)
    LOOP_FOR(OP_ALIGN_BIT)
    LOOP_FOR(OP_INSERT)
    LOOP_FOR(OP_COMPARE)
  default:
    compute_lanes(form, batch, result);
  }
}

__attribute__((flatten)) static void compute_flags(struct result_form form, struct batch *batch) {
  const uint64_t *b = batch->src[1]->bits, *c = batch->src[2]->bits;
  for (unsigned i = 0, count = batch->count; i < count; i++)
    batch->flag.bits[i] =
        compute_flag(form, known(batch->result.bits[i]), known(b[i]), known(c[i])).bits;
}

void evaluate_integers(const struct alu_part *part, struct batch *batch) {
  batch->result.has_poison = batch->flag.has_poison = batch->has_poison;
  if (batch->has_poison || part->clamp || part->opcode->operation >= FIRST_BITS_OPERATION) {
    evaluate_one_by_one(part, batch);
    return;
  }
  struct result_form form = result_form_of(part);
  compute_column(form_of(part), batch,
                 (form.flag == IS_RESULT ? &batch->flag : &batch->result)->bits);
  if (form.flag != NO_FLAG && form.flag != IS_RESULT)
    compute_flags(form, batch);
}
