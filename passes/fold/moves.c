/* Folding into instructions that only move a value, and erasing moves that do nothing. */
#include "passes/fold/fold.h"

/* Whether `opcode` can write the destination without narrowing its class. */
static bool can_write(const struct function *fn, unsigned opcode, MIROperand dst) {
  int wanted = MIRGetOperandClass(fn->ref, opcode, 0);
  if (is_physical(dst))
    return MIRClassContains(fn->ref, wanted, dst.reg);
  return !dst.subreg && narrowed_class(fn, dst, wanted) == MIRGetRegisterClass(fn->ref, dst.reg);
}

/* %k = S_MOV_B32 42;  %v:vgpr = COPY %k  ->  %v = V_MOV_B32 42 */
static bool copy_of_constant(struct function *fn, struct instr *in) {
  const struct offer *offer = offered(fn);
  if (!is_constant(offer->value))
    return false;
  /* The coalescer can build the constant straight in that register. */
  if (is_physical(in->dst) &&
      MIRClassContains(fn->ref, MIRGetRegisterClass(fn->ref, offer->holder.reg), in->dst.reg))
    return false;
  if (bits_of(fn, in->dst) > bits_of(fn, offer->holder) && !is_sgpr(fn, in->dst))
    return false;

  for (const uint16_t *move =
           OPCODES(S_MOV_B32, V_MOV_B32_e32, S_MOV_B64, V_MOV_B64_PSEUDO, V_MOV_B16_t16_e64,
                   V_ACCVGPR_WRITE_B32_e64, AV_MOV_B32_IMM_PSEUDO, AV_MOV_B64_IMM_PSEUDO);
       *move != NO_OPCODE; move++) {
    if (can_write(fn, *move, in->dst)) {
      become(in, *move, *move == V_MOV_B16_t16_e64 ? low_half(offer->value) : offer->value,
             NO_OPERAND);
      return true;
    }
  }
  return false;
}

/* %b = COPY %a;  %c = COPY %b  ->  %c = COPY %a */
static bool copy_of_copy(struct function *fn, struct instr *in) {
  const struct offer *offer = offered(fn);
  if (!is_reg(offer->value) || !is_virtual(in->dst) || in->src[0].subreg ||
      MIRGetNumOperands(offer->move) != 2)
    return false;
  take_offer(fn, in);
  return true;
}

/* %v = V_MOV_B32 42;  %s = V_READFIRSTLANE_B32 %v  ->  %s = S_MOV_B32 42
 * %v = COPY %t:sgpr;  %s = V_READLANE_B32 %v, 3    ->  %s = COPY %t */
static bool readlane_of_uniform(struct function *fn, struct instr *in) {
  const struct offer *offer = offered(fn);
  if (slot_at(in->opcode, offer->index)->role != ROLE_SRC0 ||
      (is_reg(offer->value) && !is_sgpr(fn, offer->value)) || !is_near(fn, offer->move, in->ref))
    return false;
  become(in, is_reg(offer->value) ? COPY : S_MOV_B32, offer->value, NO_OPERAND);
  return true;
}

struct rule move_rules[] = {
    {"copy-of-constant", "Turn a copy of a constant into a move of it", PARITY, OPCODES(COPY),
     .on_request = true, .edit = copy_of_constant},
    {"copy-of-copy", "Copy from the start of a chain of copies", PARITY, OPCODES(COPY),
     .on_request = true, .edit = copy_of_copy},
    {"readlane-of-uniform", "Read a constant or an SGPR directly, not from a lane that copies it",
     PARITY, OPCODES(V_READFIRSTLANE_B32, V_READLANE_B32), .on_request = true,
     .edit = readlane_of_uniform},
    END_OF_RULES,
};

/* %b:sreg_32 = COPY %a.lo16  ->  %b = COPY %a
 * True16 code keeps a 16-bit value in a whole SGPR, whose high half may hold anything. */
static bool whole_sgpr_copy(struct function *fn, struct instr *in) {
  if (in->src[0].subreg != LO16 || !is_sgpr(fn, in->src[0]) || !is_sgpr(fn, in->dst))
    return false;
  in->src[0].subreg = 0;
  return bits_of(fn, in->src[0]) == 32 && bits_of(fn, in->dst) == 32;
}

static bool has_true16(const struct function *fn) {
  return has_feature(fn, FEATURE_true16);
}

static bool m0_is_known(const struct function *fn, MIRInstrRef ref) {
  (void)ref;
  return is_present(fold_of(fn)->m0);
}

/* $m0 = COPY %a;  ...;  $m0 = COPY %a  ->  $m0 = COPY %a;  ... */
static bool repeated_m0(struct function *fn, struct instr *in) {
  if (in->dst.reg != M0 || !same_operand(fold_of(fn)->m0, moved_value(in->ref)) ||
      !may_rewrite(fn, in))
    return false;
  MIRClearKillFlags(fn->ref, M0);
  erase(fn, in->ref);
  return true;
}

static bool result_is_unused(const struct function *fn, MIRInstrRef ref) {
  MIROperand result = MIRGetOperand(ref, 0);
  return is_virtual(result) && is_unused(fn, result.reg);
}

/* A move that nothing reads would keep its source from looking singly used. */
static bool unused_move(struct function *fn, struct instr *in) {
  MIROperand source = moved_value(in->ref);
  if (!(is_constant(source) || is_unchanging(fn, source)) || !may_rewrite(fn, in))
    return false;
  fold_of(fn)->bypassed = erase_unused_moves(fn, in->dst);
  return true;
}

struct rule plain_move_rules[] = {
    {"whole-sgpr-copy", "Copy a whole SGPR in place of its low half, so that the copy can fold",
     PARITY, OPCODES(COPY), .wanted = has_true16, .edit = whole_sgpr_copy},
    {"repeated-m0", "Erase a write to M0 of the value that it holds", PARITY,
     OPCODES(COPY, S_MOV_B32), .suspects = m0_is_known, .rewrite = repeated_m0},
    {"unused-move", "Erase a move or copy that nothing reads", PARITY, .traits = IS_MOVE,
     .suspects = result_is_unused, .rewrite = unused_move},
    END_OF_RULES,
};
