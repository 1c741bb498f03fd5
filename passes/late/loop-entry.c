#include "passes/late/loop-entry.h"
#include "core/analysis/known-values.h"

static bool is_live_into(struct function *fn, MIRBlockRef block, MIROperand reg) {
  return live_units(fn, block, MIRGetFirstInstr(block), units_of(reg));
}

static bool is_live_aside(struct function *fn, MIRBlockRef from, MIRBlockRef to, MIROperand reg) {
  for (unsigned i = MIRGetNumSuccessors(from); i-- > 0;)
    if (MIRGetSuccessor(from, i) != to && is_live_into(fn, MIRGetSuccessor(from, i), reg))
      return true;
  return false;
}

bool is_private(struct function *fn, const struct loop *loop, MIROperand reg, MIRInstrRef first,
                MIRInstrRef second) {
  if (!loop->entry || is_live_aside(fn, loop->entry->ref, loop->header->ref, reg))
    return false;
  for (unsigned i = 0; i < loop->count; i++) {
    FOR_EACH_INSTR(ref, loop->blocks[i]->ref) {
      if (ref != first && ref != second && reads_or_writes(ref, reg))
        return false;
    }
  }
  return true;
}

bool is_live_at_exit(struct function *fn, const struct loop *loop, MIROperand reg,
                     unsigned *exits) {
  bool is_live = false;
  *exits = 0;
  for (unsigned i = 0; i < loop->count; i++) {
    for (unsigned s = MIRGetNumSuccessors(loop->blocks[i]->ref); s-- > 0;) {
      MIRBlockRef next = MIRGetSuccessor(loop->blocks[i]->ref, s);
      bool leaves = !loop_contains(loop, block_of(fn, next));
      *exits += leaves;
      is_live |= leaves && is_live_into(fn, next, reg);
    }
  }
  return is_live;
}

struct start_value start_value_of(struct function *fn, const struct loop *loop, MIROperand reg) {
  enum { REACH = 512 };
  struct start_value start = {NULL, 0, false};
  MIRBlockRef block = loop->entry->ref;
  MIRInstrRef ref = MIRGetLastInstr(block);
  for (unsigned distance = 0; !ref || !writes(ref, reg); distance++) {
    if (distance == REACH || (!ref && MIRGetNumPredecessors(block) != 1))
      return start;
    MIRBlockRef from = ref ? block : MIRGetPredecessor(block, 0);
    start.is_shared |= ref ? reads(ref, reg) : is_live_aside(fn, from, block, reg);
    ref = ref ? MIRGetPreviousInstr(ref) : MIRGetLastInstr(from);
    block = from;
  }
  struct move move;
  if (read_move(fn, ref, &move) && move.reg == reg.reg && is_imm(move.values[0]))
    start = (struct start_value){
        ref, move.count == 1 ? move.values[0].imm : MIRGetOperand(ref, 1).imm, start.is_shared};
  return start;
}

MIRInstrRef end_of_entry(const struct loop *loop) {
  MIRInstrRef ref = MIRGetLastInstr(loop->entry->ref);
  while (ref && has_trait(MIRGetOpcode(ref), IS_TERMINATOR))
    ref = writes(ref, reg_operand(EXEC)) ? NULL : MIRGetPreviousInstr(ref);
  return ref;
}
