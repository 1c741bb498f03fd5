/* Between an ALU operand in the registers and the values that an operation sees. */
#ifndef GCN_INTERP_COLUMNS_H
#define GCN_INTERP_COLUMNS_H

#include "evaluate.h"
#include "wave.h"

/* Turns the contents of a source's registers into the value that the operation sees. */
static inline struct value shape_source(const struct operand *src, struct value raw) {
  const struct type *type = src->type;
  if (src->is_whole)
    return value_extend(raw, type->bits, type->class == SIGNED);
  struct value value =
      value_extend(value_shr(raw, src->offset, false), src->width, src->sign_extend);
  value = value_shr(value, type->offset, false);
  uint64_t sign = UINT64_C(1) << (type->bits - 1);
  value = value_and(value, known(src->absolute ? ~sign : UINT64_MAX));
  value.bits ^= src->negate ? sign : 0;
  return value_extend(value, type->bits, type->class == SIGNED);
}

/* Whether a result is less than whole registers. */
static inline bool is_field(const struct operand *dst) {
  return dst->width < 32 || dst->type->bits < 32;
}

/* The contents of a register after a write to one of its fields. */
static inline struct value place_result(const struct operand *dst, struct value result,
                                        struct value old) {
  result = value_extend(result, dst->type->bits, false);
  if (dst->fill == FILL_PRESERVE)
    return value_insert(old, result, dst->offset, dst->width);
  return value_shl(value_extend(result, dst->width, dst->fill == FILL_SIGN), dst->offset);
}

/* A permuted source comes from `source_lanes`, which is indexed by lane. */
void fetch_column(const struct wave *wave, const struct operand *src, const struct lane_list *list,
                  const uint8_t *source_lanes, struct column *column);
/* May change the column. */
void store_column(struct wave *wave, const struct operand *dst, const struct lane_list *list,
                  struct column *column);
/* Bit 0 of each value, in its lane's place, with 0 for the other lanes. */
struct value column_to_mask(const struct column *column, const struct lane_list *list);

#endif
