/* VOP3 to VOP1, VOP2 and VOPC. These short forms have no modifiers, take only a VGPR in src1, and
 * read and write lane masks only in VCC. */
#include "passes/shrink/shrink.h"

static unsigned short_opcode(const struct instr *in) {
  return opcode_info(in->opcode)->short_form;
}

bool shorten(const struct function *fn, struct instr *in) {
  return has_trait(in->opcode, HAS_SHORT_FORM) && !has_modifiers(in) &&
         encode_as(fn, in, short_opcode(in));
}

struct wish wish_of(const struct function *fn, MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref), short_form = opcode_info(opcode)->short_form;
  if (short_form == NO_OPCODE || !has_trait(short_form, VCC_IS_SDST | VCC_IS_SRC2))
    return (struct wish){0};
  struct instr in;
  read_instr(fn, ref, &in);
  struct wish wish = {0};
  if (has_trait(short_form, VCC_IS_SDST)) {
    wish.out = in.sdst.reg;
    in.sdst.reg = fn->vcc;
  }
  if (has_trait(short_form, VCC_IS_SRC2)) {
    if (!is_reg(in.src[2]))
      return (struct wish){0};
    wish.in = in.src[2].reg;
    in.src[2].reg = fn->vcc;
  }
  return shorten(fn, &in) ? wish : (struct wish){0};
}

/* Whether only the allocator's choices can keep `in`, as it stands, from its short form. */
static bool has_short_shape(const struct function *fn, const struct instr *in) {
  return short_opcode(in) != NO_OPCODE && !has_modifiers(in) && has_opcode(fn, short_opcode(in)) &&
         (!is_present(in->src[1]) || is_vgpr(fn, in->src[1]));
}

/* Before allocation, the short form is worth its narrower register classes only where it takes a
 * literal that VOP3 does not. */
static bool short_forms_pay(const struct function *fn) {
  return is_allocated(fn) || !has_feature(fn, FEATURE_vop3_literal) ||
         has_feature(fn, FEATURE_64_bit_literals);
}

/* A compare of integers whose only result is EXEC. */
static bool is_integer_cmpx(const struct instr *in) {
  return has_trait(in->opcode, IS_VOPC) && !has_trait(in->opcode, VCC_IS_SDST) &&
         index_of_role(related_opcode(in->opcode, TO_LONG_FORM), ROLE_MODS0) < 0;
}

/* v_add_f32_e64 v0, v1, s4                 ->  v_add_f32_e32 v0, s4, v1
 * v_cmp_lt_i32_e64 vcc, v0, v1             ->  v_cmp_lt_i32_e32 vcc, v0, v1
 * v_subb_u32_e64 v0, vcc, v1, 0, vcc       ->  v_subbrev_u32_e32 v0, vcc, 0, v1, vcc */
static bool short_form(struct function *fn, struct instr *in) {
  /* A short true16 form would leave the allocator only half of the VGPRs. */
  if ((!is_allocated(fn) && has_trait(in->opcode, IS_TRUE16)) || !shorten(fn, in))
    return false;
  if (is_integer_cmpx(in) && is_reg(in->src[0]))
    return false; /* left to short-cmpx */
  if (!may_rewrite(fn, in))
    return false;
  commit(fn, in);
  if (!is_allocated(fn))
    fold_into_short_form(fn, in);
  return true;
}

/* v_cmpx_lt_i32_e64 v0, v1  ->  v_cmpx_lt_i32_e32 v0, v1 */
static bool short_cmpx(struct function *fn, struct instr *cmpx) {
  return !is_present(cmpx->dst) && !is_present(cmpx->sdst) && shorten(fn, cmpx) &&
         is_integer_cmpx(cmpx);
}

/* %1 = v_cmp_lt_i32_e64 %v, %s  ->  %1 = v_cmp_gt_i32_e64 %s, %v */
static bool commute_for_short_form(struct function *fn, struct instr *in) {
  return is_present(in->src[1]) && !is_vgpr(fn, in->src[1]) && commute(fn, in) &&
         has_short_shape(fn, in);
}

/* %mask = v_cmp_lt_i32_e64 %0, %1: asks for VCC for %mask.
 * It is only a wish, since several masks may be live at once. */
static bool hint_masks(struct function *fn, struct instr *in) {
  if (!has_trait(short_opcode(in), VCC_IS_SDST | VCC_IS_SRC2) || !has_short_shape(fn, in))
    return false;
  return hint_vcc(fn, in, has_trait(short_opcode(in), VCC_IS_SDST) ? in->sdst : NO_OPERAND,
                  has_trait(short_opcode(in), VCC_IS_SRC2) ? in->src[2] : NO_OPERAND);
}

/* %0, %unused = v_add_co_u32_e64 %1, %2  ->  %0, null = v_add_co_u32_e64 %1, %2 */
static bool null_carry_out(struct function *fn, struct instr *in) {
  if (!has_trait(in->opcode, IS_VOP3) || !is_virtual(in->sdst) || in->sdst.subreg ||
      !is_unused(fn, in->sdst.reg))
    return false;
  unsigned unused = in->sdst.reg;
  in->sdst.reg = null_mask(fn);
  if (!encodes(fn, in) || !may_rewrite(fn, in))
    return false;
  commit(fn, in);
  move_debug_values(fn, unused, NO_OPERAND);
  return true;
}

/* From gfx1030 on, a result can be thrown away, and then needs no SGPR. */
static bool null_saves_registers(const struct function *fn) {
  return !is_allocated(fn) && has_feature(fn, FEATURE_gfx10_3_insts);
}

struct rule shrink_vector_rules[] = {
    {"null-carry-out", "An unused carry-out goes to the null register", PARITY,
     .traits = NAMES_SDST, .wanted = null_saves_registers, .rewrite = null_carry_out},
    {"short-form", "VOP3 becomes VOP1, VOP2 or VOPC, commuted if that makes it fit", PARITY,
     .traits = HAS_SHORT_FORM, .wanted = short_forms_pay, .rewrite = short_form},
    {"commute-for-short-form", "Before allocation, a VGPR moves to src1, where VOP2 needs it",
     PARITY, .traits = HAS_SHORT_FORM, .wanted = is_unallocated, .edit = commute_for_short_form},
    {"hint-vcc", "A mask or carry asks for VCC if that would allow a short form", PARITY,
     .traits = HAS_SHORT_FORM, .wanted = is_unallocated, .rewrite = hint_masks},
    {"short-cmpx", "An integer v_cmpx of registers takes its short form", EXTRA,
     .traits = HAS_SHORT_FORM, .wanted = is_allocated, .edit = short_cmpx},
    END_OF_RULES,
};
