/* Executes ALU instructions: fetches the sources, evaluates them and writes the results. */
#include "columns.h"
#include "execute.h"

/* The bits of M0 that say which operands s_set_gpr_idx_on indexes: three sources, then the result.
 */
enum { INDEX_SOURCE_0 = 1 << 12, INDEX_RESULT = 1 << 15 };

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

static struct outcome evaluate_scalar(struct wave *wave, const struct alu_part *part) {
  struct lane_inputs inputs = {.generation = wave->machine->generation,
                               .mode = wave->scalars[REG_MODE].bits};
  for (unsigned i = 0; i < MAX_SOURCES && part->src[i].type; i++)
    inputs.src[i] = shape_source(&part->src[i], read_operand(wave, &part->src[i], 0));
  return evaluate(part, &inputs);
}

static void write_scalar_outcome(struct wave *wave, const struct alu_part *part,
                                 struct outcome outcome) {
  const struct operand *dst = &part->dst;
  if (part->opcode->traits & (SAVES_EXEC | WRITES_EXEC)) {
    unsigned dwords = dst->type->bits / 32;
    struct value saved = read_scalar(wave, REG_EXEC, dwords);
    write_scalar(wave, REG_EXEC, dwords, outcome.result);
    if (part->opcode->traits & SAVES_EXEC)
      outcome.result = saved;
  }
  if (dst->type && is_field(dst))
    outcome.result = place_result(dst, outcome.result, read_operand(wave, dst, 0));
  write_operand(wave, dst, 0, outcome.result);
  write_operand(wave, &part->flag, 0, value_field(outcome.flag, 0, 1));
}

void execute_scalar_alu(struct wave *wave, const struct instr *instr) {
  struct alu_part copy;
  const struct alu_part *part = resolve_indexing(wave, &instr->parts[0], false, &copy);
  struct outcome first = evaluate_scalar(wave, part);
  if (instr->part_count == 1) {
    write_scalar_outcome(wave, part, first);
    return;
  }
  struct outcome second = evaluate_scalar(wave, &instr->parts[1]);
  write_scalar_outcome(wave, part, first);
  write_scalar_outcome(wave, &instr->parts[1], second);
}

static void evaluate_vector(struct wave *wave, const struct alu_part *part,
                            const struct lane_list *list, const uint8_t *source_lanes,
                            struct batch *batch) {
  static const struct column zeros;
  struct column sources[MAX_SOURCES];
  batch->count = list->count;
  batch->lanes = list->lanes;
  batch->generation = wave->machine->generation;
  batch->mode = wave->scalars[REG_MODE].bits;
  batch->has_poison = false;
  for (unsigned i = 0; i < MAX_SOURCES; i++) {
    const struct operand *src = &part->src[i];
    batch->src[i] = src->type ? &sources[i] : &zeros;
    if (src->type)
      fetch_column(wave, src, list, source_lanes, &sources[i]);
    batch->has_poison |= batch->src[i]->has_poison;
  }
  if (part->opcode->operation < FIRST_FLOAT_OPERATION)
    evaluate_integers(part, batch);
  else
    evaluate_floats(part, batch);
}

static void write_vector_outcome(struct wave *wave, const struct alu_part *part,
                                 const struct lane_list *list, struct batch *batch) {
  if (part->dst.kind == OPERAND_VECTOR)
    store_column(wave, &part->dst, list, &batch->result);
  bool to_exec = part->opcode->traits & FLAG_TO_EXEC;
  if (part->flag.kind == OPERAND_ABSENT && !to_exec)
    return;
  struct value mask = column_to_mask(&batch->flag, list);
  write_operand(wave, &part->flag, 0, mask);
  if (to_exec)
    write_scalar(wave, REG_EXEC, wave->size / 32, mask);
}

void execute_vector_alu(struct wave *wave, const struct instr *instr) {
  uint64_t lanes = active_lanes(wave);
  uint8_t source_lanes[MAX_LANES];
  if (instr->permutation)
    lanes = resolve_permutation(instr->permutation, lanes, source_lanes);
  if (wave->active.mask != lanes)
    list_lanes(&wave->active, lanes);

  struct alu_part copies[2];
  const struct alu_part *parts[2];
  struct batch batches[2];
  unsigned count = MIN(instr->part_count, G_N_ELEMENTS(parts));
  for (unsigned i = 0; i < count; i++) {
    parts[i] = resolve_indexing(wave, &instr->parts[i], true, &copies[i]);
    evaluate_vector(wave, parts[i], &wave->active, source_lanes, &batches[i]);
  }
  for (unsigned i = 0; i < count; i++)
    write_vector_outcome(wave, parts[i], &wave->active, &batches[i]);
}
