/* Executes ALU instructions: fetches the sources, evaluates each lane and writes the results. */
#include "machine.h"

/* The bits of M0 that say which operands s_set_gpr_idx_on indexes: three sources, then the result.
 */
enum { INDEX_SOURCE_0 = 1 << 12, INDEX_RESULT = 1 << 15 };

/* Turns the contents of a source's registers into the value that the operation sees. */
static inline struct value shape_source(const struct operand *src, struct value raw) {
  const struct type *type = src->type;
  struct value value =
      value_extend(value_shr(raw, src->offset, false), src->width, src->sign_extend);
  value = value_shr(value, type->offset, false);
  uint64_t sign = UINT64_C(1) << (type->bits - 1);
  if (src->absolute)
    value = value_and(value, known(~sign));
  if (src->negate)
    value.bits ^= sign;
  return value_extend(value, type->bits, type->class == SIGNED);
}

static inline void write_result(struct wave *wave, const struct operand *dst, unsigned lane,
                                struct value result) {
  if (dst->width < 32 || dst->type->bits < 32) {
    result = value_extend(result, dst->type->bits, false);
    if (dst->fill == FILL_PRESERVE)
      result = value_insert(read_operand(wave, dst, lane), result, dst->offset, dst->width);
    else
      result = value_shl(value_extend(result, dst->width, dst->fill == FILL_SIGN), dst->offset);
  }
  write_operand(wave, dst, lane, result);
}

static void add_index(struct wave *wave, struct operand *operand, uint64_t index) {
  unsigned limit = operand->kind == OPERAND_VECTOR ? VGPR_COUNT : SGPR_COUNT;
  if (operand->reg + index + operand->dwords > limit)
    fault(wave, "the register index is out of range");
  operand->reg += index;
}

/* Returns the part with its register numbers adjusted by M0, in `copy` if any is. */
static const struct alu_part *resolve_indexing(struct wave *wave, const struct alu_part *part,
                                               bool is_vector, struct alu_part *copy) {
  unsigned traits = part->opcode->traits;
  bool mode_is_on = is_vector && (wave->scalars[REG_MODE].bits & MODE_GPR_INDEXING);
  if (!mode_is_on && !(traits & (INDEXED_SOURCE | INDEXED_RESULT)))
    return part;
  *copy = *part;
  struct value m0 = read_scalar(wave, REG_M0, 1);
  if (!mode_is_on) {
    uint64_t index = require_defined(wave, m0, "a register index");
    if (traits & INDEXED_SOURCE)
      add_index(wave, &copy->src[0], index);
    if (traits & INDEXED_RESULT)
      add_index(wave, &copy->dst, index);
    return copy;
  }
  uint64_t control = require_defined(wave, value_and(m0, known(0xf0ff)), "a register index");
  for (unsigned i = 0; i < 3; i++)
    if ((control & INDEX_SOURCE_0 << i) && copy->src[i].kind == OPERAND_VECTOR)
      add_index(wave, &copy->src[i], control & 0xff);
  if ((control & INDEX_RESULT) && copy->dst.kind == OPERAND_VECTOR)
    add_index(wave, &copy->dst, control & 0xff);
  return copy;
}

/* Evaluates a part in each of `lanes`. Returns the flags as a mask, with 0 for the other lanes. */
static struct value evaluate_lanes(struct wave *wave, const struct alu_part *part, uint64_t lanes,
                                   struct value *results) {
  struct lane_inputs inputs = {.generation = wave->machine->generation,
                               .mode = wave->scalars[REG_MODE].bits};
  if (part->opcode->operation >= FIRST_FLOAT_OPERATION && (inputs.mode & MODE_ROUNDING))
    fault(wave, "only rounding to nearest even is modelled");

  /* Only VGPRs and lane masks differ between lanes. */
  unsigned varying[MAX_SOURCES], varying_count = 0;
  for (unsigned i = 0; i < MAX_SOURCES && part->src[i].type; i++) {
    const struct operand *src = &part->src[i];
    if (src->kind == OPERAND_VECTOR || src->type->class == LANE_MASK)
      varying[varying_count++] = i;
    else
      inputs.src[i] = shape_source(src, read_operand(wave, src, 0));
  }

  struct value flags = known(0);
  while (lanes) {
    unsigned lane = inputs.lane = take_lane(&lanes);
    for (unsigned i = 0; i < varying_count; i++) {
      const struct operand *src = &part->src[varying[i]];
      struct value raw = read_operand(wave, src, lane);
      inputs.src[varying[i]] =
          src->kind == OPERAND_VECTOR ? shape_source(src, raw) : value_field(raw, lane, 1);
    }
    struct outcome outcome = evaluate(part, &inputs);
    results[lane] = outcome.result;
    flags = value_insert(flags, outcome.flag, lane, 1);
  }
  return flags;
}

static void execute_parts(struct wave *wave, const struct instr *instr, uint64_t lanes,
                          bool is_vector) {
  struct alu_part copies[2];
  const struct alu_part *parts[2];
  struct value results[2][MAX_LANES] = {0}, flags[2];
  unsigned count = MIN(instr->part_count, G_N_ELEMENTS(parts));
  for (unsigned i = 0; i < count; i++) {
    parts[i] = resolve_indexing(wave, &instr->parts[i], is_vector, &copies[i]);
    flags[i] = evaluate_lanes(wave, parts[i], lanes, results[i]);
  }
  for (unsigned i = 0; i < count; i++) {
    const struct alu_part *part = parts[i];
    if (part->opcode->traits & SAVES_EXEC) {
      unsigned dwords = part->dst.type->bits / 32;
      struct value saved = read_scalar(wave, REG_EXEC, dwords);
      write_scalar(wave, REG_EXEC, dwords, results[i][0]);
      results[i][0] = saved;
    }
    for (uint64_t left = part->dst.type ? lanes : 0; left;) {
      unsigned lane = take_lane(&left);
      write_result(wave, &part->dst, lane, results[i][lane]);
    }
    write_operand(wave, &part->flag, 0, flags[i]);
    if (part->opcode->traits & FLAG_TO_EXEC)
      write_scalar(wave, REG_EXEC, wave->size / 32, flags[i]);
  }
}

void execute_scalar_alu(struct wave *wave, const struct instr *instr) {
  execute_parts(wave, instr, 1, false);
}

void execute_vector_alu(struct wave *wave, const struct instr *instr) {
  execute_parts(wave, instr, active_lanes(wave), true);
}
