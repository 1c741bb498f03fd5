/* Statements that select to the carry, overflow and 64-bit add and subtract pseudos. */
#include "generator.h"

/* Hides a value that may be a sum or a difference, which avoids carry-out-of-merged-add.ll. */
static LLVMValueRef carry_operand(struct generator *g, LLVMTypeRef type,
                                  unsigned constant_percent) {
  bool divergent_so_far = g->traits.divergent;
  g->traits.divergent = false;
  LLVMValueRef value = operand_or_constant(g, type, constant_percent);
  if ((type == g->i32 || type == g->i64) && LLVMIsAInstruction(value) && !LLVMIsALoadInst(value) &&
      !LLVMIsAPHINode(value))
    value =
        g->traits.divergent ? pin(g, value, 'v') : INTRINSIC(g, "llvm.amdgcn.readfirstlane", value);
  g->traits.divergent |= divergent_so_far;
  return value;
}

/* Each link of a chain decides anew whether it is uniform, unless the whole statement is. */
static LLVMValueRef limb(struct generator *g, LLVMTypeRef type, bool uniform_link) {
  bool whole_statement = g->scalar;
  g->scalar |= uniform_link;
  LLVMValueRef value = carry_operand(g, type, 25);
  g->scalar = whole_statement;
  return value;
}

static LLVMValueRef wide_operand(struct generator *g, LLVMTypeRef wide, LLVMTypeRef limb_type,
                                 unsigned uniform_links) {
  LLVMValueRef whole = NULL;
  for (unsigned at = 0; at < element_bits(wide); at += element_bits(limb_type)) {
    LLVMValueRef part = resize(g, limb(g, limb_type, uniform_links & 1), wide);
    whole = whole ? binary(g, LLVMOr, binary_with(g, LLVMShl, part, at), whole) : part;
    uniform_links >>= 1;
  }
  return whole;
}

/* An add or subtract of 64 to 256 bits, put together from limbs and taken apart again. */
void emit_wide_arithmetic(struct generator *g) {
  static const unsigned widths[] = {64, 64, 96, 96, 128, 128, 128, 192, 256};
  unsigned bits = ONE_OF(g, widths);
  LLVMTypeRef wide = LLVMIntTypeInContext(g->context, bits);
  LLVMTypeRef limb_type = bits <= 96 || (bits == 128 && chance(g, 30)) ? g->i32 : g->i64;
  unsigned uniform_links = below(g, 16);
  LLVMValueRef result = wide_operand(g, wide, limb_type, uniform_links);
  LLVMValueRef other = wide_operand(g, wide, limb_type, uniform_links);
  result = binary(g, chance(g, 50) ? LLVMAdd : LLVMSub, result, other);
  for (unsigned at = 0; at < bits; at += element_bits(limb_type)) {
    /* Without its low limbs, only their carries are live. */
    if (at + element_bits(limb_type) < bits && chance(g, 25))
      continue;
    define(g, resize(g, at ? binary_with(g, LLVMLShr, result, at) : result, limb_type));
  }
}

struct sum {
  LLVMValueRef value, overflow;
};

static struct sum with_overflow(struct generator *g, const char *name, LLVMValueRef a,
                                LLVMValueRef b) {
  LLVMValueRef pair = INTRINSIC(g, name, a, b);
  struct sum sum;
  sum.value = LLVMBuildExtractValue(g->builder, pair, 0, "");
  sum.overflow = LLVMBuildExtractValue(g->builder, pair, 1, "");
  return sum;
}

/* Multi-word arithmetic as __builtin_addc and __builtin_subc spell it. */
void emit_carry_chain(struct generator *g) {
  const char *name = chance(g, 50) ? "llvm.uadd.with.overflow" : "llvm.usub.with.overflow";
  LLVMTypeRef type = chance(g, 70) ? g->i32 : g->i64;
  LLVMValueRef carry = chance(g, 30) ? condition(g) : NULL;
  for (unsigned links = 2 + below(g, 2); links > 0; links--) {
    bool uniform_link = chance(g, 50);
    LLVMValueRef a = limb(g, type, uniform_link);
    LLVMValueRef b = limb(g, type, uniform_link);
    struct sum sum = with_overflow(g, name, a, b);
    if (carry) {
      struct sum carried = with_overflow(g, name, sum.value, resize(g, carry, type));
      sum.value = carried.value;
      sum.overflow = binary(g, LLVMOr, sum.overflow, carried.overflow);
    }
    carry = sum.overflow;
    define(g, sum.value);
    if (chance(g, links == 1 ? 60 : 15))
      define(g, carry);
  }
}

static void emit_overflow_user(struct generator *g, struct sum sum) {
  LLVMTypeRef type = LLVMTypeOf(sum.value);
  switch (below(g, 4)) {
  case 0: {
    LLVMValueRef instead = operand_or_constant(g, type, 50);
    define(g, LLVMBuildSelect(g->builder, sum.overflow, instead, sum.value, ""));
    break;
  }
  case 1: { /* An add or subtract with a carry-in and no second operand. */
    define(g, sum.value);
    LLVMValueRef other = operand(g, type);
    LLVMValueRef bit = resize(g, sum.overflow, type);
    define(g, binary(g, chance(g, 50) ? LLVMAdd : LLVMSub, other, bit));
    break;
  }
  case 2:
    define(g, sum.overflow);
    break;
  default:
    define(g, sum.value);
    define(g, sum.overflow);
  }
}

void emit_overflow(struct generator *g) {
  static const char *const saturating[] = {"llvm.uadd.sat", "llvm.usub.sat", "llvm.uadd.sat",
                                           "llvm.usub.sat", "llvm.sadd.sat", "llvm.ssub.sat"};
  static const char *const flagged[] = {"llvm.uadd.with.overflow", "llvm.usub.with.overflow",
                                        "llvm.uadd.with.overflow", "llvm.usub.with.overflow",
                                        "llvm.sadd.with.overflow", "llvm.ssub.with.overflow"};
  LLVMTypeRef type = some_integer_type(g);
  LLVMValueRef a = carry_operand(g, type, 10);
  LLVMValueRef b = carry_operand(g, type, LLVMIsConstant(a) ? 0 : 35);
  if (is_vector(type) || chance(g, 35))
    define(g, INTRINSIC(g, ONE_OF(g, saturating), a, b));
  else if (type == g->i32 && chance(g, 10))
    emit_overflow_user(g, with_overflow(g, "llvm.umul.with.overflow", a, b));
  else
    emit_overflow_user(g, with_overflow(g, ONE_OF(g, flagged), a, b));
}

void emit_division(struct generator *g) {
  static const LLVMOpcode opcodes[] = {LLVMUDiv, LLVMURem, LLVMSDiv, LLVMSRem};
  LLVMTypeRef type = chance(g, 55) ? g->i64 : g->i32;
  LLVMValueRef dividend = operand(g, type);
  /* Ending in binary 01, the divisor is neither 0 nor -1. */
  LLVMValueRef divisor = binary_with(g, LLVMAnd, operand_or_constant(g, type, 40), ~UINT64_C(2));
  divisor = binary_with(g, LLVMOr, divisor, 1);
  define(g, binary(g, ONE_OF(g, opcodes), dividend, divisor));
}
