/* Literals into short forms. Before gfx10 VOP3 takes no literal, so a constant that waited in a
 * register can be folded only once its user has shrunk.
 *
 *   %0 = s_mov_b32 1000             ->
 *   %1 = v_add_u32_e32 %0, %2           %1 = v_add_u32_e32 1000, %2 */
#include "passes/shrink/shrink.h"

/* Puts `constant` in the place of source `n`. A short form takes a constant only in src0. */
static bool put_constant(const struct function *fn, struct instr *in, unsigned n,
                         MIROperand constant) {
  if (n == 1 && !commute(fn, in))
    return false;
  in->src[0] = constant;
  return encodes(fn, in);
}

/* Any other short form has been offered its constants by gcn-fold-operands. */
static bool has_just_shrunk(struct function *fn, MIRInstrRef ref) {
  return fn->state == ref;
}

static bool literal_into_short_form(struct edit *edit, struct instr *in) {
  edit->fn->state = NULL;
  for (unsigned n = 0; n < 2; n++) {
    MIROperand constant = is_virtual(in->src[n]) ? constant_in(edit->fn, in->src[n]) : NO_OPERAND;
    if (shortcut(!is_present(constant)))
      continue;
    struct instr folded;
    copy_instr(&folded, in);
    if (put_constant(edit->fn, &folded, n, constant) && replace(edit, &folded)) {
      erase_unused_moves(edit, in->src[n]);
      return true;
    }
  }
  return false;
}

/* s_mov_b32 s4, 0x447a0000
 * v_cmp_gt_f32_e64 vcc, s4, v0   ->   v_cmp_gt_f32_e32 vcc, 0x447a0000, v0
 * A compare shrinks only once it has been given VCC. */
static bool literal_into_only_user(struct edit *edit, struct instr *mov) {
  struct function *fn = edit->fn;
  MIRInstrRef ref;
  if (!is_literal(fn, mov->src[0], TYPE_I32) || has_extra_operands(mov->ref) ||
      find_readers(fn, mov->ref, mov->dst, &ref, 1) != 1 ||
      !has_trait(MIRGetOpcode(ref), IS_VOP2 | IS_VOPC | HAS_SHORT_FORM))
    return false;
  struct instr user;
  read_instr(fn, ref, &user);
  shorten(fn, &user); /* what stays VOP3 takes no literal */
  unsigned n = !same_register(user.src[0], mov->dst);
  if (!same_register(user.src[n], mov->dst) || !put_constant(fn, &user, n, mov->src[0]))
    return false;
  erase(edit, mov->ref);
  enum value_type type = source_type(user.opcode, 0);
  return (type == TYPE_I32 || type == TYPE_F32) && replace(edit, &user);
}

static bool has_waiting_literals(const struct function *fn) {
  return is_allocated(fn) && !has_feature(fn, FEATURE_vop3_literal);
}

struct rule shrink_literal_rules[] = {
    {"literal-into-short-form", "A constant folds into an instruction that has just shrunk", PARITY,
     .traits = IS_VOP1 | IS_VOP2 | IS_VOPC, .wanted = is_unallocated, .prefilter = has_just_shrunk,
     .propose = literal_into_short_form, .prepares = true},
    {"literal-into-only-user", "After allocation, an SGPR's literal folds into its one short user",
     EXTRA, OPCODES(S_MOV_B32), .wanted = has_waiting_literals, .prefilter = may_have_literal,
     .propose = literal_into_only_user},
    END_OF_RULES,
};
