/* Putting a candidate into an ALU or memory operand, in the first form that takes it.
 *
 *   %k = S_MOV_B32 42
 *   V_ADD_U32 %k, %v     ->    V_ADD_U32 42, %v */
#include "core/isa/multiply-add.h"
#include "passes/fold/candidates.h"
#include "passes/fold/rules.h"

static bool fold_as(struct edit *edit, struct instr *in, unsigned opcode) {
  substitute(edit->fn, in);
  in->opcode = opcode;
  return propose_folded(edit, in);
}

static bool literal_meets_frame_index(const struct function *fn, const struct instr *in) {
  return (is_frame_index(in->src[0]) && is_literal(fn, in->src[1], TYPE_I32)) ||
         (is_frame_index(in->src[1]) && is_literal(fn, in->src[0], TYPE_I32));
}

/* %v = V_MOV_B32 42;  %s = V_READFIRSTLANE_B32 %v  ->  %s = S_MOV_B32 42
 * %v = COPY %t:sgpr;  %s = V_READLANE_B32 %v, 3    ->  %s = COPY %t */
static bool readlane_of_uniform(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  MIROperand value = candidate_of(fn)->value;
  if (candidate_slot(fn, in)->role != ROLE_SRC0 || (is_reg(value) && !is_sgpr(fn, value)) ||
      !is_near(fn, candidate_of(fn)->move, in->ref))
    return false;
  become(in, is_reg(value) ? COPY : S_MOV_B32, value, NO_OPERAND);
  return propose_folded(edit, in);
}

/* %k = S_MOV_B32 42;  V_ADD_U32 %k, %v  ->  V_ADD_U32 42, %v */
static bool fold_immediate(struct edit *edit, struct instr *in) {
  substitute(edit->fn, in);
  return !literal_meets_frame_index(edit->fn, in) && propose_substituted(edit, in);
}

/* %k = S_MOV_B32 256;  S_ADD_I32 %stack.0, %k  ->  S_ADD_I32 %stack.0, 256 */
static bool fold_frame_offset(struct edit *edit, struct instr *in) {
  substitute(edit->fn, in);
  return is_frame_offset_add(in) && propose_folded(edit, in);
}

/* %a = S_MOV_B32 @lds;  S_ADD_I32 %a, %s  ->  S_ADD_I32 @lds, %s */
static bool fold_symbol(struct edit *edit, struct instr *in) {
  return !has_trait(in->opcode, IS_CALL) && fold_as(edit, in, in->opcode);
}

/* %a = S_MOV_B32 %stack.0;  S_OR_B32 %a, 4  ->  S_OR_B32 %stack.0, 4 */
static bool fold_frame_index(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  /* With several users, the address is built once unless it fits here as a literal would. */
  set_operand_at(in, candidate_of(fn)->index, imm_operand(INT32_MAX));
  return (((struct fold *)fn->state)->had_one_use ||
          (encodes(fn, in) && !literal_meets_frame_index(fn, in))) &&
         fold_as(edit, in, in->opcode);
}

/* %c:vgpr = COPY %s;  V_ADD_U32 %c, %v  ->  V_ADD_U32 %s, %v */
static bool fold_copy(struct edit *edit, struct instr *in) {
  substitute(edit->fn, in);
  return propose_substituted(edit, in);
}

/* V_MAC_F32 %a, %b, %k  ->  V_MAD_F32 %a, %b, 1.0 */
static bool mac_to_mad(struct edit *edit, struct instr *in) {
  /* Only the untied form says at which type the addend is read. */
  in->opcode = three_address_form(in->opcode);
  return in->opcode != NO_OPCODE && fold_as(edit, in, in->opcode);
}

/* S_FMAC_F32 %a, %b, %k  ->  S_FMAAK_F32 %a, %b, K */
static bool scalar_fma_constant(struct edit *edit, struct instr *in) {
  return candidate_slot(edit->fn, in)->role == ROLE_SRC2 && fold_as(edit, in, S_FMAAK_F32);
}

/* S_FMAC_F32 %a, %k, %c  ->  S_FMAMK_F32 %a, K, %c
 * s_fmac overwrites its addend, so where that lives on it needs a copy first. */
static bool scalar_fma_factor(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  enum role role = candidate_slot(fn, in)->role;
  if (role == ROLE_SRC2 || !is_literal(fn, candidate_of(fn)->value, TYPE_F32) ||
      !is_virtual(in->src[2]) || only_user_is(fn, in->src[2].reg, in->ref))
    return false;
  substitute(fn, in);
  if (role == ROLE_SRC0)
    commute(fn, in);
  in->opcode = S_FMAMK_F32;
  return propose_folded(edit, in);
}

/* S_SETREG_B32 %k, hwreg  ->  S_SETREG_IMM32_B32 K, hwreg */
static bool setreg_immediate(struct edit *edit, struct instr *in) {
  return fold_as(edit, in,
                 in->opcode == S_SETREG_B32 ? S_SETREG_IMM32_B32 : S_SETREG_IMM32_B32_mode);
}

/* V_MFMA_mac %a, %b, %zeros(tied)  ->  V_MFMA %a, %b, 0 */
static bool untie_mfma(struct edit *edit, struct instr *in) {
  return candidate_slot(edit->fn, in)->tied_to >= 0 &&
         fold_as(edit, in, related_opcode(in->opcode, TO_UNTIED_MFMA));
}

/* V_SUB_U32_e32 %v, %k  ->  V_SUBREV_U32_e32 42, %v
 * In a short form only src0 takes anything but a VGPR. */
static bool fold_commuted(struct edit *edit, struct instr *in) {
  if (candidate_slot(edit->fn, in)->role != ROLE_SRC1 || !is_reg(in->src[0]) ||
      same_register(in->src[0], in->src[1]))
    return false;
  substitute(edit->fn, in);
  return commute(edit->fn, in) && propose_folded(edit, in);
}

/* %d, %c = V_ADD_CO_U32_e64 %k, %v  ->  %d = V_ADD_CO_U32_e32 %k, %v;  %c = COPY $vcc
 * Before gfx10 only the short form has room for the literal, which the next fold then gives it. */
static bool shorten_carry_add(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  MIROperand carry = in->sdst, other = in->src[candidate_slot(fn, in)->role == ROLE_SRC0];
  if (!is_constant(candidate_of(fn)->value) || !is_virtual(carry) || !is_vgpr(fn, other) ||
      same_register(other, candidate_of(fn)->holder))
    return false;
  struct instr folded;
  copy_instr(&folded, in);
  substitute(fn, &folded);
  in->sdst = reg_operand(fn->vcc);
  if (encodes(fn, &folded) || !encode_as(fn, in, opcode_info(in->opcode)->short_form) ||
      !is_good_place_for_vcc(in->ref))
    return false;
  replace(edit, in);
  in->sdst.kill = true;
  if (!is_unused(fn, carry.reg))
    insert_after(edit, in->ref, &(struct instr){.opcode = COPY, .dst = carry, .src = {in->sdst}});
  return true;
}

#define CANDIDATE_IS(name, wanted)                                                                 \
  static bool name(struct function *fn, MIRInstrRef ref) {                                         \
    (void)ref;                                                                                     \
    return candidate_of(fn)->value.kind == (wanted);                                               \
  }
CANDIDATE_IS(of_immediate, MIRImmediate)
CANDIDATE_IS(of_symbol, MIRGlobalAddress)
CANDIDATE_IS(of_frame_index, MIRFrameIndex)
CANDIDATE_IS(of_register, MIRRegister)

struct rule operand_rules[] = {
    {"fold-copy", "Read the source of a copy", PARITY, .prefilter = of_register, FOLDS(fold_copy)},
    {"scalar-fma-factor", "Fold a literal factor into s_fmac as s_fmamk, where the addend lives on",
     EXTRA, OPCODES(S_FMAC_F32), FOLDS(scalar_fma_factor)},
    {"fold-immediate", "Read a constant as an inline constant or a literal", PARITY,
     .prefilter = of_immediate, FOLDS(fold_immediate)},
    {"readlane-of-uniform", "Read a constant or an SGPR directly, not from a lane that copies it",
     PARITY, OPCODES(V_READFIRSTLANE_B32, V_READLANE_B32), FOLDS(readlane_of_uniform)},
    {"fold-frame-offset", "Fold a literal into an add of a frame index, where the two will merge",
     EXTRA, .prefilter = of_immediate, FOLDS(fold_frame_offset)},
    {"fold-symbol", "Read a global's address as a literal", PARITY, .prefilter = of_symbol,
     FOLDS(fold_symbol)},
    {"fold-frame-index", "Read a stack address as an operand", PARITY, .traits = IS_SALU | IS_VALU,
     .prefilter = of_frame_index, FOLDS(fold_frame_index)},
    {"mac-to-mad", "Untie a mac or fmac so that its addend can fold", PARITY, .traits = IS_VOP3,
     FOLDS(mac_to_mad)},
    {"scalar-fma-constant", "Fold a constant addend into s_fmac, as s_fmaak", PARITY,
     OPCODES(S_FMAC_F32), .prefilter = of_immediate, FOLDS(scalar_fma_constant)},
    {"setreg-immediate", "Write a constant to a hardware register with s_setreg_imm32", PARITY,
     OPCODES(S_SETREG_B32, S_SETREG_B32_mode), .prefilter = of_immediate, FOLDS(setreg_immediate)},
    {"untie-mfma", "Untie a matrix accumulator so that a constant can fold", PARITY,
     .traits = IS_MFMA, .prefilter = of_immediate, FOLDS(untie_mfma)},
    {"fold-commuted", "Commute, and fold into the other source", PARITY,
     .traits = IS_VOP2 | IS_VOPC, FOLDS(fold_commuted)},
    {"shorten-carry-add", "Move a carry to a dead VCC to make room for a literal", PARITY,
     OPCODES(V_ADD_CO_U32_e64, V_SUB_CO_U32_e64, V_SUBREV_CO_U32_e64), FOLDS(shorten_carry_add)},
    END_OF_RULES,
};
