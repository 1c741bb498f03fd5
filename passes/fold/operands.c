/* Putting an offered value into an ALU or memory operand, in the first form that takes it. */

#include "core/isa/multiply-add.h"
#include "core/rewrite/shared-literal.h"
#include "passes/fold/fold.h"

static const struct slot *offered_slot(const struct function *fn, const struct instr *in) {
  return slot_at(in->opcode, offered(fn)->index);
}

void take_offer(const struct function *fn, struct instr *in) {
  MIROperand value = offered(fn)->value;
  bool is_narrow = reads_low_half(in, offered_slot(fn, in));
  set_operand_at(in, offered(fn)->index, is_narrow ? low_half(value) : value);
  /* v_div_scale needs its first source to stay equal to another. */
  for (unsigned n = 0; n < 3; n++)
    if ((in->opcode == V_DIV_SCALE_F32_e64 || in->opcode == V_DIV_SCALE_F64_e64) &&
        same_register(in->src[n], offered(fn)->holder))
      in->src[n] = value;
}

static bool substitute(const struct function *fn, struct instr *in) {
  take_offer(fn, in);
  return in->opcode != COPY;
}

/* Whether the instruction, with the offer taken, is no worse than one that shares the register. */
static bool pays(struct function *fn, const struct instr *in) {
  const struct offer *offer = offered(fn);
  if (!is_literal(fn, offer->value, TYPE_I32) || !is_shared_literal(fn, offer->holder))
    return true;
  struct instr before;
  read_instr(fn, in->ref, &before);
  return !encodes(fn, in) || instr_size(fn, in) <= instr_size(fn, &before) ||
         !keeps_shared_literal(fn, in, offer->holder);
}

static bool literal_meets_frame_index(const struct function *fn, const struct instr *in) {
  return (is_frame_index(in->src[0]) && is_literal(fn, in->src[1], TYPE_I32)) ||
         (is_frame_index(in->src[1]) && is_literal(fn, in->src[0], TYPE_I32));
}

/* %k = S_MOV_B32 42;  V_ADD_U32 %k, %v  ->  V_ADD_U32 42, %v */
static bool fold_immediate(struct function *fn, struct instr *in) {
  return is_imm(offered(fn)->value) && substitute(fn, in) && !literal_meets_frame_index(fn, in) &&
         pays(fn, in);
}

/* %k = S_MOV_B32 256;  S_ADD_I32 %stack.0, %k  ->  S_ADD_I32 %stack.0, 256 */
static bool fold_frame_offset(struct function *fn, struct instr *in) {
  return is_imm(offered(fn)->value) && substitute(fn, in) && is_frame_offset_add(in);
}

/* %a = S_MOV_B32 @lds;  S_ADD_I32 %a, %s  ->  S_ADD_I32 @lds, %s */
static bool fold_symbol(struct function *fn, struct instr *in) {
  return offered(fn)->value.kind == MIRGlobalAddress && !has_trait(in->opcode, IS_CALL) &&
         substitute(fn, in);
}

/* %a = S_MOV_B32 %stack.0;  S_OR_B32 %a, 4  ->  S_OR_B32 %stack.0, 4 */
static bool fold_frame_index(struct function *fn, struct instr *in) {
  if (!is_frame_index(offered(fn)->value) || !substitute(fn, in))
    return false;
  if (note_of(fn, offered(fn)->holder.reg)->had_one_use)
    return true;
  /* With several users, the address is built once unless it fits here as a literal would. */
  struct instr with_literal;
  copy_instr(&with_literal, in);
  set_operand_at(&with_literal, offered(fn)->index, imm_operand(INT32_MAX));
  return encodes(fn, &with_literal) && !literal_meets_frame_index(fn, &with_literal);
}

/* %c:vgpr = COPY %s;  V_ADD_U32 %c, %v  ->  V_ADD_U32 %s, %v */
static bool fold_copy(struct function *fn, struct instr *in) {
  return is_reg(offered(fn)->value) && substitute(fn, in);
}

/* V_MAC_F32 %a, %b, %k  ->  V_MAD_F32 %a, %b, 1.0 */
static bool mac_to_mad(struct function *fn, struct instr *in) {
  /* Only the untied form says at which type the addend is read. */
  in->opcode = three_address_form(in->opcode);
  return in->opcode != NO_OPCODE && substitute(fn, in) && pays(fn, in);
}

/* S_FMAC_F32 %a, %b, %k  ->  S_FMAAK_F32 %a, %b, K */
static bool scalar_fma_constant(struct function *fn, struct instr *in) {
  if (!is_imm(offered(fn)->value) || offered_slot(fn, in)->role != ROLE_SRC2)
    return false;
  take_offer(fn, in);
  in->opcode = S_FMAAK_F32;
  return pays(fn, in);
}

/* S_FMAC_F32 %a, %k, %c  ->  S_FMAMK_F32 %a, K, %c
 * s_fmac overwrites its addend, so where that lives on it needs a copy first. */
static bool scalar_fma_factor(struct function *fn, struct instr *in) {
  enum role role = offered_slot(fn, in)->role;
  if (role == ROLE_SRC2 || !is_literal(fn, offered(fn)->value, TYPE_F32) ||
      !is_virtual(in->src[2]) || only_user_is(fn, in->src[2].reg, in->ref))
    return false;
  take_offer(fn, in);
  if (role == ROLE_SRC0 && !commute(fn, in))
    return false;
  in->opcode = S_FMAMK_F32;
  return true;
}

/* S_SETREG_B32 %k, hwreg  ->  S_SETREG_IMM32_B32 K, hwreg */
static bool setreg_immediate(struct function *fn, struct instr *in) {
  if (!is_imm(offered(fn)->value))
    return false;
  take_offer(fn, in);
  in->opcode = in->opcode == S_SETREG_B32 ? S_SETREG_IMM32_B32 : S_SETREG_IMM32_B32_mode;
  return true;
}

/* V_MFMA_mac %a, %b, %zeros(tied)  ->  V_MFMA %a, %b, 0 */
static bool untie_mfma(struct function *fn, struct instr *in) {
  if (!is_imm(offered(fn)->value) || offered_slot(fn, in)->tied_to < 0)
    return false;
  take_offer(fn, in);
  in->opcode = related_opcode(in->opcode, TO_UNTIED_MFMA);
  return true;
}

/* V_SUB_U32_e32 %v, %k  ->  V_SUBREV_U32_e32 42, %v
 * In a short form only src0 takes anything but a VGPR. */
static bool fold_commuted(struct function *fn, struct instr *in) {
  enum role role = offered_slot(fn, in)->role;
  if ((role != ROLE_SRC0 && role != ROLE_SRC1) || !is_reg(in->src[role == ROLE_SRC0]) ||
      !substitute(fn, in) || encodes(fn, in))
    return false;
  return commute(fn, in) && pays(fn, in);
}

/* %d, %c = V_ADD_CO_U32_e64 %k, %v  ->  %d = V_ADD_CO_U32_e32 %k, %v;  %c = COPY $vcc
 * Before gfx10 only the short form has room for the literal, which the next fold then gives it. */
static bool shorten_carry_add(struct function *fn, struct instr *in) {
  if (!is_constant(offered(fn)->value) || !is_virtual(in->sdst))
    return false;
  MIROperand carry = in->sdst, other = in->src[offered_slot(fn, in)->role == ROLE_SRC0];
  struct instr folded;
  copy_instr(&folded, in);
  take_offer(fn, &folded);
  in->sdst = reg_operand(fn->vcc);
  if (encodes(fn, &folded) || !is_vgpr(fn, other) || same_register(other, offered(fn)->holder) ||
      !encode_as(fn, in, opcode_info(in->opcode)->short_form) ||
      !MIRIsPlainlyDead(in->ref, VCC, VCC_REACH) || !may_rewrite(fn, in))
    return false;

  commit(fn, in);
  if (is_unused(fn, carry.reg))
    return true;
  in->sdst.kill = true;
  insert_after(fn, in->ref, &(struct instr){.opcode = COPY, .dst = carry, .src = {in->sdst}});
  return true;
}

struct rule operand_rules[] = {
    {"scalar-fma-factor", "Fold a literal factor into s_fmac as s_fmamk, where the addend lives on",
     EXTRA, OPCODES(S_FMAC_F32), .on_request = true, .edit = scalar_fma_factor},
    {"fold-immediate", "Read a constant as an inline constant or a literal", PARITY,
     .on_request = true, .edit = fold_immediate},
    {"fold-frame-offset", "Fold a literal into an add of a frame index, where the two will merge",
     EXTRA, .on_request = true, .edit = fold_frame_offset},
    {"fold-symbol", "Read a global's address as a literal", PARITY, .on_request = true,
     .edit = fold_symbol},
    {"fold-frame-index", "Read a stack address as an operand", PARITY, .traits = IS_SALU | IS_VALU,
     .on_request = true, .edit = fold_frame_index},
    {"fold-copy", "Read the source of a copy", PARITY, .on_request = true, .edit = fold_copy},
    {"mac-to-mad", "Untie a mac or fmac so that its addend can fold", PARITY, .traits = IS_VOP3,
     .on_request = true, .edit = mac_to_mad},
    {"scalar-fma-constant", "Fold a constant addend into s_fmac, as s_fmaak", PARITY,
     OPCODES(S_FMAC_F32), .on_request = true, .edit = scalar_fma_constant},
    {"setreg-immediate", "Write a constant to a hardware register with s_setreg_imm32", PARITY,
     OPCODES(S_SETREG_B32, S_SETREG_B32_mode), .on_request = true, .edit = setreg_immediate},
    {"untie-mfma", "Untie a matrix accumulator so that a constant can fold", PARITY,
     .traits = IS_MFMA, .on_request = true, .edit = untie_mfma},
    {"fold-commuted", "Commute, and fold into the other source", PARITY, .traits = IS_COMMUTABLE,
     .on_request = true, .edit = fold_commuted},
    {"shorten-carry-add", "Move a carry to a dead VCC to make room for a literal", PARITY,
     OPCODES(V_ADD_CO_U32_e64, V_SUB_CO_U32_e64, V_SUBREV_CO_U32_e64), .on_request = true,
     .rewrite = shorten_carry_add},
    END_OF_RULES,
};
