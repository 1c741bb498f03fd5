/* VOP3 to VOP1, VOP2 and VOPC.
 *
 *   v_add_f32_e64 v0, v1, s4             ->  v_add_f32_e32 v0, s4, v1
 *   v_cmp_lt_i32_e64 vcc, v0, v1         ->  v_cmp_lt_i32_e32 vcc, v0, v1
 *   v_subb_u32_e64 v0, vcc, v1, 0, vcc   ->  v_subbrev_u32_e32 v0, vcc, 0, v1, vcc
 *
 * These short forms have no modifiers, take only a VGPR in src1, and read and write lane masks only
 * in VCC. */
#include "passes/shrink/shrink.h"

static unsigned short_opcode(unsigned opcode) {
  return opcode_info(opcode)->short_form;
}

bool shorten(const struct function *fn, struct instr *in) {
  return has_trait(in->opcode, HAS_SHORT_FORM) && encode_as(fn, in, short_opcode(in->opcode));
}

/* ---- What a glance shows ---- */

/* The register in an operand with this role, or 0. */
static unsigned register_with_role(MIRInstrRef ref, unsigned opcode, enum role role) {
  int index = index_of_role(opcode, role);
  return index < 0 ? 0 : MIRGetRegister(ref, index);
}

static bool has_vgpr_in(const struct function *fn, MIRInstrRef ref, unsigned opcode,
                        enum role role) {
  return is_vgpr(fn, reg_operand(register_with_role(ref, opcode, role)));
}

static bool suits_short_form(const struct function *fn, MIRInstrRef ref, unsigned opcode) {
  unsigned roles = layout_of(opcode)->roles >> ROLE_MODS0 << ROLE_MODS0 & ((1u << ROLE_OTHER) - 1);
  for (; roles; roles &= roles - 1)
    if (MIRGlanceAtOperand(ref, index_of_role(opcode, __builtin_ctz(roles))).value)
      return false;
  return has_opcode(fn, short_opcode(opcode));
}

static bool commutes_vgpr(const struct function *fn, MIRInstrRef ref, unsigned opcode) {
  return opcode_info(opcode)->commuted != NO_OPCODE && has_vgpr_in(fn, ref, opcode, ROLE_SRC0);
}

struct masks masks_of(const struct function *fn, MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref), short_form = short_opcode(opcode);
  if (short_form == NO_OPCODE || !has_trait(short_form, VCC_IS_SDST | VCC_IS_SRC2) ||
      !suits_short_form(fn, ref, opcode) ||
      (!has_vgpr_in(fn, ref, opcode, ROLE_SRC1) && !commutes_vgpr(fn, ref, opcode)))
    return (struct masks){0, 0};
  struct masks masks = {register_with_role(ref, opcode, ROLE_SDST),
                        register_with_role(ref, opcode, ROLE_SRC2)};
  return masks.in || !has_trait(short_form, VCC_IS_SRC2) ? masks : (struct masks){0, 0};
}

static bool may_shorten(struct function *fn, MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref), short_form = short_opcode(opcode);
  /* A short true16 form would leave the allocator only half of the VGPRs. */
  if ((has_trait(short_form, VCC_IS_SDST) &&
       register_with_role(ref, opcode, ROLE_SDST) != fn->vcc) ||
      (has_trait(short_form, VCC_IS_SRC2) &&
       register_with_role(ref, opcode, ROLE_SRC2) != fn->vcc) ||
      (!is_allocated(fn) && has_trait(opcode, IS_TRUE16)))
    return false;
  return suits_short_form(fn, ref, opcode);
}

/* ---- Taking the short form ---- */

/* Before allocation, the short form is worth its narrower register classes only where it takes a
 * literal that VOP3 does not. */
static bool short_forms_pay(const struct function *fn) {
  return is_allocated(fn) || !has_feature(fn, FEATURE_vop3_literal) ||
         has_feature(fn, FEATURE_64_bit_literals);
}

/* A compare of integers whose only result is EXEC. */
static bool is_integer_cmpx(unsigned long_form) {
  return has_trait(short_opcode(long_form), IS_VOPC) &&
         !has_trait(short_opcode(long_form), VCC_IS_SDST) &&
         index_of_role(long_form, ROLE_MODS0) < 0;
}

static bool take_short_form(const struct function *fn, struct instr *in) {
  in->opcode = short_opcode(in->opcode);
  return !is_present(in->src[1]) || is_vgpr(fn, in->src[1]) ||
         (is_vgpr(fn, in->src[0]) && commute(fn, in));
}

static bool short_form(struct edit *edit, struct instr *in) {
  bool is_cmpx = is_integer_cmpx(in->opcode);
  edit->fn->state = in->ref; /* see literals.c */
  return take_short_form(edit->fn, in) && !(is_cmpx && is_reg(in->src[0]));
}

static bool compares_integers_to_exec(struct function *fn, MIRInstrRef ref) {
  (void)fn;
  return is_integer_cmpx(MIRGetOpcode(ref));
}

/* v_cmpx_lt_i32_e64 v0, v1  ->  v_cmpx_lt_i32_e32 v0, v1 */
static bool short_cmpx(struct edit *edit, struct instr *cmpx) {
  return take_short_form(edit->fn, cmpx);
}

/* ---- Preparing for it, before allocation ---- */

/* Only the hint for VCC needs this now. Any other instruction is commuted as it shrinks. */
static bool has_vgpr_first(struct function *fn, MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref);
  return has_trait(short_opcode(opcode), VCC_IS_SDST | VCC_IS_SRC2) &&
         !has_vgpr_in(fn, ref, opcode, ROLE_SRC1) && commutes_vgpr(fn, ref, opcode) &&
         suits_short_form(fn, ref, opcode);
}

/* %1 = v_cmp_lt_i32_e64 %v, %s  ->  %1 = v_cmp_gt_i32_e64 %s, %v */
static bool commute_for_short_form(struct edit *edit, struct instr *in) {
  return commute(edit->fn, in);
}

/* A register holds one hint, so the last that is asked for stands. */
static bool lacks_hint(const struct function *fn, unsigned reg, unsigned hint) {
  return (reg & MIR_VIRTUAL_REGISTER) && MIRGetHint(fn->ref, reg) != hint;
}

static bool hint(struct edit *edit, MIROperand op, unsigned reg) {
  bool is_new = is_reg(op) && lacks_hint(edit->fn, op.reg, reg);
  if (is_new)
    set_hint(edit, op.reg, reg);
  return is_new;
}

/* A hint works only once its target has a register, and either may be allocated first. */
bool hint_same_register(struct edit *edit, const struct instr *in, MIROperand src) {
  return is_virtual(in->dst) && is_reg(src) &&
         hint(edit, in->dst, src.reg) + hint(edit, src, in->dst.reg);
}

static bool has_unhinted_mask(struct function *fn, MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref);
  return has_trait(short_opcode(opcode), VCC_IS_SDST | VCC_IS_SRC2) &&
         shortcut(lacks_hint(fn, register_with_role(ref, opcode, ROLE_SDST), fn->vcc) ||
                  lacks_hint(fn, register_with_role(ref, opcode, ROLE_SRC2), fn->vcc)) &&
         suits_short_form(fn, ref, opcode) && has_vgpr_in(fn, ref, opcode, ROLE_SRC1);
}

/* %mask = v_cmp_lt_i32_e64 %0, %1: asks for VCC for %mask.
 * It is only a hint, since several masks may be live at once. */
static bool hint_vcc(struct edit *edit, struct instr *in) {
  return hint(edit, in->sdst, edit->fn->vcc) + hint(edit, in->src[2], edit->fn->vcc);
}

/* From gfx1030 on, a result can be thrown away, and then needs no SGPR. */
static bool null_saves_registers(const struct function *fn) {
  return shortcut(!is_allocated(fn)) && has_feature(fn, FEATURE_gfx10_3_insts);
}

static bool has_unused_mask(struct function *fn, MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref);
  unsigned mask = has_trait(opcode, IS_VOP3) ? register_with_role(ref, opcode, ROLE_SDST) : 0;
  return (mask & MIR_VIRTUAL_REGISTER) && is_unused(fn, mask);
}

/* %0, %unused = v_add_co_u32_e64 %1, %2  ->  %0, null = v_add_co_u32_e64 %1, %2 */
static bool null_carry_out(struct edit *edit, struct instr *in) {
  in->sdst.reg = null_mask(edit->fn);
  return !in->sdst.subreg;
}

/* Before allocation the cost takes every instruction for short already, so all of these prepare. */
struct rule shrink_vector_rules[] = {
    {"null-carry-out", "An unused carry-out goes to the null register", PARITY,
     .traits = NAMES_SDST, .wanted = null_saves_registers, .prefilter = has_unused_mask,
     .propose = null_carry_out, .prepares = true},
    {"short-form", "VOP3 becomes VOP1, VOP2 or VOPC, commuted if that makes it fit", PARITY,
     .traits = HAS_SHORT_FORM, .wanted = short_forms_pay, .prefilter = may_shorten,
     .propose = short_form, .prepares = true},
    {"commute-for-short-form", "Before allocation, a VGPR moves to src1, where VOP2 needs it",
     PARITY, .traits = HAS_SHORT_FORM, .wanted = is_unallocated, .prefilter = has_vgpr_first,
     .propose = commute_for_short_form, .prepares = true},
    {"hint-vcc", "A mask or carry asks for VCC if that would allow a short form", PARITY,
     .traits = HAS_SHORT_FORM, .wanted = is_unallocated, .prefilter = has_unhinted_mask,
     .propose = hint_vcc, .prepares = true},
    {"short-cmpx", "An integer v_cmpx of registers takes its short form", EXTRA,
     .traits = HAS_SHORT_FORM, .wanted = is_allocated, .prefilter = compares_integers_to_exec,
     .propose = short_cmpx},
    END_OF_RULES,
};
