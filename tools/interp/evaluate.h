/* What one ALU operation computes in one lane. */
#ifndef GCN_INTERP_EVALUATE_H
#define GCN_INTERP_EVALUATE_H

#include "instr.h"

/* Fields of the MODE register. Each denormal field has one bit for inputs and one for results. */
enum {
  MODE_ROUNDING = 0xf,
  MODE_DENORMALS_F32_SHIFT = 4,
  MODE_DENORMALS_F16_F64_SHIFT = 6,
  MODE_DENORMALS = 0xf0,
  MODE_DX10_CLAMP = 1 << 8,
  MODE_IEEE = 1 << 9,
  MODE_GPR_INDEXING = 1 << 27,
};

struct lane_inputs {
  struct value src[MAX_SOURCES]; /* Extended to 64 bits as their types say. */
  unsigned lane;
  unsigned generation;
  uint32_t mode;
};

struct outcome {
  struct value result; /* The caller truncates it to the destination's type. */
  struct value flag;   /* Only bit 0 counts. */
};

struct outcome evaluate_integer(const struct alu_part *part, const struct lane_inputs *inputs);
struct outcome evaluate_float(const struct alu_part *part, const struct lane_inputs *inputs);

static inline struct outcome evaluate(const struct alu_part *part,
                                      const struct lane_inputs *inputs) {
  return part->opcode->operation < FIRST_FLOAT_OPERATION ? evaluate_integer(part, inputs)
                                                         : evaluate_float(part, inputs);
}

/* Between numbers and the encodings of 16, 32 and 64 bits, rounding to nearest even. */
double float_from_bits(uint64_t bits, unsigned width);
uint64_t float_to_bits(double number, unsigned width);

#endif
