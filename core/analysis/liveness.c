/* A question looks ahead to the next instruction that answers it. In a long block that is at most
 * SPACING instructions away, since every so often an instruction gets a note of what is live. */
#include "core/analysis/liveness.h"
#include "core/analysis/memory.h"

#include <string.h>

enum { SPACING = 32 };

struct block_liveness {
  struct reg_set in, written;
  bool has_notes, is_settled;
};

struct liveness {
  struct block_liveness *blocks; /* by LLVM's number */
  struct reg_set callee_saved, unsaved;
};

/* ---- Between blocks ---- */

/* LLVM does not know that these read SCC and VCC, so no flag or live-in list allows for them. */
static bool has_unseen_readers(struct function *fn, unsigned reg) {
  if (!fn->knows_unseen_readers) {
    fn->reads_src_scc = MIRIsRegisterUsed(fn->ref, SRC_SCC);
    fn->reads_src_vccz = MIRIsRegisterUsed(fn->ref, SRC_VCCZ);
    fn->knows_unseen_readers = true;
  }
  return reg == SCC ? fn->reads_src_scc : fn->reads_src_vccz;
}

static bool is_flag(unsigned reg) {
  return reg == SCC || reg == VCC_LO || reg == VCC_HI;
}

bool is_always_live(struct function *fn, unsigned unit) {
  unsigned reg = register_at(unit);
  if (is_flag(reg))
    return has_unseen_readers(fn, reg);
  return !reg || reg == M0 || MIRIsReserved(fn->ref, reg);
}

static void find_callee_saved(const struct function *fn, struct liveness *liveness) {
  for (const uint16_t *reg = MIRGetCalleeSavedRegisters(fn->ref); reg && *reg; reg++)
    add_register(&liveness->callee_saved, *reg);
  liveness->unsaved = liveness->callee_saved;
  /* A block store names 32 VGPRs, but saves only those that a mask picks. */
  for (unsigned i = 0; i < MIRGetNumSavedRegisters(fn->ref); i++)
    if (bits_of(fn, reg_operand(MIRGetSavedRegister(fn->ref, i))) == 32)
      remove_register(&liveness->unsaved, MIRGetSavedRegister(fn->ref, i));
}

/* A callee-saved register that the prologue saved is live only from its restore to the return. */
static struct reg_set join_successors(struct function *fn, MIRBlockRef block) {
  MIRInstrRef last = MIRGetLastInstr(block);
  bool returns = last && has_trait(MIRGetOpcode(last), IS_RETURN);
  struct reg_set live = returns ? fn->liveness->callee_saved : fn->liveness->unsaved;
  for (unsigned i = MIRGetNumSuccessors(block); i-- > 0;)
    add_registers(&live, &fn->liveness->blocks[MIRGetBlockNumber(MIRGetSuccessor(block, i))].in);
  return live;
}

/* What the block reads before writing it, and what LLVM lists whole. Where LLVM keeps no lists, a
 * block may need any register. */
static void summarize(struct function *fn, MIRBlockRef block, struct block_liveness *summary) {
  for (MIRInstrRef ref = MIRGetLastInstr(block); ref; ref = MIRGetPreviousInstr(ref))
    step_backward_writing(&summary->in, ref, &summary->written);
  for (unsigned i = fn->ignores_live_ins ? 0 : MIRGetNumLiveIns(block); i-- > 0;)
    if (MIRIsWholeLiveIn(block, i))
      add_register(&summary->in, MIRGetLiveIn(block, i));
  if (!fn->is.tracks_liveness)
    memset(&summary->in, 0xff, sizeof summary->in);
}

static struct block_liveness *liveness_of(struct function *fn, MIRBlockRef wanted) {
  if (fn->liveness)
    return &fn->liveness->blocks[MIRGetBlockNumber(wanted)];
  fn->liveness = NEW(fn, struct liveness, 1);
  fn->liveness->blocks = NEW(fn, struct block_liveness, MIRGetNumBlockIDs(fn->ref));
  find_callee_saved(fn, fn->liveness);
  MIRBlockRef *layout = NEW(fn, MIRBlockRef, MIRGetNumBlockIDs(fn->ref));
  unsigned count = 0;
  FOR_EACH_BLOCK(block, fn) {
    summarize(fn, layout[count++] = block, liveness_of(fn, block));
  }
  for (bool grew = true; grew;) {
    grew = false;
    for (unsigned i = count; i-- > 0;) {
      struct block_liveness *summary = liveness_of(fn, layout[i]);
      if (summary->is_settled)
        continue;
      summary->is_settled = true;
      struct reg_set live = join_successors(fn, layout[i]);
      remove_registers(&live, &summary->written);
      if (!add_registers(&summary->in, &live))
        continue;
      grew = true;
      for (unsigned n = MIRGetNumPredecessors(layout[i]); n-- > 0;)
        liveness_of(fn, MIRGetPredecessor(layout[i], n))->is_settled = false;
    }
  }
  return liveness_of(fn, wanted);
}

static struct reg_set with_unseen_readers(struct function *fn, struct reg_set live) {
  if (has_unseen_readers(fn, SCC))
    add_register(&live, SCC);
  if (has_unseen_readers(fn, VCC))
    add_register(&live, VCC);
  return live;
}

struct reg_set live_in(struct function *fn, MIRBlockRef block) {
  return with_unseen_readers(fn, liveness_of(fn, block)->in);
}

struct reg_set live_out(struct function *fn, MIRBlockRef block) {
  liveness_of(fn, block);
  return with_unseen_readers(fn, join_successors(fn, block));
}

const struct reg_set *written_in(struct function *fn, MIRBlockRef block) {
  return &liveness_of(fn, block)->written;
}

uint64_t listed_live_out(MIRBlockRef block, struct reg_units units) {
  uint64_t live = 0;
  for (unsigned s = 0; s < MIRGetNumSuccessors(block); s++) {
    MIRBlockRef next = MIRGetSuccessor(block, s);
    for (unsigned i = MIRGetNumLiveIns(next); i-- > 0;)
      live |= shared_units(units, units_of_register(MIRGetLiveIn(next, i)));
  }
  return live;
}

/* For SCC and VCC, which most questions are about, LLVM's lists are enough. */
static uint64_t live_units_out(struct function *fn, MIRBlockRef block, struct reg_units units) {
  if (is_flag(register_at(units.first)) && fn->is.tracks_liveness && !fn->ignores_live_ins)
    return listed_live_out(block, units);
  struct reg_set live = live_out(fn, block);
  return units_in(&live, units);
}

/* ---- Within a block ---- */

static void add_notes(struct function *fn, MIRBlockRef block) {
  if (liveness_of(fn, block)->has_notes)
    return;
  liveness_of(fn, block)->has_notes = true;
  struct reg_set live = live_out(fn, block);
  unsigned count = 0;
  for (MIRInstrRef ref = MIRGetLastInstr(block); ref; ref = MIRGetPreviousInstr(ref)) {
    step_backward(&live, ref);
    if (++count % SPACING == 0)
      note_of_instr(fn, ref)->live_before = memcpy(NEW(fn, struct reg_set, 1), &live, sizeof live);
  }
}

static struct reg_set *noted_before(struct function *fn, MIRInstrRef ref) {
  struct note *note = find_note(fn, ref);
  return note ? note->live_before : NULL;
}

uint64_t live_units(struct function *fn, MIRBlockRef block, MIRInstrRef ref,
                    struct reg_units units) {
  uint64_t live = 0;
  for (unsigned n = 0; n < units.count; n += 2)
    live |= is_always_live(fn, units.first + n) ? UINT64_C(3) << n & all_units(units) : 0;
  uint64_t open = all_units(units) & ~live;
  for (unsigned distance = 1; ref && open; ref = MIRGetNextInstr(ref), distance++) {
    if (distance == 2 * SPACING)
      add_notes(fn, block);
    const struct reg_set *noted = noted_before(fn, ref);
    if (noted)
      return live | (open & units_in(noted, units));
    struct access access = access_by(ref, units);
    live |= open & access.read;
    open &= ~(access.read | access.written);
  }
  return open ? live | (open & live_units_out(fn, block, units)) : live;
}

bool is_dead_before(struct function *fn, MIRInstrRef ref, unsigned reg) {
  return !live_units(fn, MIRGetInstrBlock(ref), ref, units_of(reg_operand(reg)));
}

bool is_dead_after(struct function *fn, MIRInstrRef ref, unsigned reg) {
  for (unsigned i = MIRGetNumOperands(ref); i-- > 0;) {
    MIROperand op = MIRGetOperand(ref, i);
    if (op.def && op.dead && op.reg == reg && !is_always_live(fn, register_table[reg].first_unit))
      return true;
  }
  return !live_units(fn, MIRGetInstrBlock(ref), MIRGetNextInstr(ref), units_of(reg_operand(reg)));
}

struct reg_set live_after(struct function *fn, MIRInstrRef ref) {
  MIRBlockRef block = MIRGetInstrBlock(ref);
  add_notes(fn, block);
  MIRInstrRef known = MIRGetNextInstr(ref);
  while (known && !noted_before(fn, known))
    known = MIRGetNextInstr(known);
  struct reg_set live = known ? *noted_before(fn, known) : live_out(fn, block);
  for (MIRInstrRef at = known ? MIRGetPreviousInstr(known) : MIRGetLastInstr(block); at != ref;
       at = MIRGetPreviousInstr(at))
    step_backward(&live, at);
  return with_unseen_readers(fn, live);
}

/* ---- Keeping up with edits ---- */

void forget_liveness(struct function *fn) {
  if (!fn->liveness)
    return;
  FOR_EACH_BLOCK(block, fn) {
    if (!liveness_of(fn, block)->has_notes)
      continue;
    FOR_EACH_INSTR(ref, block) {
      if (find_note(fn, ref))
        find_note(fn, ref)->live_before = NULL;
    }
  }
  fn->liveness = NULL;
}

void ignore_live_ins(struct function *fn) {
  fn->ignores_live_ins = true;
  forget_liveness(fn);
}

void note_live_before(struct function *fn, MIRInstrRef ref, struct reg_units units) {
  if (noted_before(fn, ref))
    add_units(noted_before(fn, ref), units, all_units(units));
}

bool note_live_in(struct function *fn, MIRBlockRef block, struct reg_units units) {
  if (!fn->liveness || units_in(&liveness_of(fn, block)->in, units) == all_units(units))
    return false;
  add_units(&liveness_of(fn, block)->in, units, all_units(units));
  return true;
}

void note_written(struct function *fn, MIRBlockRef block, struct reg_units units) {
  if (fn->liveness)
    add_units(&liveness_of(fn, block)->written, units, all_units(units));
}
