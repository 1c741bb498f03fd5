/* Trees of shifts, masks and logic, which several instructions can do as one. */
#include "generator.h"

/* 64-bit and 16-bit operations are split or widened late, so instruction selection misses them. */
static LLVMTypeRef some_word_type(struct generator *g) {
  LLVMTypeRef types[] = {g->i32, g->i32, g->i32, g->i32, g->i64, g->i64, g->i16, g->v2i16};
  return ONE_OF(g, types);
}

/* The `width` bits of a value from `start` on, moved to `place`, in one of the usual spellings. */
static LLVMValueRef moved_field(struct generator *g, LLVMValueRef value, unsigned start,
                                unsigned width, unsigned place) {
  unsigned bits = element_bits(LLVMTypeOf(value));
  switch (below(g, 4)) {
  case 0:
    value = start > place ? binary_with(g, LLVMLShr, value, start - place)
                          : binary_with(g, LLVMShl, value, place - start);
    return binary_with(g, LLVMAnd, value, low_mask(width) << place);
  case 1: {
    value = binary_with(g, LLVMShl, value, bits - start - width);
    /* The width avoids permute-of-signed-byte.ll. */
    bool is_signed = chance(g, 50) && width % 8 != 0;
    value = binary_with(g, is_signed ? LLVMAShr : LLVMLShr, value, bits - width);
    return binary_with(g, LLVMShl, value, place);
  }
  default:
    value = binary_with(g, LLVMAnd, binary_with(g, LLVMLShr, value, start), low_mask(width));
    return binary_with(g, LLVMShl, value, place);
  }
}

/* A word made of fields of one or two others: of bytes, of halves, or of any bits. */
void emit_bit_fields(struct generator *g) {
  static const unsigned grains[] = {1, 1, 4, 8, 8, 16};
  static const LLVMOpcode joins[] = {LLVMOr, LLVMOr, LLVMOr, LLVMAdd, LLVMXor};
  LLVMTypeRef type = some_word_type(g);
  unsigned bits = element_bits(type), grain = ONE_OF(g, grains), grain_count = bits / grain;
  LLVMValueRef sources[2], word = NULL;
  sources[0] = operand(g, type);
  sources[1] = operand_or_constant(g, type, 10);
  LLVMOpcode join = ONE_OF(g, joins);
  for (unsigned place = 0, left = 1 + below(g, 4); left > 0 && place < grain_count; left--) {
    if (chance(g, 15))
      place += below(g, grain_count - place);
    unsigned width = chance(g, 50) && grain > 1 ? 1 : 1 + below(g, grain_count - place);
    unsigned start = chance(g, 30) ? place : below(g, grain_count - width + 1);
    LLVMValueRef source = ONE_OF(g, sources);
    LLVMValueRef field = moved_field(g, source, start * grain, width * grain, place * grain);
    if (chance(g, 10)) /* A second user keeps the field alive. */
      observe(g, field);
    word = word ? binary(g, join, field, word) : field;
    place += width;
  }
  define(g, word);
}

enum { TREE_INPUTS = 3 };

static LLVMValueRef tree(struct generator *g, const LLVMValueRef *inputs, bool is_bitwise,
                         unsigned operations) {
  static const LLVMOpcode opcodes[] = {LLVMAnd, LLVMOr, LLVMXor, LLVMAdd, LLVMAdd, LLVMSub};
  enum { BITWISE_OPCODES = 3 };
  LLVMValueRef result;
  if (operations == 0) {
    result = inputs[below(g, TREE_INPUTS)];
  } else {
    unsigned on_left = below(g, operations);
    LLVMValueRef left = tree(g, inputs, is_bitwise, on_left);
    LLVMValueRef right = tree(g, inputs, is_bitwise, operations - 1 - on_left);
    result = binary(g, opcodes[below(g, is_bitwise ? BITWISE_OPCODES : G_N_ELEMENTS(opcodes))],
                    left, right);
    if (chance(g, 8))
      observe(g, result);
  }
  if (!chance(g, 25))
    return result;
  if (is_bitwise)
    return LLVMBuildNot(g->builder, result, "");
  unsigned amount = below(g, chance(g, 50) ? 5 : element_bits(LLVMTypeOf(result)));
  return binary_with(g, chance(g, 75) ? LLVMShl : LLVMLShr, result, amount);
}

/* A function of three values, in logic alone or with sums and shifts. */
void emit_operation_tree(struct generator *g) {
  LLVMTypeRef type = some_word_type(g);
  LLVMValueRef inputs[TREE_INPUTS];
  for (unsigned i = 0; i < TREE_INPUTS; i++)
    inputs[i] = operand_or_constant(g, type, i == 0 ? 0 : 20);
  bool is_bitwise = chance(g, 55);
  define(g, tree(g, inputs, is_bitwise, 2 + below(g, 4)));
}
