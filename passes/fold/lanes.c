/* When a copy can be read through.
 *
 * A copy into a VGPR latches a value in the lanes that are active at that moment. The source goes
 * on changing for the whole wave, so it equals the copy only while EXEC leaves those lanes alone.
 */
#include "core/rewrite/liveness.h"
#include "passes/fold/fold.h"

/* Past this many instructions, reading the source keeps it live for longer than it is worth. */
enum { NEAR = 20 };

static bool exec_changed_since(const struct function *fn, MIRInstrRef move) {
  return note_of(fn, MIRGetOperand(move, 0).reg)->exec_writes != fold_of(fn)->exec_writes;
}

bool is_near(const struct function *fn, MIRInstrRef move, MIRInstrRef user) {
  for (unsigned distance = 0; distance <= NEAR && (user = MIRGetPreviousInstr(user)); distance++)
    if (user == move)
      return !exec_changed_since(fn, move);
  return false;
}

bool runs_in_same_lanes(MIRInstrRef first, MIRInstrRef second) {
  for (unsigned distance = 0; distance < 5 * NEAR && (first = MIRGetNextInstr(first)); distance++) {
    if (first == second)
      return true;
    if (writes(first, reg_operand(EXEC)))
      return false;
  }
  return false;
}

/* Whether the way out of `block` depends on which lanes are left. */
static bool branches_on_exec(MIRBlockRef block) {
  for (MIRInstrRef ref = MIRGetLastInstr(block); ref && has_trait(MIRGetOpcode(ref), IS_TERMINATOR);
       ref = MIRGetPreviousInstr(ref))
    if (writes(ref, reg_operand(EXEC)) ||
        opcode_in(MIRGetOpcode(ref), OPCODES(S_CBRANCH_EXECZ, S_CBRANCH_EXECNZ)))
      return true;
  return false;
}

/* Marks, by its header, each cycle that lanes can leave in different iterations. */
static void find_divergent_cycles(const struct function *fn) {
  struct fold *fold = fold_of(fn);
  fold->cycles = MIRCreateCycles(fn->ref);
  fold->exits_divergently = allocate(MIRGetNumBlockIDs(fn->ref), sizeof(bool));
  for (MIRBlockRef block = MIRGetFirstBlock(fn->ref); block; block = MIRGetNextBlock(block)) {
    if (!MIRGetCycle(fold->cycles, block) || !branches_on_exec(block))
      continue;
    for (unsigned s = 0; s < MIRGetNumSuccessors(block); s++)
      for (MIRCycleRef cycle = MIRGetCycle(fold->cycles, block);
           cycle && !MIRCycleContains(cycle, MIRGetSuccessor(block, s));
           cycle = MIRGetParentCycle(cycle))
        fold->exits_divergently[MIRGetBlockNumber(MIRGetCycleHeader(cycle))] = true;
  }
}

bool changes_in_divergent_loop(const struct function *fn, MIROperand sgpr, MIRInstrRef user) {
  MIRInstrRef def = def_of(fn, sgpr);
  if (!def)
    return false;
  MIRBlockRef from = MIRGetInstrBlock(def), to = MIRGetInstrBlock(user);
  struct fold *fold = fold_of(fn);
  if (!fold->cycles)
    find_divergent_cycles(fn);
  for (MIRCycleRef cycle = MIRGetCycle(fold->cycles, from); cycle && !MIRCycleContains(cycle, to);
       cycle = MIRGetParentCycle(cycle))
    if (fold->exits_divergently[MIRGetBlockNumber(MIRGetCycleHeader(cycle))])
      return true;
  return false;
}

bool copy_still_holds(const struct function *fn, const struct offer *offer, MIRInstrRef user) {
  /* A move that names EXEC was put there for the lanes of that place. */
  if (reads(offer->move, reg_operand(EXEC)))
    return is_near(fn, offer->move, user);
  if (is_sgpr(fn, offer->holder) || !is_sgpr(fn, offer->value))
    return true;

  if (MIRGetInstrBlock(offer->move) == MIRGetInstrBlock(user))
    return !exec_changed_since(fn, offer->move);
  /* In SSA form, only a loop can give the SGPR a new value that some lane has not copied. */
  return !changes_in_divergent_loop(fn, offer->value, user);
}
