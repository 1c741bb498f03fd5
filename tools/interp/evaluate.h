/* What one ALU operation computes, in one lane or in many. */
#ifndef GCN_INTERP_EVALUATE_H
#define GCN_INTERP_EVALUATE_H

#include "instr.h"

/* Fields of the MODE register. Each denormal field has one bit for inputs and one for results. */
enum {
  MODE_ROUNDING_F32_SHIFT = 0,
  MODE_ROUNDING_F16_F64_SHIFT = 2,
  MODE_DENORMALS_F32_SHIFT = 4,
  MODE_DENORMALS_F16_F64_SHIFT = 6,
  MODE_DENORMALS = 0xf0,
  MODE_DX10_CLAMP = 1 << 8,
  MODE_IEEE = 1 << 9,
  MODE_FP16_OVERFLOW = 1 << 23,
  MODE_GPR_INDEXING = 1 << 27,
};

/* Sources are extended to 64 bits as their types say. The caller truncates a result to the
 * destination's type, and only bit 0 of a flag counts. */
struct lane_inputs {
  struct value src[MAX_SOURCES];
  unsigned lane;
  unsigned generation;
  uint32_t mode;
};

struct outcome {
  struct value result, flag;
};

struct outcome evaluate_integer(const struct alu_part *part, const struct lane_inputs *inputs);
struct outcome evaluate_float(const struct alu_part *part, const struct lane_inputs *inputs);

static inline struct outcome evaluate(const struct alu_part *part,
                                      const struct lane_inputs *inputs) {
  return part->opcode->operation < FIRST_FLOAT_OPERATION ? evaluate_integer(part, inputs)
                                                         : evaluate_float(part, inputs);
}

/* One operand's values in the active lanes, side by side. */
struct column {
  bool has_poison; /* If not, `poison` is not filled in. */
  uint64_t bits[MAX_LANES];
  uint64_t poison[MAX_LANES];
};

static inline struct value column_get(const struct column *column, unsigned i) {
  return (struct value){column->bits[i], column->has_poison ? column->poison[i] : 0};
}

static inline void column_set(struct column *column, unsigned i, struct value value) {
  column->bits[i] = value.bits;
  column->poison[i] = value.poison;
}

struct batch {
  unsigned count;
  const uint8_t *lanes;
  unsigned generation;
  uint32_t mode;
  bool has_poison; /* In any source. */
  const struct column *src[MAX_SOURCES];
  struct column result, flag;
};

void evaluate_integers(const struct alu_part *part, struct batch *batch);
void evaluate_floats(const struct alu_part *part, struct batch *batch);

#endif
