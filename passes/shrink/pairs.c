/* Two 32-bit moves into the halves of an aligned register pair, as one 64-bit move. */
#include "passes/shrink/shrink.h"

/* How many instructions may lie between the two moves. */
enum { PAIR_WINDOW = 8 };

/* The aligned pair whose low half is `low`, or NO_OPERAND. */
static MIROperand pair_at(const struct function *fn, MIROperand low) {
  int pairs = is_vgpr(fn, low) ? RC_VReg_64_Align2 : RC_SGPR_64;
  unsigned pair = is_physical(low) ? MIRGetSuperRegister(fn->ref, low.reg, SUB0, pairs) : 0;
  return pair ? reg_operand(pair) : NO_OPERAND;
}

/* The 64-bit operand with these halves, or NO_OPERAND. */
static MIROperand join(const struct function *fn, MIROperand low, MIROperand high) {
  if (is_imm(low) && is_imm(high))
    return imm_operand((int64_t)((uint64_t)high.imm << 32 | (uint32_t)low.imm));
  MIROperand pair = pair_at(fn, low);
  if (!is_present(pair) || low.undef || high.undef ||
      !same_register(part_of(fn, pair, 32, 32), high))
    return NO_OPERAND;
  return pair;
}

/* A move that is part of a longer copy also names the whole tuples, which keeps them live. */
static bool is_plain_move(const struct instr *in) {
  return is_present(moved_value(in->ref)) && !MIRIsBundled(in->ref);
}

/* Whether `first` means the same below `ref`. */
static bool can_sink_past(const struct function *fn, const struct instr *first, MIRInstrRef ref) {
  if (has_trait(MIRGetOpcode(ref), HAS_SIDE_EFFECTS | IS_CALL) || reads(ref, first->dst) ||
      writes(ref, first->dst) || writes(ref, reg_operand(fn->exec)))
    return false;
  /* Another read of the source may be marked as its last. */
  return !is_reg(first->src[0]) || (!writes(ref, first->src[0]) && !reads(ref, first->src[0]));
}

/* One 4-byte instruction that gives `value`. */
static bool become_wide_move(const struct function *fn, struct instr *mov, MIROperand value) {
  bool is_scalar = mov->opcode == S_MOV_B32;
  unsigned offset, width;
  if (!is_literal(fn, value, TYPE_I64))
    become(mov, is_scalar ? S_MOV_B64 : V_MOV_B64_e32, value, NO_OPERAND);
  else if (is_scalar && is_one_run(value.imm, &offset, &width))
    become(mov, S_BFM_B64, imm32(width), imm32(offset));
  else
    return false;
  return encodes(fn, mov);
}

static bool merge(struct function *fn, const struct instr *first, const struct instr *second) {
  bool first_is_low = is_present(pair_at(fn, first->dst));
  const struct instr *low = first_is_low ? first : second, *high = first_is_low ? second : first;
  struct instr wide = {.ref = second->ref, .opcode = first->opcode};
  wide.dst = join(fn, low->dst, high->dst);
  MIROperand value = join(fn, low->src[0], high->src[0]);
  if (!is_present(wide.dst) || MIRIsReserved(fn->ref, wide.dst.reg) || !is_present(value) ||
      operands_overlap(wide.dst, value) || !become_wide_move(fn, &wide, value) ||
      !may_rewrite(fn, first))
    return false;
  commit(fn, &wide);
  erase(fn, first->ref);
  return true;
}

/* s_mov_b32 s4, 0;  s_mov_b32 s5, 0           ->  s_mov_b64 s[4:5], 0
 * s_mov_b32 s4, 0;  s_mov_b32 s5, 0x7ff00000  ->  s_bfm_b64 s[4:5], 11, 52
 * v_mov_b32 v0, v2;  v_mov_b32 v1, v3         ->  v_mov_b64 v[0:1], v[2:3] */
static bool paired_moves(struct function *fn, struct instr *first) {
  bool is_vector = first->opcode == V_MOV_B32_e32;
  if (!is_allocated(fn) || (is_vector && (!has_opcode(fn, V_MOV_B64_e32) || may_dual_issue(fn))) ||
      !is_plain_move(first))
    return false;
  MIRInstrRef ref = MIRGetNextInstr(first->ref);
  for (unsigned steps = 0; ref && steps <= PAIR_WINDOW; ref = MIRGetNextInstr(ref), steps++) {
    if (MIRGetOpcode(ref) == first->opcode) {
      struct instr second;
      read_instr(fn, ref, &second);
      if (is_plain_move(&second) && merge(fn, first, &second))
        return true;
    }
    if (!can_sink_past(fn, first, ref))
      return false;
  }
  return false;
}

struct rule shrink_pair_rules[] = {
    {"paired-moves", "Two moves into an aligned register pair become one", EXTRA,
     OPCODES(S_MOV_B32, V_MOV_B32_e32), .rewrite = paired_moves},
    END_OF_RULES,
};
