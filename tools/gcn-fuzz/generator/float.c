/* Float statements. All are correctly rounded, so the host's result is the only right one, apart
 * from the bits of a NaN and the sign of some zeros. */
#include "generator.h"

LLVMValueRef comparable_bits(struct generator *g, LLVMValueRef number, bool loose_zero) {
  LLVMTypeRef type = LLVMTypeOf(number), bits_type = integer_type_like(type);
  LLVMValueRef bits = LLVMBuildBitCast(g->builder, number, bits_type, "");
  if (loose_zero) {
    LLVMValueRef is_zero = LLVMBuildFCmp(g->builder, LLVMRealOEQ, number, LLVMConstNull(type), "");
    bits = LLVMBuildSelect(g->builder, is_zero, LLVMConstNull(bits_type), bits, "");
  }
  LLVMValueRef is_nan = LLVMBuildFCmp(g->builder, LLVMRealUNO, number, number, "");
  return LLVMBuildSelect(g->builder, is_nan, LLVMConstAllOnes(bits_type), bits, "");
}

static LLVMValueRef with_source_modifiers(struct generator *g, LLVMValueRef number) {
  if (chance(g, 15))
    number = INTRINSIC(g, "llvm.fabs", number);
  return chance(g, 20) ? LLVMBuildFNeg(g->builder, number, "") : number;
}

static LLVMValueRef source(struct generator *g, LLVMTypeRef type, unsigned constant_percent) {
  if (chance(g, constant_percent))
    return constant(g, type);
  return with_source_modifiers(g, operand(g, type));
}

static LLVMValueRef bound(struct generator *g, const char *name, LLVMValueRef a, LLVMValueRef b) {
  g->traits.loose_zero = true;
  return INTRINSIC(g, name, a, b);
}

static LLVMValueRef fused_multiply_add(struct generator *g, LLVMValueRef a) {
  LLVMTypeRef type = LLVMTypeOf(a);
  if (element_bits(type) == 16 && g->generation >= 12) {
    a = pin(g, a, 'v'); /* Avoids uniform-f16-fma.ll. */
    g->traits.divergent = true;
  }
  LLVMValueRef b = source(g, type, 35);
  /* Avoids f64-fma-of-two-constants.ll. */
  bool variable_addend = type == g->f64 && LLVMIsConstant(b) && target_has_agprs(g->target);
  return INTRINSIC(g, "llvm.fma", a, b, source(g, type, variable_addend ? 0 : 35));
}

/* Where denormals are flushed this becomes v_mad or v_mac, which round twice as well. */
static LLVMValueRef multiply_add(struct generator *g, LLVMValueRef a) {
  LLVMValueRef product = binary(g, LLVMFMul, a, source(g, LLVMTypeOf(a), 35));
  return binary(g, LLVMFAdd, product, source(g, LLVMTypeOf(a), 35));
}

static LLVMValueRef arithmetic(struct generator *g, LLVMTypeRef type) {
  static const LLVMOpcode opcodes[] = {LLVMFAdd, LLVMFSub, LLVMFMul};
  static const char *const bounds[] = {"llvm.minnum", "llvm.maxnum"};
  static const char *const roundings[] = {"llvm.floor", "llvm.ceil", "llvm.trunc",
                                          "llvm.roundeven"};
  LLVMValueRef a = source(g, type, 0);
  unsigned kind = below(g, 16);
  if (kind < 4)
    return fused_multiply_add(g, a);
  if (kind < 7)
    return multiply_add(g, a);
  if (kind == 7)
    return INTRINSIC(g, ONE_OF(g, roundings), a);
  LLVMValueRef b = source(g, type, 45);
  if (kind < 10)
    return bound(g, ONE_OF(g, bounds), a, b);
  LLVMOpcode opcode = ONE_OF(g, opcodes);
  return chance(g, 35) ? binary(g, opcode, b, a) : binary(g, opcode, a, b);
}

void emit_float_arithmetic(struct generator *g) {
  if (g->flushes_denormals && chance(g, 50)) { /* Few kernels have the mode that omod needs. */
    emit_output_modifier(g);
    return;
  }
  LLVMValueRef result = arithmetic(g, some_float_type(g));
  define(g, chance(g, 25) ? with_source_modifiers(g, result) : result);
}

/* The omod field scales by 0.5, 2 or 4. It needs nsz, flushed denormals and IEEE mode off; the
 * shape also appears with each of those missing. */
static LLVMValueRef scale(struct generator *g, LLVMValueRef number) {
  static const double factors[] = {0.5, 2, 4, 0.5, 2, 4, -2, 8};
  LLVMValueRef scaled;
  if (chance(g, 20)) {
    scaled = binary(g, LLVMFAdd, number, with_source_modifiers(g, number));
  } else {
    scaled = binary(g, LLVMFMul, number, splat_float(LLVMTypeOf(number), ONE_OF(g, factors)));
    g->traits.fraction_bits++;
  }
  if (chance(g, 85) && LLVMIsAInstruction(scaled)) {
    LLVMSetFastMathFlags(scaled, LLVMFastMathNoSignedZeros);
    g->traits.loose_zero = true;
  }
  return scaled;
}

static LLVMValueRef clamp(struct generator *g, LLVMValueRef number, double low, double high) {
  LLVMTypeRef type = LLVMTypeOf(number);
  number = bound(g, "llvm.maxnum", number, splat_float(type, low));
  LLVMValueRef limit = splat_float(type, high);
  if (!g->global_isel)
    return bound(g, "llvm.minnum", number, limit);
  /* Avoids gisel-clamp-of-unary.ll and gisel-med3-across-blocks.ll. */
  LLVMValueRef is_below = LLVMBuildFCmp(g->builder, LLVMRealOLT, number, limit, "");
  return LLVMBuildSelect(g->builder, is_below, number, limit, "");
}

void emit_output_modifier(struct generator *g) {
  LLVMValueRef result = arithmetic(g, some_float_type(g));
  if (chance(g, 15)) /* A second user has to see the value unmodified. */
    observe(g, result);
  bool scaled = chance(g, g->flushes_denormals ? 65 : 25);
  if (scaled)
    result = scale(g, chance(g, 40) ? with_source_modifiers(g, result) : result);
  if (!scaled || chance(g, 40)) {
    if (chance(g, 60))
      result = with_source_modifiers(g, result);
    result = clamp(g, result, 0, chance(g, 90) ? 1 : 2);
  }
  define(g, result);
}

static LLVMValueRef change_precision(struct generator *g, LLVMTypeRef type) {
  LLVMTypeRef other = g->f32;
  if (element_type(type) == g->f32)
    other = is_vector(type) || chance(g, 60) ? g->f16 : g->f64;
  LLVMValueRef number = source(g, shaped_like(type, other), 0);
  g->traits.loose_zero |= element_bits(type) == 16; /* Avoids fma-mix-loses-negative-zero.ll. */
  return LLVMBuildFPCast(g->builder, number, type, "");
}

static LLVMValueRef float_to_integer(struct generator *g, LLVMTypeRef type) {
  LLVMTypeRef integer = type == g->f64 ? g->i32 : integer_type_like(type);
  LLVMValueRef number = source(g, type, 0);
  /* A conversion out of range, or of a NaN, would be poison. */
  if (chance(g, 50))
    return LLVMBuildFPToSI(g->builder, clamp(g, number, -1000, 30000), integer, "");
  return LLVMBuildFPToUI(g->builder, clamp(g, number, 0, 60000), integer, "");
}

void emit_float_conversion(struct generator *g) {
  LLVMTypeRef type = some_float_type(g);
  LLVMTypeRef integer = type == g->f64 ? g->i32 : integer_type_like(type);
  switch (below(g, 6)) {
  case 0: {
    LLVMValueRef whole = operand(g, integer);
    define(g, LLVMBuildCast(g->builder, chance(g, 50) ? LLVMSIToFP : LLVMUIToFP, whole, type, ""));
    break;
  }
  case 1:
    define(g, float_to_integer(g, type));
    break;
  case 2: {
    LLVMValueRef number = source(g, type, 0);
    define(g, comparable_bits(g, number, g->traits.loose_zero));
    break;
  }
  case 3: { /* The sign comes from an integer, since that of a computed NaN is open. */
    LLVMValueRef magnitude = source(g, type, 30);
    LLVMValueRef sign = LLVMBuildBitCast(g->builder, operand(g, integer_type_like(type)), type, "");
    define(g, INTRINSIC(g, "llvm.copysign", magnitude, sign));
    break;
  }
  default:
    define(g, change_precision(g, type));
  }
}

/* The expansion of a division passes a flag to v_div_fmas in VCC, as an implicit operand. */
void emit_float_division(struct generator *g) {
  if (g->flushes_denormals) { /* A quotient's digits have no bound. */
    emit_float_arithmetic(g);
    return;
  }
  LLVMValueRef dividend = source(g, g->f32, 30);
  /* An input, because the sign of a zero divisor decides the result. */
  unsigned offset = offsetof(struct input_row, f32) + sizeof(float) * below(g, 4);
  define(g, binary(g, LLVMFDiv, dividend, load_input(g, g->f32, offset, !g->scalar)));
}

LLVMValueRef float_compare(struct generator *g) {
  LLVMTypeRef type = element_type(some_float_type(g));
  LLVMValueRef a = source(g, type, 0);
  if (chance(g, 10)) {
    /* Each class is tested with both signs, and both kinds of NaN together. */
    static const unsigned classes[] = {0x003, 0x204, 0x108, 0x090, 0x060};
    unsigned mask = ONE_OF(g, classes);
    mask |= ONE_OF(g, classes);
    return INTRINSIC(g, "llvm.is.fpclass", a, splat(g->i32, mask));
  }
  LLVMValueRef b = source(g, type, 50);
  LLVMRealPredicate predicate = LLVMRealOEQ + below(g, LLVMRealUNE - LLVMRealOEQ + 1);
  /* Avoids select-of-compared-constant.ll. A negated `ueq` becomes `one` too. */
  if (LLVMIsConstant(b) && (predicate == LLVMRealONE || predicate == LLVMRealUEQ))
    predicate = predicate == LLVMRealONE ? LLVMRealUNE : LLVMRealOEQ;
  return LLVMBuildFCmp(g->builder, predicate, a, b, "");
}

static LLVMValueRef chain_step(struct generator *g, LLVMValueRef value, const LLVMValueRef *terms,
                               unsigned term_count) {
  static const LLVMOpcode opcodes[] = {LLVMFAdd, LLVMFSub, LLVMFMul};
  LLVMValueRef term = chance(g, 25) ? constant(g, g->f32) : terms[below(g, term_count)];
  unsigned kind = below(g, 10);
  if (kind < 4) {
    LLVMValueRef factor = terms[below(g, term_count)];
    return kind < 3 ? INTRINSIC(g, "llvm.fma", term, factor, value)
                    : INTRINSIC(g, "llvm.fma", value, factor, term);
  }
  if (kind == 4)
    return bound(g, chance(g, 50) ? "llvm.minnum" : "llvm.maxnum", value, term);
  if (kind == 5)
    return LLVMBuildSelect(g->builder, operand(g, g->i1), value, term, "");
  return binary(g, ONE_OF(g, opcodes), value, term);
}

/* Runs of f32 operations that mostly do not depend on each other, as in an unrolled loop. Two can
 * be issued together or packed, and a few feed a neighbour, which forbids that. */
void emit_parallel_chains(struct generator *g) {
  enum { MAX_CHAINS = 6, TERMS = 3 };
  if (g->flushes_denormals) { /* Long products have too many digits. */
    emit_float_arithmetic(g);
    return;
  }
  g->scalar = false;
  LLVMValueRef values[TERMS + MAX_CHAINS] = {0}, *chains = values + TERMS;
  unsigned count = 2 + below(g, MAX_CHAINS - 1);
  for (unsigned i = 0; i < TERMS + count; i++)
    values[i] = chance(g, 50) ? some_lane_input(g, g->f32) : operand(g, g->f32);
  for (unsigned rounds = 1 + below(g, 3); rounds > 0; rounds--)
    for (unsigned i = 0; i < count; i++)
      chains[i] = chain_step(g, chains[i], values, chance(g, 20) ? TERMS + count : TERMS);
  for (unsigned i = 0; i < count; i++)
    define(g, chains[i]);
}
