/* The checks and the changes for bypass_move(). Half of all edits are of this kind, and SSA form
 * settles most questions about them: the source's def comes before the move, and that before the
 * user. */
#include "core/analysis/lanes.h"
#include "core/rewrite/change.h"
#include "shim/mutators.h"

const char *check_bypass(const struct proposal *edit) {
  struct function *fn = edit->fn;
  const struct change *user = edit->changes.items;
  MIRInstrRef move = edit->bypassed;
  MIROperand holder = user->was.list[edit->bypass_index], op = user->is.list[edit->bypass_index];
  unsigned opcode = MIRGetOpcode(move);
  if (!fn->is.ssa || edit->changes.count > 1 || !edit->rule->prepares || is_physical(op) ||
      !has_trait(opcode, IS_MOVE) || holder.def || MIRGetRegister(move, 0) != holder.reg ||
      (is_reg(op) && MIRGetRegister(move, moved_index(opcode)) != op.reg))
    return "the edit does more than bypass a move";
  if (!is_reg(op) || is_sgpr(fn, holder))
    return NULL;
  /* A copy into a VGPR latches an SGPR's value in the lanes of that moment. */
  bool names_exec = MIRGetNumOperands(move) > 2;
  if (!names_exec && !is_sgpr(fn, op))
    return NULL;
  if (names_exec || MIRGetInstrBlock(move) == MIRGetInstrBlock(user->old))
    return same_lanes(fn, move, user->old) ? NULL : "other lanes may be active at the new place";
  return changes_in_divergent_loop(fn, op, user->old)
             ? "an SGPR goes on changing after some lanes have left its loop"
             : NULL;
}

void apply_bypass(struct proposal *edit) {
  struct function *fn = edit->fn;
  const struct change *user = edit->changes.items;
  MIRInstrRef move = edit->bypassed;
  MIROperand op = user->is.list[edit->bypass_index];
  unsigned holder = MIRGetRegister(move, 0);
  narrow_class(fn, user->is.opcode, edit->bypass_index, op);
  MIRSetOperand(user->old, edit->bypass_index, as_source(op));
  if (is_reg(op))
    clear_all_kills(edit, op.reg);
  MIRUse use;
  if (MIRGetUses(fn->ref, holder, &use, 1))
    return;
  if (MIRGetDebugUses(fn->ref, holder, &use, 1))
    redirect_debug_values(fn, holder, moved_value(move));
  note_departure(fn, move, MIRGetNextInstr(move));
  MIREraseInstr(move);
}
