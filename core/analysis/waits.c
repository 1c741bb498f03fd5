#include "core/analysis/waits.h"
#include "core/analysis/cfg.h"
#include "core/analysis/memory.h"
#include "core/analysis/wait-model.h"

#include <string.h>

/* A question leaves a note every SPACING instructions on its way. An edit's effect is followed for
 * LOOK_AHEAD at most. */
enum { SPACING = 12, LOOK_AHEAD = 64 };

/* What may happen from some place on. */
struct future {
  sgpr_set written, written_in_loops;
  bool calls; /* or returns, before it writes VCC */
};

struct block_future {
  struct future own, from_end;
};

struct waits {
  struct wait_model model;
  struct wait_state **starts; /* these three are by LLVM's number for the block */
  bool *is_current;
  struct block_future *futures;         /* NULL until a question needs them */
  sgpr_set edited_reads, edited_writes; /* what commits have added, wherever that is */
  unsigned swept, settled; /* so many blocks, in order, have passed on their state, and have it */
};

bool waits_for_pairs(const struct function *fn) {
  return fn->generation == GFX12 && wait_model_of(fn).tracks_pairs;
}

static struct note noted_at(const struct function *fn, MIRInstrRef ref) {
  const struct note *note = find_note(fn, ref);
  return note ? *note : (struct note){NULL};
}

/* ---- What is under way ---- */

static void advance(const struct wait_model *model, struct wait_state *state, MIRInstrRef ref) {
  if (!may_change_state(model, state, ref))
    return;
  struct footprint in = footprint_at(ref);
  pass_instr(model, state, &in);
}

static struct wait_state *start_of(struct function *fn, MIRBlockRef block) {
  struct wait_state **start = &fn->waits->starts[MIRGetBlockNumber(block)];
  return *start = *start ? *start : NEW(fn, struct wait_state, 1);
}

/* Returns whether another sweep is needed. */
static bool sweep_forward(struct function *fn, const struct cfg *cfg, unsigned end) {
  struct waits *waits = fn->waits;
  bool changed = false, *is_current = waits->is_current;
  for (unsigned b = waits->swept; b < end; b++) {
    MIRBlockRef block = cfg->order[b]->ref;
    if (is_current[MIRGetBlockNumber(block)] || !MIRGetNumSuccessors(block))
      continue;
    is_current[MIRGetBlockNumber(block)] = changed = true;
    struct wait_state state = *start_of(fn, block);
    FOR_EACH_INSTR(ref, block) {
      advance(&waits->model, &state, ref);
    }
    for (unsigned i = MIRGetNumSuccessors(block); i-- > 0;) {
      MIRBlockRef next = MIRGetSuccessor(block, i);
      is_current[MIRGetBlockNumber(next)] &= !merge_states(start_of(fn, next), &state);
    }
  }
  return changed;
}

static struct waits *waits_of(struct function *fn) {
  if (fn->waits)
    return fn->waits;
  struct waits *waits = fn->waits = NEW(fn, struct waits, 1);
  waits->model = wait_model_of(fn);
  waits->starts = NEW(fn, struct wait_state *, MIRGetNumBlockIDs(fn->ref));
  if (waits->model.tracks_pairs && !is_entry_point(fn))
    start_of(fn, MIRGetFirstBlock(fn->ref))->pairs_read = ~(sgpr_set)0;
  waits->is_current = NEW(fn, bool, MIRGetNumBlockIDs(fn->ref));
  return waits;
}

/* Sweeps only as far as a way leads from there to the block. */
static const struct wait_state *state_at_start(struct function *fn, MIRBlockRef block) {
  struct waits *waits = fn->waits;
  const struct cfg *cfg = cfg_of(fn);
  unsigned end = waits->swept;
  for (; waits->settled <= block_of(fn, block)->index || waits->settled < end; waits->settled++) {
    MIRBlockRef next = cfg->order[waits->settled]->ref;
    for (unsigned i = MIRGetNumPredecessors(next); i-- > 0;) {
      unsigned from = block_of(fn, MIRGetPredecessor(next, i))->index;
      end = from < end ? end : from + 1;
    }
  }
  while (sweep_forward(fn, cfg, end))
    continue;
  waits->swept = end;
  return start_of(fn, block);
}

static struct wait_state state_before(struct function *fn, MIRInstrRef at) {
  const struct waits *waits = waits_of(fn);
  MIRInstrRef ref = at;
  const struct wait_state *noted;
  while (!(noted = noted_at(fn, ref).under_way) && MIRGetPreviousInstr(ref))
    ref = MIRGetPreviousInstr(ref);
  struct wait_state state = *(noted ? noted : state_at_start(fn, MIRGetInstrBlock(at)));
  state.pairs_read |= waits->edited_reads;
  for (unsigned n = 1; ref != at; n++) {
    advance(&waits->model, &state, ref);
    ref = MIRGetNextInstr(ref);
    if (n % SPACING == 0)
      note_of_instr(fn, ref)->under_way =
          memcpy(raw_memory(fn, sizeof state), &state, sizeof state);
  }
  return state;
}

/* ---- What is to come ---- */

static struct future followed_by(struct future first, struct future then) {
  return (struct future){first.written | then.written,
                         first.written_in_loops | then.written_in_loops,
                         first.calls || (then.calls && !(first.written & VCC_BITS))};
}

static struct future future_of(MIRInstrRef ref, bool in_loop) {
  sgpr_set written = footprint_at(ref).writes.sgprs;
  return (struct future){written, in_loop ? written : 0, leaves_function(MIRGetOpcode(ref))};
}

/* Returns whether another sweep is needed. */
static bool sweep_backward(struct block_future *futures, const struct cfg *cfg) {
  bool changed = false;
  for (unsigned b = cfg->count; b-- > 0;) {
    MIRBlockRef block = cfg->order[b]->ref;
    struct future *end = &futures[MIRGetBlockNumber(block)].from_end;
    for (unsigned i = MIRGetNumSuccessors(block); i-- > 0;) {
      const struct block_future *next = &futures[MIRGetBlockNumber(MIRGetSuccessor(block, i))];
      struct future old = *end, more = followed_by(next->own, next->from_end);
      *end = (struct future){old.written | more.written,
                             old.written_in_loops | more.written_in_loops, old.calls || more.calls};
      changed |= end->written != old.written || end->written_in_loops != old.written_in_loops ||
                 end->calls != old.calls;
    }
  }
  return changed;
}

static const struct block_future *futures_of(struct function *fn) {
  if (fn->waits->futures)
    return fn->waits->futures;
  struct block_future *futures = NEW(fn, struct block_future, MIRGetNumBlockIDs(fn->ref));
  FOR_EACH_BLOCK(block, fn) {
    struct future *own = &futures[MIRGetBlockNumber(block)].own;
    FOR_EACH_INSTR(ref, block) {
      *own = followed_by(*own, future_of(ref, block_of(fn, block)->loop));
    }
  }
  while (sweep_backward(futures, cfg_of(fn)))
    continue;
  return fn->waits->futures = futures;
}

/* From `at` on, or with NULL from the end of `block`. */
static struct future future_from(struct function *fn, MIRBlockRef block, MIRInstrRef at) {
  const struct future *noted = NULL;
  MIRInstrRef ref = at;
  while (ref && !(noted = noted_at(fn, ref).future))
    ref = MIRGetNextInstr(ref);
  struct future future = noted ? *noted : futures_of(fn)[MIRGetBlockNumber(block)].from_end;
  for (unsigned n = 1; ref != at; n++) {
    ref = ref ? MIRGetPreviousInstr(ref) : MIRGetLastInstr(block);
    future = followed_by(future_of(ref, block_of(fn, block)->loop), future);
    if (n % SPACING == 0)
      note_of_instr(fn, ref)->future =
          memcpy(raw_memory(fn, sizeof future), &future, sizeof future);
  }
  return future;
}

void note_waits(struct function *fn, unsigned opcode, MIROperand op) {
  if (!fn->waits || !fn->waits->model.tracks_pairs || !is_physical(op) || op.dead)
    return;
  if (op.def)
    fn->waits->edited_writes |= sgprs_of(op.reg);
  else if (has_trait(opcode, IS_VALU))
    fn->waits->edited_reads |= whole_pairs(sgprs_of(op.reg));
}

/* ---- Registers to avoid ---- */

void add_slow_to_write(struct function *fn, MIRInstrRef at, struct reg_set *set) {
  struct wait_state state = state_before(fn, at);
  add_all(&state.loading, &state.held);
  add_all(&state.loading, &state.cooling);
  state.loading.sgprs |= state.read_as_mask;
  add_dword_set(set, &state.loading);
}

void add_guarded_sgprs(struct function *fn, MIRInstrRef at, struct reg_set *set) {
  if (!waits_for_pairs(fn))
    return;
  struct dword_set guarded = {.sgprs = state_before(fn, at).pairs_read};
  guarded.sgprs |=
      whole_pairs(future_from(fn, MIRGetInstrBlock(at), at).written | fn->waits->edited_writes);
  add_dword_set(set, &guarded);
}

/* ---- The price of an edit ---- */

bool may_cause_wait(const struct function *fn, unsigned opcode, MIROperand op) {
  sgpr_set sgprs = sgprs_of(op.reg);
  if (!sgprs)
    return register_table[op.reg].bank == BANK_VGPR && (op.def || accesses_memory(opcode));
  if ((op.def && !(sgprs & VCC_BITS)) || accesses_memory(opcode))
    return true;
  if (fn->generation < GFX10)
    return op.def ? !op.dead
                  : has_feature(fn, FEATURE_gfx940_insts) || has_trait(opcode, IS_CONVERGENT);
  struct wait_model model = wait_model_of(fn);
  return model.tracks_pairs || model.tracks_masks ||
         (op.def && (model.holds_sources || model.holds_sgprs));
}

/* The old and the new code, run side by side. */
struct comparison {
  struct function *fn;
  const struct new_code *code;
  unsigned count;
  bool *is_done;
  sgpr_set valu_reads; /* the pairs that the new instructions read */
  sgpr_set paid_for;
  struct added_waits added;
};

/* The first of the new code at `ref`, or `count`. */
static unsigned code_at(const struct comparison *both, MIRInstrRef ref) {
  unsigned i = 0;
  while (i < both->count && both->code[i].at != ref)
    i++;
  return i;
}

static int pass_new_code(struct comparison *both, struct wait_state *state, MIRInstrRef ref,
                         const struct footprint *old) {
  const struct wait_model *model = &both->fn->waits->model;
  unsigned slots = 0, first = code_at(both, ref);
  for (int side = -1; side <= 1; side++) {
    bool stays = side == 0;
    for (unsigned i = first; i < both->count; i++) {
      if (both->code[i].at != ref || both->code[i].side != side)
        continue;
      both->is_done[i] = true;
      stays = false;
      struct footprint in = both->code[i].instr ? footprint_of(both->code[i].instr)
                                                : (struct footprint){.opcode = KILL};
      slots += pass_instr(model, state, &in);
    }
    slots += stays ? pass_instr(model, state, old) : 0;
  }
  return (int)slots;
}

static bool waits_no_more(const struct wait_state *state, const struct wait_state *than) {
  struct wait_state both = *than;
  both.pairs_read = state->pairs_read;
  return !merge_states(&both, state) &&
         !memcmp(&both.cooling, &than->cooling, sizeof both.cooling) &&
         !memcmp(both.just_written, than->just_written, sizeof both.just_written);
}

/* What the new code leaves under way may cost a wait anywhere further on. */
static void pay_for_rest(struct comparison *both, const struct wait_state *old,
                         const struct wait_state *new, MIRBlockRef block, MIRInstrRef next) {
  sgpr_set exposed =
      ((new->pairs_read & ~old->pairs_read) | (new->read_as_mask & ~old->read_as_mask) |
       (new->held.sgprs & ~old->held.sgprs)) &
      ~both->paid_for;
  sgpr_set pending =
      (new->valu_written & ~old->valu_written) | (new->salu_written & ~old->salu_written);
  if (!exposed && !pending)
    return;
  struct future future = future_from(both->fn, block, next);
  bool is_awaited = pending & VCC_BITS ? future.calls : (pending & both->valu_reads) != 0;
  both->added.slots += is_awaited + ((exposed & future.written) != 0);
  both->added.loop_slots +=
      (is_awaited && block_of(both->fn, block)->loop) + ((exposed & future.written_in_loops) != 0);
  both->paid_for |= exposed & future.written;
}

/* Runs from the new code that is just before `ref` until both sides are in one state again. */
static void compare_around(struct comparison *both, MIRInstrRef ref) {
  MIRInstrRef probe = ref;
  for (unsigned back = 0; back < SPACING && (probe = MIRGetPreviousInstr(probe)); back++) {
    unsigned i = code_at(both, probe);
    if (i < both->count && !both->is_done[i]) {
      ref = probe;
      back = 0;
    }
  }
  MIRBlockRef block = MIRGetInstrBlock(ref);
  bool in_loop = block_of(both->fn, block)->loop;
  struct wait_state old = state_before(both->fn, ref), new = old;
  new.pairs_read |= in_loop ? both->valu_reads : 0; /* the reader comes before the write too */
  int slots = 0;
  for (unsigned ahead = 0; ref && ahead < LOOK_AHEAD; ref = MIRGetNextInstr(ref), ahead++) {
    unsigned i = code_at(both, ref);
    if (i < both->count ? both->is_done[i] : waits_no_more(&new, &old) && waits_no_more(&old, &new))
      break;
    struct footprint in = footprint_at(ref);
    slots +=
        pass_new_code(both, &new, ref, &in) - (int)pass_instr(&both->fn->waits->model, &old, &in);
    ahead = i < both->count ? 0 : ahead;
  }
  both->added.slots += slots;
  both->added.loop_slots += in_loop ? slots : 0;
  pay_for_rest(both, &old, &new, block, ref);
}

struct added_waits added_waits(struct function *fn, const struct new_code *code, unsigned count) {
  bool is_done[count + 1];
  struct comparison both = {fn, code, count, memset(is_done, 0, sizeof is_done), .valu_reads = 0};
  for (unsigned i = 0; i < count && waits_for_pairs(fn); i++)
    if (code[i].instr && has_trait(code[i].instr->opcode, IS_VALU))
      both.valu_reads |= whole_pairs(footprint_of(code[i].instr).reads.sgprs);
  for (unsigned i = 0; i < count; i++)
    while (code[i].may_cause_wait && !is_done[i])
      compare_around(&both, code[i].at);
  return both.added;
}
