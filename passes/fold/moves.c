/* Folding into copies, and erasing moves that do nothing.
 *
 *   %k = S_MOV_B32 42
 *   %v:vgpr = COPY %k    ->    %v = V_MOV_B32 42 */
#include "core/analysis/cfg.h"
#include "passes/fold/candidates.h"
#include "passes/fold/rules.h"

/* Whether `opcode` can write the destination without narrowing its class. */
static bool can_write(const struct function *fn, unsigned opcode, MIROperand dst) {
  int wanted = MIRGetOperandClass(fn->ref, opcode, 0);
  if (is_physical(dst))
    return MIRClassContains(fn->ref, wanted, dst.reg);
  return narrowed_class(fn, dst, wanted) == MIRGetRegisterClass(fn->ref, dst.reg);
}

static bool of_constant(struct function *fn, MIRInstrRef ref) {
  (void)ref;
  return is_constant(candidate_of(fn)->value);
}

/* %k = S_MOV_B32 42;  %v:vgpr = COPY %k  ->  %v = V_MOV_B32 42 */
static bool copy_of_constant(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  MIROperand holder = candidate_of(fn)->holder, value = candidate_of(fn)->value;
  /* The coalescer can build the constant straight in that register. */
  if (is_physical(in->dst) &&
      MIRClassContains(fn->ref, MIRGetRegisterClass(fn->ref, holder.reg), in->dst.reg))
    return false;
  if (bits_of(fn, in->dst) > bits_of(fn, holder) && !is_sgpr(fn, in->dst))
    return false;

  const uint16_t *move =
      OPCODES(S_MOV_B32, V_MOV_B32_e32, S_MOV_B64, V_MOV_B64_PSEUDO, V_MOV_B16_t16_e64,
              V_ACCVGPR_WRITE_B32_e64, AV_MOV_B32_IMM_PSEUDO, AV_MOV_B64_IMM_PSEUDO);
  while (*move != NO_OPCODE && !can_write(fn, *move, in->dst))
    move++;
  become(in, *move, *move == V_MOV_B16_t16_e64 ? low_half(value) : value, NO_OPERAND);
  return propose_folded(edit, in);
}

static bool continues_chain(struct function *fn, MIRInstrRef ref) {
  const struct candidate *candidate = candidate_of(fn);
  return is_reg(candidate->value) && (MIRGetRegister(ref, 0) & MIR_VIRTUAL_REGISTER) &&
         !candidate->holder.subreg && MIRGetNumOperands(candidate->move) == 2;
}

/* %b = COPY %a;  %c = COPY %b  ->  %c = COPY %a */
static bool copy_of_copy(struct edit *edit, struct instr *in) {
  in->src[0] = candidate_of(edit->fn)->value;
  return propose_substituted(edit, in);
}

struct rule move_rules[] = {
    {"copy-of-constant", "Turn a copy of a constant into a move of it", PARITY,
     .prefilter = of_constant, FOLDS(copy_of_constant)},
    {"copy-of-copy", "Copy from the start of a chain of copies", PARITY,
     .prefilter = continues_chain, FOLDS(copy_of_copy)},
    END_OF_RULES,
};

static bool copies_low_half(struct function *fn, MIRInstrRef ref) {
  return MIRGetSubRegisterIndex(ref, 1) == LO16 && has_feature(fn, FEATURE_true16);
}

/* %b:sreg_32 = COPY %a.lo16  ->  %b = COPY %a
 * True16 code keeps a 16-bit value in a whole SGPR, whose high half may hold anything. */
static bool whole_sgpr_copy(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  in->src[0].subreg = 0;
  return is_sgpr(fn, in->src[0]) && is_sgpr(fn, in->dst) && bits_of(fn, in->src[0]) == 32 &&
         bits_of(fn, in->dst) == 32;
}

static bool sets_m0(struct function *fn, MIRInstrRef ref) {
  (void)fn;
  return MIRGetRegister(ref, 0) == M0;
}

/* $m0 = COPY %a;  ...;  $m0 = COPY %a  ->  $m0 = COPY %a;  ... */
static bool repeated_m0(struct edit *edit, struct instr *in) {
  MIRInstrRef earlier = reaching_def(edit->fn, in->ref, in->dst);
  MIROperand held = earlier ? moved_value(earlier) : NO_OPERAND;
  if (!is_present(held) || is_physical(held) || held.undef ||
      !same_operand(held, moved_value(in->ref)))
    return false;
  keeps_value(edit, M0);
  erase(edit, in->ref);
  return true;
}

static bool result_is_unused(struct function *fn, MIRInstrRef ref) {
  unsigned result = MIRGetRegister(ref, 0);
  return (result & MIR_VIRTUAL_REGISTER) && is_unused(fn, result);
}

/* %b = COPY %a, and nothing reads %b  ->  nothing
 * Such a move would keep its source from looking singly used. */
static bool unused_move(struct edit *edit, struct instr *in) {
  MIROperand source = moved_value(in->ref);
  if (!is_constant(source) && !is_unchanging(edit->fn, source))
    return false;
  erase_unused_moves(edit, in->dst);
  return true;
}

static bool feeds_only_a_phi(struct function *fn, MIRInstrRef ref) {
  unsigned result = MIRGetRegister(ref, 0);
  MIRInstrRef user = result & MIR_VIRTUAL_REGISTER ? only_use(fn, result).instr : NULL;
  return user && MIRGetOpcode(user) == PHI;
}

/* bb.0: %k = S_MOV_B64 0
 * bb.2: PHI %k, %bb.1       ->    bb.1: %k = S_MOV_B64 0
 * machine-sink ran while %k had other uses. Later passes decide a branch on a constant mask only if
 * the move is in the branch's block. */
static bool sink_constant(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  MIRUse use = only_use(fn, in->dst.reg);
  MIRBlockRef source = (MIRBlockRef)MIRGetOperand(use.instr, use.index + 1).ref;
  MIRInstrRef end = first_terminator(source);
  if (!end || !is_imm(moved_value(in->ref)) || source == MIRGetInstrBlock(in->ref) ||
      loop_of(fn, end) != loop_of(fn, in->ref))
    return false;
  erase(edit, in->ref);
  in->dst = new_register(fn, class_of(fn, in->dst));
  MIROperand value = in->dst;
  value.subreg = MIRGetSubRegisterIndex(use.instr, use.index);
  return insert_before(edit, end, in) && set_operand(edit, use.instr, use.index, value);
}

/* The cost model takes a copy within a bank to be free. */
struct rule plain_move_rules[] = {
    {"whole-sgpr-copy", "Copy a whole SGPR in place of its low half, so that the copy can fold",
     PARITY, OPCODES(COPY), .prefilter = copies_low_half, .propose = whole_sgpr_copy,
     .prepares = true},
    {"repeated-m0", "Erase a write to M0 of the value that it holds", PARITY,
     OPCODES(COPY, S_MOV_B32), .prefilter = sets_m0, .propose = repeated_m0, .prepares = true},
    {"unused-move", "Erase a move or copy that nothing reads", PARITY, .traits = IS_MOVE,
     .prefilter = result_is_unused, .propose = unused_move, .prepares = true},
    {"sink-constant", "Move a constant that only a phi reads to the block that it comes in from",
     EXTRA, OPCODES(S_MOV_B32, S_MOV_B64), .prefilter = feeds_only_a_phi, .propose = sink_constant,
     .prepares = true},
    END_OF_RULES,
};
