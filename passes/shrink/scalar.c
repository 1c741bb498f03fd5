/* Scalar instructions that lose their literal to the 16-bit field of SOPK, or to a bit number.
 *
 *   s_add_i32 s4, s4, 1000    ->  s_addk_i32 s4, 1000
 *   s_or_b32 s4, s4, 0x1000   ->  s_bitset1_b32 s4, 12 */
#include "passes/shrink/shrink.h"

static bool is_literal32(const struct function *fn, MIROperand op) {
  return is_literal(fn, op, TYPE_I32);
}

/* MIR holds a 32-bit immediate either sign- or zero-extended. */
static MIROperand signed32(MIROperand op) {
  return imm32(op.imm);
}

static bool is_literal_simm16(const struct function *fn, MIROperand op) {
  return is_literal32(fn, op) && fits_signed(signed32(op).imm, 16);
}

/* Commutes a leading immediate into src1, where the short forms have it. */
static void put_immediate_last(const struct function *fn, struct instr *in) {
  if (!is_imm(in->src[1]))
    commute(fn, in);
}

/* ---- SOPK ---- */

static bool accumulate_simm16(const struct function *fn, struct instr *in, unsigned opcode) {
  put_immediate_last(fn, in);
  if (!is_literal_simm16(fn, in->src[1]) || !is_physical(in->dst))
    return false;
  in->opcode = opcode;
  in->src[1] = signed32(in->src[1]);
  return true;
}

/* s_add_i32 s4, s4, 1000  ->  s_addk_i32 s4, 1000
 * Both set SCC on signed overflow. */
static bool addk(struct edit *edit, struct instr *add) {
  return accumulate_simm16(edit->fn, add, S_ADDK_I32);
}

/* s_add_u32 s4, s4, 1000  ->  s_addk_i32 s4, 1000
 * SCC changes from the carry to the signed overflow. */
static bool addk_from_unsigned(struct edit *edit, struct instr *add) {
  add->scc_dead = true;
  return accumulate_simm16(edit->fn, add, S_ADDK_I32) && is_dead_after(edit->fn, add->ref, SCC);
}

/* s_lshl_b32 s4, s4, 10       s_lshl_b32 s4, s4, 10
 * s_or_b32 s4, s4, 771   ->   s_addk_i32 s4, 771
 * The `disjoint` flag would be no proof; see docs/guards.md. */
static bool addk_from_or(struct edit *edit, struct instr *in) {
  struct instr shift;
  return addk_from_unsigned(edit, in) && read_source(edit, in, in->src[0], &shift) &&
         shift.opcode == S_LSHL_B32 && is_imm(shift.src[1]) &&
         !(in->src[1].imm >> (shift.src[1].imm & 31));
}

/* s_cselect_b32 s4, 1000, s4  ->  s_cmovk_i32 s4, 1000 */
static bool cmovk(struct edit *edit, struct instr *select) {
  MIROperand kept = select->src[1];
  if (!same_register(select->dst, kept) || !is_literal_simm16(edit->fn, select->src[0]))
    return false;
  become(select, S_CMOVK_I32, signed32(select->src[0]), NO_OPERAND);
  replace(edit, select);
  add_operand(edit, kept); /* LLVM does not know that the old value may survive */
  return true;
}

/* s_cmp_lt_u32 s0, s1             s_cmp_ge_u32 s0, s1
 * s_cselect_b32 s0, s0, 1000  ->  s_cmovk_i32 s0, 1000 */
static bool cmovk_by_inverse(struct edit *edit, struct instr *select) {
  struct instr compare;
  MIROperand kept = select->src[0];
  select->src[0] = select->src[1];
  select->src[1] = kept;
  if (!cmovk(edit, select) || !read_only_source(edit, select, reg_operand(SCC), &compare))
    return false;
  compare.opcode = related_opcode(compare.opcode, TO_INVERSE_COMPARE);
  changes_value(edit, compare.ref, reg_operand(SCC));
  return replace(edit, &compare);
}

/* s_mul_i32 s4, s4, 1000  ->  s_mulk_i32 s4, 1000 */
static bool mulk(struct edit *edit, struct instr *mul) {
  return accumulate_simm16(edit->fn, mul, S_MULK_I32);
}

/* %1 = s_add_i32 %0, 1000: asks for one register for %0 and %1.
 * Any src1 will do: a frame index becomes a literal later, and so may a register. */
static bool hint_sopk(struct edit *edit, struct instr *in) {
  return hint_same_register(edit, in, in->src[is_literal_simm16(edit->fn, in->src[0]) ? 1 : 0]);
}

/* Equality has a signed and an unsigned SOPK form, and either will do. */
static unsigned cmpk_opcode(unsigned compare, int64_t value) {
  if (compare == S_CMP_EQ_I32 || compare == S_CMP_EQ_U32)
    return fits_signed(value, 16) ? S_CMPK_EQ_I32 : S_CMPK_EQ_U32;
  if (compare == S_CMP_LG_I32 || compare == S_CMP_LG_U32)
    return fits_signed(value, 16) ? S_CMPK_LG_I32 : S_CMPK_LG_U32;
  return opcode_info(compare)->short_form;
}

/* s_cmp_lt_i32 s4, 1000  ->  s_cmpk_lt_i32 s4, 1000
 * The field is zero-extended in the unsigned compares, and sign-extended in the others. */
static bool cmpk(struct edit *edit, struct instr *cmp) {
  put_immediate_last(edit->fn, cmp);
  cmp->src[1] = signed32(cmp->src[1]);
  cmp->opcode = cmpk_opcode(cmp->opcode, cmp->src[1].imm);
  return cmp->opcode != NO_OPCODE;
}

/* ---- Bitwise operations ---- */

/* The one bit that an OR sets or an AND clears with a literal in src1, or -1. */
static int changed_bit(const struct function *fn, const struct instr *in) {
  enum value_type type = source_type(in->opcode, 1);
  if (!is_literal(fn, in->src[1], type))
    return -1;
  uint64_t bits = in->src[1].imm;
  if (in->opcode == S_AND_B32 || in->opcode == S_AND_B64)
    bits = ~bits;
  if (type_bits(type) == 32)
    bits = (uint32_t)bits;
  return bits && !(bits & (bits - 1)) ? __builtin_ctzll(bits) : -1;
}

/* s_bitset leaves SCC alone. */
static bool can_be_bitset(struct function *fn, const struct instr *in) {
  return in->opcode != S_XOR_B32 && changed_bit(fn, in) >= 0 && is_dead_after(fn, in->ref, SCC);
}

static bool become_bitset(struct function *fn, struct instr *in, unsigned opcode) {
  put_immediate_last(fn, in);
  if (!is_physical(in->dst) || !can_be_bitset(fn, in))
    return false;
  become(in, opcode, imm_operand(changed_bit(fn, in)), in->src[0]);
  return true;
}

/* s_or_b32 s4, s4, 0x1000        ->  s_bitset1_b32 s4, 12
 * s_and_b32 s4, s4, 0xffffefff   ->  s_bitset0_b32 s4, 12 */
static bool bitset(struct edit *edit, struct instr *in) {
  return become_bitset(edit->fn, in, in->opcode == S_OR_B32 ? S_BITSET1_B32 : S_BITSET0_B32);
}

/* s_or_b64 s[4:5], s[4:5], 0x1000  ->  s_bitset1_b64 s[4:5], 12 */
static bool bitset64(struct edit *edit, struct instr *in) {
  return become_bitset(edit->fn, in, in->opcode == S_OR_B64 ? S_BITSET1_B64 : S_BITSET0_B64);
}

static MIROperand inverse32(MIROperand op) {
  return imm32(~op.imm);
}

static bool has_inline_inverse(const struct function *fn, MIROperand op) {
  return is_literal32(fn, op) && is_inline(fn, inverse32(op), TYPE_I32);
}

/* The result is the same, and so is SCC. */
static bool invert_src1(const struct function *fn, struct instr *in) {
  if (!is_physical(in->dst) || !has_inline_inverse(fn, in->src[1]))
    return false;
  in->src[1] = inverse32(in->src[1]);
  in->opcode = in->opcode == S_AND_B32  ? S_ANDN2_B32
               : in->opcode == S_OR_B32 ? S_ORN2_B32
                                        : S_XNOR_B32;
  return true;
}

/* s_and_b32 s4, s4, 0xffffffc0  ->  s_andn2_b32 s4, s4, 63;  likewise s_orn2_b32 and s_xnor_b32 */
static bool inverted_logic(struct edit *edit, struct instr *in) {
  return same_register(in->dst, in->src[0]) && invert_src1(edit->fn, in);
}

/* s_and_b32 s5, s4, 0xffffffc0  ->  s_andn2_b32 s5, s4, 63 */
static bool inverted_logic_apart(struct edit *edit, struct instr *in) {
  if (same_register(in->dst, in->src[0]))
    return false;
  put_immediate_last(edit->fn, in);
  return invert_src1(edit->fn, in);
}

/* %1 = s_or_b32 %0, 0x1000: asks for one register for %0 and %1. */
static bool hint_logic(struct edit *edit, struct instr *in) {
  return (has_inline_inverse(edit->fn, in->src[1]) || can_be_bitset(edit->fn, in)) &&
         hint_same_register(edit, in, in->src[0]);
}

#define LOGIC_OPCODES OPCODES(S_AND_B32, S_OR_B32, S_XOR_B32)

struct rule shrink_scalar_rules[] = {
    {"addk", "An in-place add of a 16-bit literal becomes s_addk_i32", PARITY, OPCODES(S_ADD_I32),
     .prefilter = may_have_literal, .propose = addk},
    {"mulk", "An in-place multiply by a 16-bit literal becomes s_mulk_i32", PARITY,
     OPCODES(S_MUL_I32), .prefilter = may_have_literal, .propose = mulk},
    {"hint-sopk", "A scalar add or multiply asks to be allocated in place", PARITY,
     OPCODES(S_ADD_I32, S_MUL_I32), .wanted = is_unallocated, .propose = hint_sopk,
     .prepares = true},
    {"cmpk", "A scalar compare with a 16-bit literal becomes s_cmpk", PARITY, .traits = IS_SOPC,
     .prefilter = may_have_literal, .propose = cmpk},
    {"bitset", "An in-place AND or OR that changes one bit becomes s_bitset", PARITY,
     OPCODES(S_AND_B32, S_OR_B32), .prefilter = may_have_literal, .propose = bitset},
    {"inverted-logic", "An in-place AND, OR or XOR takes the inline inverse of its literal", PARITY,
     LOGIC_OPCODES, .prefilter = may_have_literal, .propose = inverted_logic},
    {"hint-logic", "A scalar AND, OR or XOR that could lose its literal asks to be in place",
     PARITY, LOGIC_OPCODES, .wanted = is_unallocated, .prefilter = may_have_literal,
     .propose = hint_logic, .prepares = true},
    {"addk-from-unsigned", "An in-place s_add_u32 whose carry is unused becomes s_addk_i32", EXTRA,
     OPCODES(S_ADD_U32), .wanted = is_allocated, .prefilter = may_have_literal,
     .propose = addk_from_unsigned},
    {"addk-from-or", "An in-place OR into bits that a shift has cleared becomes s_addk_i32", EXTRA,
     OPCODES(S_OR_B32), .wanted = is_allocated, .prefilter = may_have_literal,
     .propose = addk_from_or},
    {"cmovk", "A select between a 16-bit literal and its destination becomes s_cmovk_i32", EXTRA,
     OPCODES(S_CSELECT_B32), .wanted = is_allocated, .prefilter = may_have_literal,
     .propose = cmovk},
    {"cmovk-by-inverse", "A compare is inverted so that its select becomes s_cmovk_i32", EXTRA,
     OPCODES(S_CSELECT_B32), .wanted = is_allocated, .prefilter = may_have_literal,
     .propose = cmovk_by_inverse},
    {"bitset64", "An in-place 64-bit AND or OR that changes one bit becomes s_bitset", EXTRA,
     OPCODES(S_AND_B64, S_OR_B64), .wanted = is_allocated, .prefilter = may_have_literal,
     .propose = bitset64},
    {"inverted-logic-apart", "Any scalar AND, OR or XOR takes the inline inverse of its literal",
     EXTRA, LOGIC_OPCODES, .wanted = is_allocated, .prefilter = may_have_literal,
     .propose = inverted_logic_apart},
    END_OF_RULES,
};
