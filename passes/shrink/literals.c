/* Literals into short forms. Before gfx10 VOP3 takes no literal, so a constant that waited in a
 * register can be folded only once its user has shrunk. */
#include "core/rewrite/shared-literal.h"
#include "passes/shrink/shrink.h"

enum { LITERAL_INTO_SHORT_FORM };

/* Puts `constant` in the place of source `n`. A short form takes a constant only in src0. */
static bool put_constant(const struct function *fn, struct instr *in, unsigned n,
                         MIROperand constant) {
  if (n == 1 && !commute(fn, in))
    return false;
  in->src[0] = constant;
  return encodes(fn, in);
}

/* %0 = s_mov_b32 1000                ->
 * %1 = v_add_u32_e32 %0, %2              %1 = v_add_u32_e32 1000, %2 */
void fold_into_short_form(struct function *fn, struct instr *in) {
  for (unsigned n = 0; n < 2; n++) {
    MIROperand source = in->src[n];
    if (!is_virtual(source))
      continue;
    MIROperand constant = constant_in(fn, source);
    struct instr folded = *in;
    if (!is_present(constant) || !put_constant(fn, &folded, n, constant) ||
        keeps_shared_literal(fn, in, source))
      continue;
    if (rule_fires(fn, &shrink_literal_rules[LITERAL_INTO_SHORT_FORM], in->ref)) {
      commit(fn, &folded);
      erase_unused_moves(fn, source);
    }
    return;
  }
}

/* How far from a move its only user is looked for. */
enum { USER_WINDOW = 48 };

/* The first instruction after `mov` that reads its result, if that is still whole there. */
static MIRInstrRef first_user(const struct instr *mov) {
  MIRInstrRef ref = MIRGetNextInstr(mov->ref);
  for (unsigned steps = 0; ref && steps < USER_WINDOW; ref = MIRGetNextInstr(ref), steps++) {
    if (reads(ref, mov->dst))
      return ref;
    if (writes(ref, mov->dst))
      return NULL;
  }
  return NULL;
}

/* Which of the first two sources is `holder`, if no other operand reads it; else -1. */
static int sole_source(const struct instr *user, MIROperand holder) {
  unsigned count = 0;
  for (unsigned index = MIRGetNumOperands(user->ref); index-- > 0;) {
    MIROperand op = MIRGetOperand(user->ref, index);
    count += !op.def && operands_overlap(op, holder);
  }
  for (int n = 0; n < 2 && count == 1; n++)
    if (same_register(user->src[n], holder))
      return n;
  return -1;
}

static bool reads_32_bits(const struct instr *in) {
  enum value_type type = source_type(in->opcode, 0);
  return type == TYPE_I32 || type == TYPE_F32;
}

/* s_mov_b32 s4, 0x447a0000
 * v_cmp_gt_f32_e64 vcc, s4, v0   ->   v_cmp_gt_f32_e32 vcc, 0x447a0000, v0
 * A compare shrinks only once it has been given VCC. */
static bool literal_into_only_user(struct function *fn, struct instr *mov) {
  if (!is_literal(fn, mov->src[0], TYPE_I32) || has_extra_operands(mov->ref) ||
      MIRIsReserved(fn->ref, mov->dst.reg))
    return false;
  MIRInstrRef ref = first_user(mov);
  if (!ref || MIRIsBundled(ref) || !has_trait(MIRGetOpcode(ref), IS_VOP2 | IS_VOPC | IS_VOP3))
    return false;
  struct instr user;
  read_instr(fn, ref, &user);
  if (has_trait(user.opcode, IS_VOP3) && !shorten(fn, &user))
    return false;
  int n = sole_source(&user, mov->dst);
  if (n < 0 || !put_constant(fn, &user, n, mov->src[0]) || !reads_32_bits(&user) ||
      !is_dead_after(fn, ref, mov->dst.reg) || !may_rewrite(fn, mov))
    return false;
  move_physical_debug_values(mov->ref, ref, mov->dst.reg, mov->src[0]);
  commit(fn, &user);
  erase(fn, mov->ref);
  return true;
}

static bool has_waiting_literals(const struct function *fn) {
  return is_allocated(fn) && !has_feature(fn, FEATURE_vop3_literal);
}

struct rule shrink_literal_rules[] = {
    [LITERAL_INTO_SHORT_FORM] = {"literal-into-short-form",
                                 "A constant folds into an instruction that has just shrunk",
                                 PARITY},
    {"literal-into-only-user", "After allocation, an SGPR's literal folds into its one short user",
     EXTRA, OPCODES(S_MOV_B32), .wanted = has_waiting_literals, .rewrite = literal_into_only_user},
    END_OF_RULES,
};
