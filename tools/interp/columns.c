/* The lane loops that move ALU operands. Those for lanes without poison are kept simple enough for
 * the compiler to vectorise. */
#include "columns.h"

static bool is_dense(const struct lane_list *list) {
  return !(list->mask & (list->mask + 1));
}

static bool is_defined(const struct wave *wave, const struct operand *operand, uint64_t lanes) {
  const struct lane_states *states = &wave->states[operand->reg];
  return !(lanes & ~(states[0].defined & states[operand->dwords > 1].defined));
}

static void gather(const struct wave *wave, const struct operand *operand,
                   const struct lane_list *list, struct column *restrict column) {
  unsigned count = list->count;
  column->has_poison = !is_defined(wave, operand, list->mask);
  if (column->has_poison) {
    for (unsigned i = 0; i < count; i++)
      column_set(column, i, read_operand(wave, operand, list->lanes[i]));
    return;
  }
  const uint32_t *low = wave->vectors[operand->reg].bits;
  if (operand->dwords > 1) {
    const uint32_t *high = wave->vectors[operand->reg + 1].bits;
    for (unsigned i = 0; i < count; i++)
      column->bits[i] = low[list->lanes[i]] | (uint64_t)high[list->lanes[i]] << 32;
  } else if (is_dense(list)) {
    for (unsigned i = 0; i < count; i++)
      column->bits[i] = low[i];
  } else {
    for (unsigned i = 0; i < count; i++)
      column->bits[i] = low[list->lanes[i]];
  }
}

static void gather_permuted(const struct wave *wave, const struct operand *operand,
                            const struct lane_list *list, const uint8_t *source_lanes,
                            struct column *restrict column) {
  column->has_poison = true;
  for (unsigned i = 0; i < list->count; i++) {
    unsigned lane = source_lanes[list->lanes[i]];
    column_set(column, i, lane == NO_LANE ? known(0) : read_operand(wave, operand, lane));
  }
}

static void shape_column(const struct operand *src, unsigned count,
                         struct column *restrict column) {
  if (column->has_poison) {
    /* Often the poison is all in the half that is not read. */
    uint64_t poison = 0;
    for (unsigned i = 0; i < count; i++) {
      column_set(column, i, shape_source(src, column_get(column, i)));
      poison |= column->poison[i];
    }
    column->has_poison = poison;
  } else if (!src->is_whole || src->type->class == SIGNED || src->type->bits != 32 * src->dwords) {
    for (unsigned i = 0; i < count; i++)
      column->bits[i] = shape_source(src, known(column->bits[i])).bits;
  }
}

static void spread(const struct operand *src, struct value raw, const struct lane_list *list,
                   uint64_t *restrict into) {
  unsigned count = list->count;
  if (src->type->class == LANE_MASK) {
    for (unsigned i = 0; i < count; i++)
      into[i] = raw.bits >> list->lanes[i] & 1;
  } else {
    for (unsigned i = 0; i < count; i++)
      into[i] = raw.bits;
  }
}

void fetch_column(const struct wave *wave, const struct operand *src, const struct lane_list *list,
                  const uint8_t *source_lanes, struct column *column) {
  if (src->kind == OPERAND_VECTOR) {
    if (src->is_permuted)
      gather_permuted(wave, src, list, source_lanes, column);
    else
      gather(wave, src, list, column);
    shape_column(src, list->count, column);
    return;
  }
  struct value value = read_operand(wave, src, 0);
  value = src->type->class == LANE_MASK ? value_and(value, known(list->mask))
                                        : shape_source(src, value);
  spread(src, known(value.bits), list, column->bits);
  column->has_poison = value.poison;
  if (value.poison)
    spread(src, known(value.poison), list, column->poison);
}

static void place_column(const struct wave *wave, const struct operand *dst,
                         const struct lane_list *list, struct column *restrict column) {
  unsigned count = list->count;
  struct column old;
  old.has_poison = false;
  if (dst->fill == FILL_PRESERVE)
    gather(wave, dst, list, &old);
  else
    memset(old.bits, 0, count * sizeof *old.bits);
  if (column->has_poison || old.has_poison) {
    for (unsigned i = 0; i < count; i++)
      column_set(column, i, place_result(dst, column_get(column, i), column_get(&old, i)));
    column->has_poison = true;
  } else {
    for (unsigned i = 0; i < count; i++)
      column->bits[i] = place_result(dst, known(column->bits[i]), known(old.bits[i])).bits;
  }
}

static void scatter(uint32_t *restrict into, const struct lane_list *list, const uint64_t *values,
                    unsigned shift) {
  unsigned count = list->count;
  if (is_dense(list)) {
    for (unsigned i = 0; i < count; i++)
      into[i] = values[i] >> shift;
  } else {
    for (unsigned i = 0; i < count; i++)
      into[list->lanes[i]] = values[i] >> shift;
  }
}

void store_column(struct wave *wave, const struct operand *dst, const struct lane_list *list,
                  struct column *column) {
  if (is_field(dst))
    place_column(wave, dst, list, column);
  if (column->has_poison) {
    for (unsigned i = 0; i < list->count; i++)
      write_operand(wave, dst, list->lanes[i], column_get(column, i));
    return;
  }
  for (unsigned dword = 0; dword < MIN(dst->dwords, 2); dword++) {
    scatter(wave->vectors[dst->reg + dword].bits, list, column->bits, 32 * dword);
    wave->states[dst->reg + dword].defined |= list->mask;
  }
}

static uint64_t pack_bits(const uint64_t *values, const struct lane_list *list) {
  uint64_t mask = 0;
  for (unsigned i = 0; i < list->count; i++)
    mask |= (values[i] & 1) << list->lanes[i];
  return mask;
}

struct value column_to_mask(const struct column *column, const struct lane_list *list) {
  return (struct value){pack_bits(column->bits, list),
                        column->has_poison ? pack_bits(column->poison, list) : 0};
}
