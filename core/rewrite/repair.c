/* After an edit: LLVM's kill flags, dead flags and live-in lists, and the analyses. */
#include "core/analysis/lane-sets.h"
#include "core/analysis/lanes.h"
#include "core/analysis/waits.h"
#include "core/rewrite/change.h"
#include "shim/mutators.h"

#include <string.h>

/* ---- Physical registers ---- */

/* A quick first test: most instructions on the way have nothing to do with the register. */
static bool may_name(MIRInstrRef ref, struct reg_units units) {
  for (unsigned i = MIRGetNumOperands(ref); i-- > 0;) {
    unsigned reg = MIRGetRegister(ref, i);
    if (is_physical_number(reg) && may_cover_physical(reg, units))
      return true;
  }
  return has_trait(MIRGetOpcode(ref), IS_CALL | IS_VARIADIC);
}

/* Clears the flags by which `ref` ends the life of the `open` ones of `units`. Returns those that
 * are not known to be live before it already. A read of a tuple does not show that: it may be live
 * in part. */
static uint64_t prolong_past(const struct function *fn, MIRInstrRef ref, struct reg_units units,
                             uint64_t open) {
  struct access access = access_by(ref, units);
  uint64_t settled = access.written & ~access.read;
  for (unsigned i = MIRGetNumOperands(ref); i-- > 0;) {
    if (!may_cover(MIRGetRegister(ref, i), units))
      continue;
    MIROperand op = MIRGetOperand(ref, i);
    uint64_t shared = shared_units(units, units_of(op)) & open;
    if (!op.def && !op.undef && units_of(op).count <= 2)
      settled |= shared;
    if (!shared || !(op.dead || (op.kill && (shared & ~access.written))))
      continue;
    if (MIRGetOpcode(ref) == BUNDLE && op.kill)
      MIRClearKillFlags(fn->ref, op.reg); /* the only way to the flags inside */
    op.kill = op.dead = false;
    MIRSetOperand(ref, i, op);
  }
  return open & ~settled;
}

/* Walks up from `ref`. Returns whether that leaves the block with a unit that is not known live. */
__attribute__((flatten)) static bool prolong_from(struct function *fn, MIRInstrRef ref,
                                                  struct reg_units units) {
  bool has_notes = ref && has_live_notes(fn, MIRGetInstrBlock(ref));
  for (uint64_t open = all_units(units); ref; ref = MIRGetPreviousInstr(ref)) {
    open = may_name(ref, units) ? prolong_past(fn, ref, units, open) : open;
    if (!open)
      return false;
    if (has_notes)
      note_live_before(fn, ref, units);
  }
  return true;
}

static bool is_listed(MIRBlockRef block, unsigned reg) {
  for (unsigned i = MIRGetNumLiveIns(block); i-- > 0;)
    if (MIRGetLiveIn(block, i) == reg && MIRLiveInCovers(block, i, reg))
      return true;
  return false;
}

/* Returns false if the register is known to have been live there. LLVM's list may have kept it from
 * a reader that has gone, so only the analysis, as it was before the edit, can tell. */
static bool add_live_in(struct proposal *edit, MIRBlockRef block, unsigned reg) {
  bool is_news = note_live_in(edit->fn, block, units_of_register(reg));
  for (unsigned i = MIRGetNumLiveIns(block); i-- > 0;) {
    if (may_cover(MIRGetLiveIn(block, i), units_of_register(reg)) &&
        MIRLiveInCovers(block, i, reg)) {
      edit->doubted_blocks += edit->doubts_live_ins;
      return is_news || edit->doubts_live_ins;
    }
  }
  MIRAddLiveIn(block, reg);
  return true;
}

/* Where a register was dead and is not written, no instruction names it, and so there is no flag to
 * look for. Most blocks on the way of a new value are like that. */
static bool is_unnamed(const struct function *fn, MIRBlockRef block, struct reg_units units) {
  return units.count == 2 && register_at(units.first) != M0 && is_dead_throughout(fn, block, units);
}

__attribute__((flatten)) static void pass_through(struct function *fn, MIRBlockRef block,
                                                  unsigned reg) {
  note_live_up_to(fn, block, NULL, units_of_register(reg));
  note_live_in(fn, block, units_of_register(reg));
  if (!is_listed(block, reg))
    MIRAddLiveIn(block, reg);
}

/* Makes a register that has come to be live into `block` live on all the ways there. `unnamed` is
 * that block if only the edit names the register there, or else NULL. */
static void prolong_above(struct proposal *edit, MIRBlockRef block, struct reg_units units,
                          MIRBlockRef unnamed) {
  struct function *fn = edit->fn;
  unsigned reg = register_at(units.first), total = MIRGetNumBlockIDs(fn->ref), count = 0;
  size_t bytes = (total / 64 + 1) * sizeof(uint64_t);
  uint64_t *visited = memset(scratch(edit, bytes), 0, bytes);
  MIRBlockRef *pending = scratch(edit, total * sizeof *pending);
  for (;; block = pending[--count]) {
    for (unsigned i = MIRGetNumPredecessors(block); i-- > 0;) {
      MIRBlockRef from = MIRGetPredecessor(block, i);
      unsigned number = MIRGetBlockNumber(from);
      if (visited[number / 64] >> number % 64 & 1)
        continue;
      visited[number / 64] |= UINT64_C(1) << number % 64;
      if (from == unnamed || is_unnamed(fn, from, units))
        pass_through(fn, from, reg);
      else if (!prolong_from(fn, MIRGetLastInstr(from), units) || !add_live_in(edit, from, reg))
        continue;
      pending[count++] = from;
    }
    if (!count)
      return;
  }
}

/* Makes one dword live from its defs up to `end`; with NULL, to the block's end. */
static void prolong_dword(struct proposal *edit, MIRBlockRef block, MIRInstrRef end,
                          struct reg_units units) {
  struct function *fn = edit->fn;
  unsigned reg = register_at(units.first);
  if (shortcut(was_passed_through(fn, block, units)))
    return;
  MIRBlockRef unnamed = shortcut(is_unnamed(fn, block, units)) ? block : NULL;
  if (unnamed)
    note_live_up_to(fn, block, end, units);
  else if (end)
    note_live_before(fn, end, units);
  MIRInstrRef above = end ? MIRGetPreviousInstr(end) : MIRGetLastInstr(block);
  if ((unnamed || prolong_from(fn, above, units)) && fn->is.tracks_liveness && reg != M0 &&
      add_live_in(edit, block, reg))
    prolong_above(edit, block, units, unnamed);
}

/* `which` has a bit for each unit that is live before `end`. A half takes its whole dword along:
 * that is what a block gets listed, and the next walk stops where it finds the entry. */
static void prolong(struct proposal *edit, MIRBlockRef block, MIRInstrRef end,
                    struct reg_units units, uint64_t which) {
  for (unsigned n = 0; n < units.count; n += 2) {
    unsigned reg = register_at(units.first + n);
    /* Of the reserved registers, only M0 has flags that anything heeds. */
    if ((which >> n & 3) && reg && (reg == M0 || !MIRIsReserved(edit->fn->ref, reg)))
      prolong_dword(edit, block, end, units_of_register(reg));
  }
}

static void clear_kill(MIRInstrRef ref, unsigned reg) {
  for (unsigned i = MIRGetNumOperands(ref); i-- > 0;) {
    MIROperand op = MIRGetOperand(ref, i);
    if (op.kill && op.reg == reg) {
      op.kill = false;
      MIRSetOperand(ref, i, op);
    }
  }
}

/* A value that was read further down the block is live here already. */
static bool was_read_later(const struct proposal *edit, const struct difference *gain) {
  bool was_read = false;
  FOR_EACH(const struct difference, other, edit->differences) {
    if (other->op.def && operands_overlap(other->op, gain->op) &&
        !(other->change == gain->change && is_moved(gain->change) && !gain->change->is_rewritten))
      return false;
    if (other->is_gained || other->op.def || other->op.reg != gain->op.reg)
      continue;
    FOR_EACH(const struct transfer, transfer, edit->transfers) {
      was_read |= transfer->from == other->change && transfer->to == gain->change &&
                  !transfer->is_forward &&
                  other->change->block == MIRGetInstrBlock(gain->change->made);
    }
  }
  return was_read && !is_kept(edit, units_of(gain->op));
}

static void repair_read(struct proposal *edit, const struct difference *gain) {
  const struct change *change = gain->change;
  struct reg_units units = units_of(gain->op);
  if ((gain->is_alone || change->is_after || change->anchor == change->old) &&
      !was_read_later(edit, gain))
    prolong(edit, MIRGetInstrBlock(change->made), change->made, units, all_units(units));
  if (gain->op.kill && !writes(change->made, gain->op) &&
      !is_dead_after(edit->fn, change->made, gain->op.reg))
    clear_kill(change->made, gain->op.reg);
}

/* What is still read behind a def that has gone lives from an earlier one. */
static void repair_lost_def(struct proposal *edit, const struct difference *loss) {
  struct reg_units units = units_of(loss->op);
  const struct change *change = loss->change;
  bool stays = is_kept(edit, units) || !loss->effect, lives_on = stays;
  if (!loss->is_alone && loss->effect)
    return;
  FOR_EACH(const struct transfer, transfer, edit->transfers) {
    if (transfer->from != change || !transfer->takes_result)
      continue;
    lives_on = true;
    /* A def that has only changed its place in the block needs no question about liveness. */
    if (!stays && !loss->op.dead && MIRGetInstrBlock(transfer->to->made) == change->block &&
        units_written(transfer->to->made, units) == all_units(units)) {
      if (!transfer->is_forward)
        prolong(edit, change->block, change->next, units, all_units(units));
      return;
    }
  }
  if (lives_on)
    prolong(edit, change->block, change->next, units,
            live_units(edit->fn, change->block, change->next, units));
}

/* ---- Virtual registers ---- */

/* A register can have many uses, so this is done once unless flags come back. */
void clear_all_kills(struct proposal *edit, unsigned reg) {
  unsigned index = reg & ~MIR_VIRTUAL_REGISTER;
  while (edit->has_no_kills.capacity <= index)
    edit->has_no_kills.items =
        enlarged(edit->fn, edit->has_no_kills.items, &edit->has_no_kills.capacity, sizeof(bool));
  if (!edit->has_no_kills.items[index])
    MIRClearKillFlags(edit->fn->ref, reg);
  edit->has_no_kills.items[index] = true;
}

/* The last use of the old name is that of the new one too, if this is set in the same block and
 * lived no further than the old name's def. */
void prepare_renaming(struct proposal *edit, unsigned reg, unsigned with) {
  MIRInstrRef def = MIRGetUniqueDef(edit->fn->ref, with);
  bool keeps_kills = false;
  FOR_EACH(const struct change, change, edit->changes) {
    if (!def || !change->was.count || change->was.list[0].reg != reg ||
        change->block != MIRGetInstrBlock(def))
      continue;
    keeps_kills = is_unused(edit->fn, with);
    for (unsigned i = 1; i < change->was.count && edit->changes.count == 1; i++)
      keeps_kills |= change->was.list[i].kill && change->was.list[i].reg == with;
  }
  clear_all_kills(edit, with);
  if (keeps_kills)
    edit->has_no_kills.items[with & ~MIR_VIRTUAL_REGISTER] = false;
  else
    MIRClearKillFlags(edit->fn->ref, reg);
}

static void repair_virtual_read(struct proposal *edit, const struct difference *gain) {
  clear_all_kills(edit, gain->op.reg);
  if (gain->op.kill)
    clear_kill(gain->change->made, gain->op.reg);
  MIRInstrRef def = def_of(edit->fn, gain->op);
  for (unsigned i = 0; def && i < MIRGetNumOperands(def) && MIRGlanceAtOperand(def, i).is_def;
       i++) {
    if (MIRGlanceAtOperand(def, i).is_last && MIRGetRegister(def, i) == gain->op.reg) {
      MIROperand op = MIRGetOperand(def, i);
      op.dead = false;
      MIRSetOperand(def, i, op);
    }
  }
}

static void note_edited_blocks(const struct proposal *edit) {
  FOR_EACH(const struct change, change, edit->changes) {
    if (change->old)
      note_edited(edit->fn, change->block);
    if (change->made)
      note_edited(edit->fn, MIRGetInstrBlock(change->made));
  }
}

void repair_liveness(struct proposal *edit) {
  edit->doubts_live_ins = edit->fn->ignores_live_ins && !is_liveness_solved(edit->fn);
  if (edit->fn->liveness)
    note_edited_blocks(edit);
  FOR_EACH(const struct difference, difference, edit->differences) {
    MIROperand op = difference->op;
    if (difference->is_gained)
      note_waits(edit->fn, difference->change->is.opcode, op);
    if (!(difference->effect & WRITES) || !is_physical(op))
      continue;
    if (registers_overlap(op.reg, EXEC) && !is_kept(edit, units_of(op)))
      forget_lane_sets(edit->fn);
    if (!difference->is_gained)
      continue;
    MIRBlockRef block = MIRGetInstrBlock(difference->change->made);
    note_written(edit->fn, block, units_of(op));
    if (registers_overlap(op.reg, EXEC))
      forget_lanes(edit->fn, block);
  }
  FOR_EACH(const struct difference, difference, edit->differences) {
    if (difference->is_gained && (difference->effect & READS))
      (is_virtual(difference->op) ? repair_virtual_read : repair_read)(edit, difference);
  }
  FOR_EACH(const struct difference, difference, edit->differences) {
    if (!difference->is_gained && difference->op.def && is_physical(difference->op))
      repair_lost_def(edit, difference);
  }
  /* So that edit after edit does not walk the same blocks. */
  if (edit->doubted_blocks > MIRGetNumBlockIDs(edit->fn->ref)) {
    solve_liveness(edit->fn);
    edit->doubted_blocks = 0;
  }
}
