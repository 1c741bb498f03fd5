/* Three moves that exchange two VGPRs, as v_swap. */
#include "passes/shrink/shrink.h"

/* How many instructions after the first move may hold the other two. */
enum { SWAP_WINDOW = 16 };

#define MOVES OPCODES(COPY, V_MOV_B32_e32, V_MOV_B16_t16_e32)

struct move {
  MIRInstrRef ref;
  MIROperand to, from;
};

static bool read_move(MIRInstrRef ref, struct move *move) {
  if (!ref || !opcode_in(MIRGetOpcode(ref), MOVES))
    return false;
  *move = (struct move){ref, MIRGetOperand(ref, 0), MIRGetOperand(ref, 1)};
  return is_reg(move->from);
}

/* The next instruction after `from` that touches `a` or `b`, within `*budget` instructions. */
static MIRInstrRef next_touch(MIRInstrRef from, MIROperand a, MIROperand b, unsigned *budget) {
  for (MIRInstrRef ref = MIRGetNextInstr(from); ref && *budget; ref = MIRGetNextInstr(ref)) {
    --*budget;
    if (reads_or_writes(ref, a) || (is_reg(b) && reads_or_writes(ref, b)))
      return ref;
  }
  return NULL;
}

/* Whether an operand beyond a move's two is a result, or names a part of `op`. */
static bool has_hidden_effect(MIRInstrRef move, MIROperand op) {
  for (unsigned index = 2; index < MIRGetNumOperands(move); index++) {
    MIROperand extra = MIRGetOperand(move, index);
    if (!is_reg(extra) || extra.def || (is_reg(op) && operands_overlap(extra, op)))
      return true;
  }
  return false;
}

/* Finds `x = y` and `y = t` after `t = x`, with nothing else touching x or y in between. All three
 * must move the same lanes, and t must still be x's old value at the end. */
static bool match_exchange(const struct function *fn, const struct move *save, struct move *middle,
                           struct move *restore) {
  MIROperand t = save->to, x = save->from;
  unsigned budget = SWAP_WINDOW;
  if (!read_move(next_touch(save->ref, x, NO_OPERAND, &budget), middle) ||
      !same_register(middle->to, x) || has_hidden_effect(middle->ref, x))
    return false;
  MIROperand y = middle->from;
  if (!read_move(next_touch(middle->ref, x, y, &budget), restore) ||
      !same_register(restore->to, y) || !same_register(restore->from, t) ||
      has_hidden_effect(restore->ref, NO_OPERAND))
    return false;
  if (operands_overlap(x, y) || operands_overlap(t, x) || operands_overlap(t, y))
    return false;
  for (MIRInstrRef ref = MIRGetNextInstr(save->ref); ref != restore->ref;
       ref = MIRGetNextInstr(ref))
    if (writes(ref, t) || writes(ref, reg_operand(fn->exec)) ||
        (ref != middle->ref && reads_or_writes(ref, y)))
      return false;
  return true;
}

/* One dword of a register, or all of a 16-bit one. */
static MIROperand piece(const struct function *fn, MIROperand op, unsigned offset) {
  MIROperand part = bits_of(fn, op) <= 32 ? op : part_of(fn, op, offset, 32);
  return (MIROperand){.kind = part.kind, .reg = part.reg, .subreg = part.subreg};
}

static struct instr swap_at(const struct function *fn, MIROperand x, MIROperand y,
                            unsigned offset) {
  struct instr swap = {.opcode = bits_of(fn, x) == 16 ? V_SWAP_B16 : V_SWAP_B32};
  swap.dst = swap.src[1] = piece(fn, x, offset);
  swap.sdst = swap.src[0] = piece(fn, y, offset);
  swap.src[0].undef = y.undef;
  swap.src[1].undef = x.undef;
  return swap;
}

/* x lives on into the swap. */
static void clear_kills(MIRInstrRef ref, MIROperand x) {
  for (unsigned index = 0; index < MIRGetNumOperands(ref); index++) {
    MIROperand op = MIRGetOperand(ref, index);
    if (is_reg(op) && op.kill && (op.reg == x.reg || operands_overlap(op, x))) {
      op.kill = false;
      MIRSetOperand(ref, index, op);
    }
  }
}

/* v_mov_b32 v2, v0        v_mov_b32 v2, v0
 * v_mov_b32 v0, v1   ->   v_swap_b32 v0, v1
 * v_mov_b32 v1, v2 */
static bool swap(struct function *fn, struct instr *in) {
  struct move save, middle, restore;
  if (!read_move(in->ref, &save) || !is_vgpr(fn, save.from) ||
      !match_exchange(fn, &save, &middle, &restore))
    return false;
  MIROperand x = save.from, y = middle.from;
  unsigned bits = bits_of(fn, x);
  struct instr first = swap_at(fn, x, y, 0);
  /* v_swap_b16 reaches only half of the VGPRs, which the allocator cannot be asked for. */
  if (!is_vgpr(fn, y) || bits != bits_of(fn, y) || (bits == 16 && !is_allocated(fn)) ||
      !encodes(fn, &first) || !may_rewrite(fn, in))
    return false;

  for (unsigned offset = 0; offset < bits; offset += 32) {
    struct instr part = swap_at(fn, x, y, offset);
    insert_before(fn, middle.ref, &part);
  }
  erase(fn, middle.ref);
  erase(fn, restore.ref);
  clear_kills(save.ref, x);
  if (is_virtual(save.to) && is_unused(fn, save.to.reg) &&
      !has_hidden_effect(save.ref, NO_OPERAND)) {
    move_debug_values(fn, save.to.reg, NO_OPERAND);
    erase(fn, save.ref);
  }
  return true;
}

/* In SSA form no register is written twice, so none is exchanged. */
static bool can_swap(const struct function *fn) {
  return (is_allocated(fn) || !fn->is.ssa) && has_opcode(fn, V_SWAP_B32);
}

struct rule shrink_swap_rules[] = {
    {"swap", "Three moves that exchange two VGPRs become v_swap", PARITY, MOVES, .wanted = can_swap,
     .rewrite = swap},
    END_OF_RULES,
};
