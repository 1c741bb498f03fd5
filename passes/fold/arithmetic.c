/* Arithmetic whose result is a constant, or one of its own operands.
 *
 *   s_and_b32 s0, 12, 10    ->    s_mov_b32 s0, 8
 *   v_or_b32  v0, 0, v1     ->    v0 = COPY v1 */
#include "passes/fold/candidates.h"
#include "passes/fold/rules.h"

enum operation { NONE, NOT, AND, OR, XOR, NAND, NOR, XNOR, AND_NOT, OR_NOT, SHL, SHR, SAR };

#define BOTH_FORMS(name) name##_e32, name##_e64
#define AND_OPCODES S_AND_B32, BOTH_FORMS(V_AND_B32)
#define OR_OPCODES S_OR_B32, BOTH_FORMS(V_OR_B32)
#define XOR_OPCODES S_XOR_B32, BOTH_FORMS(V_XOR_B32)
#define SHL_OPCODES S_LSHL_B32, BOTH_FORMS(V_LSHL_B32), BOTH_FORMS(V_LSHLREV_B32)
#define SHR_OPCODES S_LSHR_B32, BOTH_FORMS(V_LSHR_B32), BOTH_FORMS(V_LSHRREV_B32)
#define SAR_OPCODES S_ASHR_I32, BOTH_FORMS(V_ASHR_I32), BOTH_FORMS(V_ASHRREV_I32)
#define NOT_OPCODES S_NOT_B32, BOTH_FORMS(V_NOT_B32)

static const struct {
  enum operation operation;
  const uint16_t *opcodes;
} operations[] = {
    {AND, OPCODES(AND_OPCODES)}, {OR, OPCODES(OR_OPCODES)},       {XOR, OPCODES(XOR_OPCODES)},
    {SHL, OPCODES(SHL_OPCODES)}, {SHR, OPCODES(SHR_OPCODES)},     {SAR, OPCODES(SAR_OPCODES)},
    {NOT, OPCODES(NOT_OPCODES)}, {NAND, OPCODES(S_NAND_B32)},     {NOR, OPCODES(S_NOR_B32)},
    {XNOR, OPCODES(S_XNOR_B32)}, {AND_NOT, OPCODES(S_ANDN2_B32)}, {OR_NOT, OPCODES(S_ORN2_B32)},
};

static enum operation operation_of(unsigned opcode) {
  for (size_t i = 0; i < sizeof operations / sizeof *operations; i++)
    if (opcode_in(opcode, operations[i].opcodes))
      return operations[i].operation;
  return NONE;
}

static bool has_count_first(unsigned opcode) {
  return opcode_in(opcode, OPCODES(BOTH_FORMS(V_LSHLREV_B32), BOTH_FORMS(V_LSHRREV_B32),
                                   BOTH_FORMS(V_ASHRREV_I32)));
}

/* The hardware takes a shift count modulo 32. */
static uint32_t evaluate(enum operation operation, uint32_t a, uint32_t b) {
  const uint32_t results[] = {
      [NOT] = ~a,          [AND] = a & b,       [OR] = a | b,
      [XOR] = a ^ b,       [NAND] = ~(a & b),   [NOR] = ~(a | b),
      [XNOR] = ~(a ^ b),   [AND_NOT] = a & ~b,  [OR_NOT] = a | ~b,
      [SHL] = a << b % 32, [SHR] = a >> b % 32, [SAR] = (uint64_t)sign_extend(a, 32) >> b % 32,
  };
  return results[operation];
}

static bool other_results_are_dead(MIRInstrRef ref) {
  for (unsigned i = 1; i < MIRGetNumOperands(ref); i++)
    if (MIRGetOperand(ref, i).def && !MIRGetOperand(ref, i).dead)
      return false;
  return true;
}

/* Makes `in` a copy or a move of `value`, and erases the moves that only `in` read. */
static bool reduce_to(struct edit *edit, struct instr *in, MIROperand value) {
  if (!other_results_are_dead(in->ref))
    return false;
  MIROperand first = in->src[0], second = in->src[1];
  unsigned move = has_trait(in->opcode, IS_SALU)     ? S_MOV_B32
                  : bits_of(edit->fn, in->dst) == 64 ? V_MOV_B64_PSEUDO
                                                     : V_MOV_B32_e32;
  become(in, is_reg(value) ? COPY : move, value, NO_OPERAND);
  replace(edit, in);
  erase_unused_moves(edit, first);
  erase_unused_moves(edit, second);
  return true;
}

static MIROperand constant_at(const struct function *fn, MIRInstrRef ref, enum role role) {
  return constant_in(fn, MIRGetOperand(ref, index_of_role(MIRGetOpcode(ref), role)));
}

static bool has_only_constants(struct function *fn, MIRInstrRef ref) {
  return is_imm(constant_at(fn, ref, ROLE_SRC0)) &&
         (index_of_role(MIRGetOpcode(ref), ROLE_SRC1) < 0 ||
          is_imm(constant_at(fn, ref, ROLE_SRC1)));
}

static bool has_extreme_constant(struct function *fn, MIRInstrRef ref) {
  for (enum role role = ROLE_SRC0; role <= ROLE_SRC1; role++) {
    MIROperand value = constant_at(fn, ref, role);
    if (is_imm(value) && (uint32_t)value.imm + 1 <= 1)
      return true;
  }
  return false;
}

/* s_and_b32 s0, 12, 10  ->  s_mov_b32 s0, 8 */
static bool evaluate_constants(struct edit *edit, struct instr *in) {
  MIROperand a = constant_in(edit->fn, in->src[0]), b = constant_in(edit->fn, in->src[1]);
  enum operation operation = operation_of(in->opcode);
  uint32_t result = has_count_first(in->opcode) ? evaluate(operation, b.imm, a.imm)
                                                : evaluate(operation, a.imm, b.imm);
  return reduce_to(edit, in, imm32(result));
}

/* The source beside one that is this 32-bit constant, or NO_OPERAND. */
static MIROperand beside_constant(const struct function *fn, const struct instr *in,
                                  uint32_t constant) {
  for (unsigned n = 0; n < 2; n++) {
    MIROperand value = constant_in(fn, in->src[n]);
    if (is_imm(value) && (uint32_t)value.imm == constant)
      return in->src[!n];
  }
  return NO_OPERAND;
}

/* x & -1, x | 0, x ^ 0  ->  x        x & 0  ->  0        x | -1  ->  -1 */
static bool bitwise_identity(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  enum operation operation = operation_of(in->opcode);
  uint32_t neutral = operation == AND ? UINT32_MAX : 0;
  MIROperand other = beside_constant(fn, in, neutral);
  if (is_present(other))
    return reduce_to(edit, in, other);
  return operation != XOR && reduce_to(edit, in, imm32(~neutral));
}

static bool has_equal_sources(struct function *fn, MIRInstrRef ref) {
  MIROperand a = MIRGetOperand(ref, index_of_role(MIRGetOpcode(ref), ROLE_SRC0));
  MIROperand b = MIRGetOperand(ref, index_of_role(MIRGetOpcode(ref), ROLE_SRC1));
  MIROperand value = constant_in(fn, a);
  return same_operand(a, b) || (is_imm(value) && same_operand(value, constant_in(fn, b)));
}

/* v_cndmask_b32 v0, v1, v1, vcc  ->  v0 = COPY v1 */
static bool select_of_equals(struct edit *edit, struct instr *in) {
  return !has_modifiers(in) && reduce_to(edit, in, in->src[in->src[0].undef]);
}

/* v_add_f16 v0, v1, v2;  v_and_b32 v0, 0xffff, v0  ->  v_add_f16 v0, v1, v2 */
static bool redundant_high_mask(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  MIROperand half = beside_constant(fn, in, 0xffff);
  MIRInstrRef def = def_of(fn, half);
  if (!is_virtual(in->dst) || !def || !zeroes_high_half(fn, MIRGetOpcode(def)) ||
      class_of(fn, half) != class_of(fn, in->dst))
    return false;
  erase(edit, in->ref);
  replace_uses(edit, in->dst.reg, half.reg);
  return true;
}

static bool may_clear_high_halves(const struct function *fn) {
  return zeroes_high_half(fn, V_ADD_F16_e64);
}

/* v_bfe_u32 v0, v1, 0, 32  ->  v0 = COPY v1
 *
 * The hardware takes the width modulo 32, and gives 0. GlobalISel means all of v1, when it splits a
 * field of 64 bits. */
static bool field_of_32_bits(struct edit *edit, struct instr *in) {
  return same_operand(constant_in(edit->fn, in->src[1]), imm32(0)) &&
         same_operand(constant_in(edit->fn, in->src[2]), imm32(32)) &&
         reduce_to(edit, in, in->src[0]);
}

/* The intrinsics do mean what the hardware does. */
static bool has_only_generic_fields(const struct function *fn) {
  LLVMModuleRef module = LLVMGetGlobalParent(MIRGetIRFunction(fn->ref));
  return fn->is.global_isel && !LLVMGetNamedFunction(module, "llvm.amdgcn.ubfe.i32") &&
         !LLVMGetNamedFunction(module, "llvm.amdgcn.sbfe.i32");
}

/* A move may cost as much as the arithmetic, but folds into its users. */
struct rule arithmetic_rules[] = {
    {"evaluate-constants", "Compute bitwise operations and shifts of constants", PARITY,
     OPCODES(AND_OPCODES, OR_OPCODES, XOR_OPCODES, NOT_OPCODES, SHL_OPCODES, SHR_OPCODES,
             SAR_OPCODES, S_NAND_B32, S_NOR_B32, S_XNOR_B32, S_ANDN2_B32, S_ORN2_B32),
     .prefilter = has_only_constants, .propose = evaluate_constants, .prepares = true},
    {"bitwise-identity", "Drop an and, or or xor with all zeros or all ones", PARITY,
     OPCODES(AND_OPCODES, OR_OPCODES, XOR_OPCODES), .prefilter = has_extreme_constant,
     .propose = bitwise_identity, .prepares = true},
    {"select-of-equals", "Drop a v_cndmask whose two sources are equal", PARITY,
     OPCODES(BOTH_FORMS(V_CNDMASK_B32), V_CNDMASK_B64_PSEUDO), .prefilter = has_equal_sources,
     .propose = select_of_equals, .prepares = true},
    {"redundant-high-mask", "Drop a mask of high bits that a 16-bit operation has cleared", PARITY,
     OPCODES(BOTH_FORMS(V_AND_B32)), .wanted = may_clear_high_halves,
     .propose = redundant_high_mask},
    {"field-of-32-bits", "Repair GlobalISel's v_bfe of a whole dword, which gives 0", REQUIRED,
     OPCODES(V_BFE_U32_e64, V_BFE_I32_e64), .wanted = has_only_generic_fields,
     .propose = field_of_32_bits},
    END_OF_RULES,
};
