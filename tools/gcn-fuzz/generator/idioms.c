/* Sequences that real kernels are full of, and that random statements seldom form. Each comes with
 * constants at which it is only nearly the idiom. */
#include "generator.h"

static uint64_t usually(struct generator *g, uint64_t usual) {
  return chance(g, 75) ? usual : boundary_integer(&g->numbers, 32);
}

/* The elements of an unrolled loop are each tested against one bound. */
static void test_bounds(struct generator *g) {
  static const LLVMIntPredicate predicates[] = {LLVMIntSLT, LLVMIntSGE, LLVMIntSLE, LLVMIntULT};
  LLVMIntPredicate predicate = ONE_OF(g, predicates);
  LLVMValueRef first = some_lane_input(g, g->i32);
  LLVMOpcode shift = chance(g, 70) ? LLVMLShr : LLVMAShr;
  unsigned headroom = below(g, 6);
  first = binary_with(g, shift, first, headroom);
  LLVMValueRef bound = operand(g, g->i32), sum = splat(g->i32, 0);
  if (chance(g, 50))
    bound = binary(g, LLVMXor, first, binary_with(g, LLVMAnd, bound, 7));
  for (unsigned i = 1, count = 3 + below(g, 4); i <= count; i++) {
    uint64_t offset = usually(g, i);
    LLVMValueRef index = binary_with(g, LLVMAdd, first, offset);
    LLVMSetNSW(index, headroom >= 2 && offset == i);
    LLVMValueRef is_inside = LLVMBuildICmp(g->builder, predicate, index, bound, "");
    sum = LLVMBuildSelect(g->builder, is_inside, binary_with(g, LLVMXor, sum, 100 << i), sum, "");
  }
  define(g, sum);
}

static void extract_moving_field(struct generator *g) {
  LLVMValueRef word = operand(g, g->i32);
  LLVMValueRef start = operand(g, g->i32);
  start = binary_with(g, LLVMAnd, start, chance(g, 50) ? 31 : 12);
  word = binary(g, chance(g, 50) ? LLVMLShr : LLVMAShr, word, start);
  define(g, binary_with(g, LLVMAnd, word, usually(g, low_mask(1 + below(g, 24)))));
}

static void index_by_byte(struct generator *g) {
  LLVMValueRef word = some_lane_input(g, g->i32);
  LLVMValueRef byte = binary_with(g, LLVMLShr, word, 8 * below(g, 4));
  byte = binary_with(g, LLVMAnd, byte, usually(g, 0xff));
  LLVMValueRef offset = binary_with(g, LLVMShl, byte, 1 + below(g, 8));
  define(g, binary(g, LLVMAdd, offset, operand_or_constant(g, g->i32, 30)));
}

/* How a float is rounded to bf16. */
static void store_high_half(struct generator *g) {
  LLVMValueRef high = binary_with(g, LLVMLShr, some_lane_input(g, g->i32), 16);
  LLVMValueRef other = splat(g->i32, usually(g, 0x7fff));
  LLVMValueRef half = LLVMBuildSelect(g->builder, condition(g), other, high, "");
  observe(g, resize(g, half, g->i16));
}

static void count_if(struct generator *g) {
  LLVMValueRef count = operand(g, g->i32);
  LLVMValueRef next = binary_with(g, LLVMAdd, count, usually(g, chance(g, 70) ? 1 : UINT32_MAX));
  define(g, LLVMBuildSelect(g->builder, condition(g), next, count, ""));
}

/* One step of a long multiplication. */
static void multiply_and_carry(struct generator *g) {
  LLVMValueRef a = resize(g, some_lane_input(g, g->i32), g->i64);
  LLVMValueRef product = binary(g, LLVMMul, a, resize(g, operand(g, g->i32), g->i64));
  LLVMValueRef pair = INTRINSIC(g, "llvm.uadd.with.overflow", product, some_lane_input(g, g->i64));
  for (unsigned i = 0; i < 2; i++)
    define(g, LLVMBuildExtractValue(g->builder, pair, i, ""));
}

/* Quantised weights become f16. */
static void dequantise(struct generator *g) {
  unsigned bits = 4 + below(g, 14);
  LLVMValueRef word = some_lane_input(g, g->i32);
  LLVMValueRef raised = binary_with(g, LLVMShl, word, below(g, 32 - bits));
  LLVMValueRef weight = binary_with(g, chance(g, 60) ? LLVMAShr : LLVMLShr, raised, 32 - bits);
  define(g, LLVMBuildSIToFP(g->builder, weight, g->f16, ""));
}

/* Two results of one operation go side by side, as f32 or rounded to f16. */
static void store_pair(struct generator *g) {
  static const LLVMOpcode opcodes[] = {LLVMFAdd, LLVMFSub, LLVMFMul};
  LLVMOpcode opcode = ONE_OF(g, opcodes);
  bool rounds = chance(g, 40);
  LLVMTypeRef type = rounds ? g->v2f16 : g->v2f32;
  LLVMValueRef sources[2], pair = LLVMGetPoison(type);
  for (unsigned i = 0; i < 2; i++)
    sources[i] = some_lane_input(g, g->v2f32);
  for (unsigned i = 0; i < 2; i++) {
    LLVMValueRef terms[2];
    for (unsigned n = 0; n < 2; n++)
      terms[n] = LLVMBuildExtractElement(g->builder, sources[n],
                                         splat(g->i32, chance(g, 75) ? i : !i), "");
    LLVMValueRef result = binary(g, opcode, terms[0], terms[1]);
    result = LLVMBuildFPCast(g->builder, result, element_type(type), "");
    pair = LLVMBuildInsertElement(g->builder, pair, result, splat(g->i32, i), "");
  }
  g->traits.loose_zero = rounds; /* Avoids fma-mix-loses-negative-zero.ll. */
  define(g, pin(g, pair, 'v'));
}

void emit_idiom(struct generator *g) {
  static void (*const idioms[])(struct generator *) = {
      test_bounds, extract_moving_field, index_by_byte, store_high_half,
      count_if,    multiply_and_carry,   dequantise,    store_pair};
  /* The last takes floats from the input, which may be denormal. */
  idioms[below(g, G_N_ELEMENTS(idioms) - g->flushes_denormals)](g);
}
