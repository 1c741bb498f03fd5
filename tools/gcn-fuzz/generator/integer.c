/* Integer statements, compares and selects. */
#include "generator.h"

static const LLVMOpcode arithmetic[] = {LLVMAdd, LLVMAdd, LLVMSub, LLVMSub,
                                        LLVMMul, LLVMAnd, LLVMOr,  LLVMXor};
static const LLVMOpcode logic[] = {LLVMAnd, LLVMOr, LLVMXor};
static const LLVMOpcode shifts[] = {LLVMShl, LLVMLShr, LLVMAShr};

/* The constant or the scalar operand stands on either side, so that commutes are needed. */
static LLVMValueRef either_order(struct generator *g, LLVMOpcode opcode, LLVMValueRef a,
                                 LLVMValueRef b) {
  return chance(g, 35) ? binary(g, opcode, b, a) : binary(g, opcode, a, b);
}

void emit_integer_arithmetic(struct generator *g) {
  LLVMTypeRef type = some_integer_type(g);
  LLVMValueRef result = operand(g, type);
  /* Two steps in a row become three-operand instructions. */
  for (unsigned steps = 1 + below(g, 2); steps > 0; steps--) {
    LLVMOpcode opcode = ONE_OF(g, arithmetic);
    LLVMValueRef other = operand_or_constant(g, type, 55);
    if (opcode == LLVMMul && type == g->i32 && chance(g, 40)) {
      result = binary_with(g, LLVMAnd, result, 0xffffff);
      other = binary_with(g, LLVMAnd, other, 0xffffff);
    }
    result = either_order(g, opcode, result, other);
  }
  define(g, result);
}

static LLVMValueRef shift_amount(struct generator *g, LLVMTypeRef type) {
  if (chance(g, 60))
    return splat(type, below(g, element_bits(type)));
  return binary_with(g, LLVMAnd, operand(g, type), element_bits(type) - 1);
}

static LLVMValueRef disjoint_or(struct generator *g, LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  unsigned low_bits = 1 + below(g, element_bits(type) - 1);
  LLVMValueRef low = binary_with(g, LLVMAnd, constant(g, type), low_mask(low_bits));
  LLVMValueRef result = binary(g, LLVMOr, binary_with(g, LLVMShl, value, low_bits), low);
  if (LLVMIsAInstruction(result))
    LLVMSetIsDisjoint(result, true);
  return result;
}

static LLVMValueRef bit_operation(struct generator *g, LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  unsigned bits = element_bits(type);
  switch (below(g, 9)) {
  case 0:
    return binary_with(g, LLVMOr, value, UINT64_C(1) << below(g, bits));
  case 1:
    return binary_with(g, LLVMAnd, value, ~(UINT64_C(1) << below(g, bits)));
  case 2: { /* andn2, orn2 and xnor. */
    LLVMValueRef inverted = LLVMBuildNot(g->builder, operand_or_constant(g, type, 60), "");
    return binary(g, ONE_OF(g, logic), value, inverted);
  }
  case 3: { /* A bit-field extract. */
    LLVMValueRef shifted = binary_with(g, LLVMLShr, value, below(g, bits));
    return binary_with(g, LLVMAnd, shifted, low_mask(1 + below(g, bits)));
  }
  case 4: { /* A bit-field insert. */
    LLVMValueRef mask = operand_or_constant(g, type, 70);
    LLVMValueRef other = operand_or_constant(g, type, 30);
    LLVMValueRef changes = binary(g, LLVMAnd, binary(g, LLVMXor, value, other), mask);
    return binary(g, LLVMXor, changes, other);
  }
  case 5:
    return disjoint_or(g, value);
  case 6: {
    LLVMValueRef amount = binary_with(g, LLVMAnd, value, bits - 1);
    LLVMValueRef shifted = constant(g, type);
    return binary(g, ONE_OF(g, shifts), shifted, amount);
  }
  default: {
    LLVMValueRef amount = shift_amount(g, type);
    return binary(g, ONE_OF(g, shifts), value, amount);
  }
  }
}

void emit_bit_operation(struct generator *g) {
  define(g, bit_operation(g, operand(g, some_integer_type(g))));
}

static LLVMValueRef short_form_step(struct generator *g, LLVMValueRef value) {
  static const int32_t edges[] = {-0x8001, -0x8000, 0x7fff, 0x8000, 0xffff};
  uint64_t immediate = chance(g, 30) ? ONE_OF(g, edges) : (int16_t)below(g, 0x10000);
  switch (below(g, 4)) {
  case 0:
    return binary_with(g, LLVMAdd, value, immediate);
  case 1:
    return binary_with(g, LLVMMul, value, immediate);
  case 2: { /* The complement of an inline constant. */
    uint64_t inverted = ~(uint64_t)(15 + below(g, 52));
    return binary_with(g, ONE_OF(g, logic), value, inverted);
  }
  default: {
    LLVMValueRef arms[] = {value, splat(LLVMTypeOf(value), immediate)}, chosen = condition(g);
    unsigned taken = below(g, 2);
    return LLVMBuildSelect(g->builder, chosen, arms[taken], arms[!taken], "");
  }
  }
}

/* A uniform value updated in place with constants that the SALU has a short form for. */
void emit_scalar_short_forms(struct generator *g) {
  begin_statement(g, true);
  LLVMValueRef value = operand(g, chance(g, 80) ? g->i32 : g->i64);
  for (unsigned steps = 1 + below(g, 3); steps > 0; steps--)
    value = short_form_step(g, value);
  define(g, value);
}

void emit_integer_intrinsic(struct generator *g) {
  static const char *const unary[] = {"llvm.ctpop", "llvm.bitreverse", "llvm.bswap"};
  static const char *const with_poison_flag[] = {"llvm.ctlz", "llvm.cttz", "llvm.abs"};
  static const char *const funnels[] = {"llvm.fshl", "llvm.fshr"};
  static const char *const bounds[] = {"llvm.smin", "llvm.smax", "llvm.umin", "llvm.umax"};
  LLVMTypeRef type = some_integer_type(g);
  if (type == g->i8)
    type = g->i32;
  LLVMValueRef result = operand(g, type);
  unsigned kind = below(g, 6);
  if (kind == 0) {
    /* Leaving out the last avoids true16-bswap-64.ll. */
    bool may_swap = type != g->i64 || !target_has_modifier(g->target, "O0");
    result = INTRINSIC(g, unary[below(g, G_N_ELEMENTS(unary) - !may_swap)], result);
  } else if (kind == 1) {
    result = INTRINSIC(g, ONE_OF(g, with_poison_flag), result, splat(g->i1, false));
  } else if (kind == 2) {
    LLVMValueRef other = operand_or_constant(g, type, 30);
    LLVMValueRef amount = shift_amount(g, type);
    result = INTRINSIC(g, ONE_OF(g, funnels), result, other, amount);
  } else {
    /* A single bound avoids gisel-med3-across-blocks.ll. */
    for (unsigned steps = g->global_isel ? 1 : 1 + below(g, 2); steps > 0; steps--) {
      LLVMValueRef bound = operand_or_constant(g, type, 60);
      result = INTRINSIC(g, ONE_OF(g, bounds), result, bound);
    }
  }
  define(g, result);
}

void emit_integer_conversion(struct generator *g) {
  LLVMTypeRef from = some_integer_type(g);
  LLVMValueRef value = operand(g, from);
  if (is_vector(from)) {
    define(g, LLVMBuildBitCast(g->builder, value, from == g->v2i16 ? g->i32 : g->i64, ""));
    return;
  }
  if (from == g->i32 && chance(g, 20)) { /* The high half of a product. */
    bool is_signed = chance(g, 50);
    LLVMValueRef a = LLVMBuildIntCast2(g->builder, value, g->i64, is_signed, "");
    LLVMValueRef b =
        LLVMBuildIntCast2(g->builder, operand_or_constant(g, from, 50), g->i64, is_signed, "");
    define(g, resize(g, binary_with(g, LLVMLShr, binary(g, LLVMMul, a, b), 32), from));
    return;
  }
  LLVMTypeRef types[] = {g->i8, g->i16, g->i16, g->i32, g->i32, g->i64};
  LLVMTypeRef middle = ONE_OF(g, types);
  value = LLVMBuildIntCast2(g->builder, value, middle, chance(g, 40), "");
  /* Whether a 16-bit result has a zero high half depends on the opcode and the chip. */
  LLVMValueRef other = operand_or_constant(g, middle, 70);
  value = binary(g, ONE_OF(g, arithmetic), value, other);
  LLVMTypeRef to = element_type(some_integer_type(g));
  define(g, LLVMBuildIntCast2(g->builder, value, to, chance(g, 30), ""));
}

void emit_vector_shuffle(struct generator *g) {
  LLVMTypeRef element =
      element_type(g->theme == THEME_FLOAT ? some_float_type(g) : some_integer_type(g));
  if (element_bits(element) != 16 && element_bits(element) != 32)
    element = g->i16;
  LLVMTypeRef type = LLVMVectorType(element, 2);
  LLVMValueRef vector = operand_or_constant(g, type, 25);
  g->traits.loose_zero |= element == g->f16; /* Avoids packed-negative-zero.ll. */
  unsigned kind = below(g, 3);
  if (kind == 0 && !LLVMIsConstant(vector)) {
    LLVMValueRef index =
        chance(g, 80) ? splat(g->i32, below(g, 2)) : binary_with(g, LLVMAnd, operand(g, g->i32), 1);
    define(g, LLVMBuildExtractElement(g->builder, vector, index, ""));
  } else if (kind == 1) {
    LLVMValueRef scalar = operand(g, element);
    define(g, LLVMBuildInsertElement(g->builder, vector, scalar, splat(g->i32, below(g, 2)), ""));
  } else {
    LLVMValueRef other = operand(g, type), mask[2];
    mask[0] = splat(g->i32, below(g, 4));
    mask[1] = splat(g->i32, below(g, 4));
    define(g, LLVMBuildShuffleVector(g->builder, vector, other, LLVMConstVector(mask, 2), ""));
  }
}

void emit_repeated_literal(struct generator *g) {
  static const LLVMOpcode float_arithmetic[] = {LLVMFAdd, LLVMFSub, LLVMFMul};
  LLVMTypeRef type = g->theme == THEME_FLOAT ? some_float_type(g) : some_integer_type(g);
  LLVMValueRef literal = constant(g, type);
  struct traits literal_traits = g->traits;
  for (unsigned users = 2 + below(g, 4); users > 0; users--) {
    g->traits = literal_traits;
    LLVMValueRef value = operand(g, type);
    LLVMOpcode opcode = is_float(type) ? ONE_OF(g, float_arithmetic) : ONE_OF(g, arithmetic);
    define(g, either_order(g, opcode, value, literal));
  }
}

LLVMValueRef integer_compare(struct generator *g) {
  LLVMTypeRef type = element_type(some_integer_type(g));
  LLVMValueRef a = operand(g, type);
  LLVMValueRef b = operand_or_constant(g, type, 60);
  LLVMIntPredicate predicate = LLVMIntEQ + below(g, LLVMIntSLE - LLVMIntEQ + 1);
  return LLVMBuildICmp(g->builder, predicate, a, b, "");
}

LLVMValueRef condition(struct generator *g) {
  struct traits earlier = g->traits;
  LLVMValueRef result;
  if (chance(g, 25))
    result = operand(g, g->i1);
  else
    result = chance(g, g->theme == THEME_FLOAT ? 80 : 10) ? float_compare(g) : integer_compare(g);
  earlier.divergent = g->traits.divergent;
  g->traits = earlier;
  return result;
}

void emit_condition(struct generator *g) {
  LLVMValueRef result = condition(g);
  if (chance(g, 50)) {
    LLVMValueRef other = condition(g);
    result = binary(g, ONE_OF(g, logic), result, other);
  }
  define(g, chance(g, 15) ? LLVMBuildNot(g->builder, result, "") : result);
}

/* Selects that share conditions and constants. Two conditions compete for VCC. */
void emit_selects(struct generator *g) {
  LLVMValueRef conditions[2];
  conditions[0] = condition(g);
  conditions[1] = chance(g, 30) ? condition(g) : conditions[0];
  LLVMTypeRef type =
      chance(g, g->theme == THEME_FLOAT ? 70 : 5) ? some_float_type(g) : some_integer_type(g);
  LLVMValueRef shared = constant(g, type);
  struct traits common = g->traits;
  for (unsigned count = 1 + below(g, 3); count > 0; count--) {
    g->traits = common;
    LLVMValueRef arms[2];
    arms[0] = chance(g, 50) ? shared : operand_or_constant(g, type, 30);
    arms[1] = operand_or_constant(g, type, 40);
    unsigned taken = below(g, 2);
    define(g, LLVMBuildSelect(g->builder, conditions[count % 2], arms[taken], arms[!taken], ""));
  }
}
