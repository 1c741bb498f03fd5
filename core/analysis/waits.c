#include "core/analysis/waits.h"
#include "core/analysis/cfg.h"
#include "core/analysis/memory.h"
#include "core/analysis/wait-model.h"

#include <string.h>

/* Every SPACING instructions get a note. An edit's effect is followed for LOOK_AHEAD at most. */
enum { SPACING = 12, LOOK_AHEAD = 64 };

/* What may happen from some place on. */
struct future {
  sgpr_set written, written_in_loops;
  bool calls; /* or returns, before it writes VCC */
};

struct wait_note {
  struct wait_state state;
  struct future future;
};

struct block_waits {
  struct wait_state start;
  struct future from_start, from_end;
  struct footprint *first, *end;
  bool is_current;
};

struct waits {
  struct wait_model model;
  struct block_waits *blocks;           /* by LLVM's number */
  sgpr_set edited_reads, edited_writes; /* what commits have added, wherever that is */
};

bool waits_for_pairs(const struct function *fn) {
  return fn->generation == GFX12 && wait_model_of(fn).tracks_pairs;
}

/* ---- The function ---- */

static struct footprint footprint_at(MIRInstrRef ref) {
  struct operands instr = operands_of(ref);
  return footprint_of(&instr);
}

static struct block_waits *waits_in(const struct function *fn, MIRBlockRef block) {
  return &fn->waits->blocks[MIRGetBlockNumber(block)];
}

static void step_back(struct future *future, const struct footprint *in, bool in_loop) {
  future->written |= in->writes.sgprs;
  future->written_in_loops |= in_loop ? in->writes.sgprs : 0;
  future->calls = leaves_function(in->opcode) || (future->calls && !(in->writes.sgprs & VCC_BITS));
}

/* Both of these return whether another sweep is needed. */

static bool sweep_forward(struct function *fn, const struct cfg *cfg) {
  bool changed = false;
  for (unsigned b = 0; b < cfg->count; b++) {
    MIRBlockRef ref = cfg->order[b]->ref;
    struct block_waits *block = waits_in(fn, ref);
    if (block->is_current)
      continue;
    block->is_current = changed = true;
    struct wait_state state = block->start;
    for (const struct footprint *in = block->first; in < block->end; in++)
      pass_instr(&fn->waits->model, &state, in);
    for (unsigned i = MIRGetNumSuccessors(ref); i-- > 0;) {
      struct block_waits *next = waits_in(fn, MIRGetSuccessor(ref, i));
      next->is_current &= !merge_states(&next->start, &state);
    }
  }
  return changed;
}

static bool sweep_backward(struct function *fn, const struct cfg *cfg) {
  bool changed = false;
  for (unsigned b = cfg->count; b-- > 0;) {
    MIRBlockRef ref = cfg->order[b]->ref;
    struct block_waits *block = waits_in(fn, ref);
    for (unsigned i = MIRGetNumSuccessors(ref); i-- > 0;) {
      struct future next = waits_in(fn, MIRGetSuccessor(ref, i))->from_start;
      block->from_end.written |= next.written;
      block->from_end.written_in_loops |= next.written_in_loops;
      block->from_end.calls |= next.calls;
    }
    struct future old = block->from_start, new = block->from_end;
    for (const struct footprint *in = block->end; in > block->first;)
      step_back(&new, --in, cfg->order[b]->loop);
    block->from_start = new;
    changed |= cfg->order[b]->loop && (new.written != old.written || new.calls != old.calls ||
                                       new.written_in_loops != old.written_in_loops);
  }
  return changed;
}

static bool is_entry_point(const struct function *fn) {
  unsigned convention = LLVMGetFunctionCallConv(MIRGetIRFunction(fn->ref));
  return convention == LLVMSPIRKERNELCallConv ||
         (convention >= LLVMAMDGPUVSCallConv && convention <= LLVMAMDGPUESCallConv);
}

static void add_notes(struct function *fn, MIRBlockRef ref) {
  struct block_waits *block = waits_in(fn, ref);
  unsigned count = block->end - block->first, n = 0;
  struct wait_note *notes = count > SPACING ? NEW(fn, struct wait_note, count / SPACING) : NULL;
  if (!notes)
    return;
  struct wait_state state = block->start;
  FOR_EACH_INSTR(at, ref) {
    if (n && n % SPACING == 0) {
      notes[n / SPACING - 1].state = state;
      note_of_instr(fn, at)->waits = &notes[n / SPACING - 1];
    }
    pass_instr(&fn->waits->model, &state, &block->first[n++]);
  }
  struct future future = block->from_end;
  for (bool in_loop = block_of(fn, ref)->loop; --n;) {
    step_back(&future, &block->first[n], in_loop);
    if (n % SPACING == 0)
      notes[n / SPACING - 1].future = future;
  }
}

static struct waits *waits_of(struct function *fn) {
  if (fn->waits)
    return fn->waits;
  struct waits *waits = fn->waits = NEW(fn, struct waits, 1);
  waits->model = wait_model_of(fn);
  waits->blocks = NEW(fn, struct block_waits, MIRGetNumBlockIDs(fn->ref));
  unsigned count = 0;
  FOR_EACH_BLOCK(block, fn) {
    FOR_EACH_INSTR(ref, block) {
      count++;
    }
  }
  struct footprint *next = NEW(fn, struct footprint, count);
  FOR_EACH_BLOCK(block, fn) {
    waits_in(fn, block)->first = next;
    FOR_EACH_INSTR(ref, block) {
      *next++ = footprint_at(ref);
    }
    waits_in(fn, block)->end = next;
  }
  if (waits->model.tracks_pairs && !is_entry_point(fn))
    waits_in(fn, MIRGetFirstBlock(fn->ref))->start.pairs_read = ~(sgpr_set)0;
  while (sweep_forward(fn, cfg_of(fn)))
    continue;
  while (sweep_backward(fn, cfg_of(fn)))
    continue;
  FOR_EACH_BLOCK(block, fn) {
    add_notes(fn, block);
  }
  return waits;
}

static const struct wait_note *noted_at(const struct function *fn, MIRInstrRef ref) {
  const struct note *note = ref ? find_note(fn, ref) : NULL;
  return note ? note->waits : NULL;
}

static struct wait_state state_before(struct function *fn, MIRInstrRef at) {
  const struct waits *waits = waits_of(fn);
  MIRInstrRef ref = at;
  while (!noted_at(fn, ref) && MIRGetPreviousInstr(ref))
    ref = MIRGetPreviousInstr(ref);
  struct wait_state state =
      noted_at(fn, ref) ? noted_at(fn, ref)->state : waits_in(fn, MIRGetInstrBlock(at))->start;
  state.pairs_read |= waits->edited_reads;
  for (; ref != at; ref = MIRGetNextInstr(ref)) {
    struct footprint in = footprint_at(ref);
    pass_instr(&waits->model, &state, &in);
  }
  return state;
}

/* From `at` on, or with NULL from the end of `block`. */
static struct future future_from(struct function *fn, MIRBlockRef block, MIRInstrRef at) {
  MIRInstrRef ref = at;
  while (ref && !noted_at(fn, ref))
    ref = MIRGetNextInstr(ref);
  struct future future = ref ? noted_at(fn, ref)->future : waits_in(fn, block)->from_end;
  while (ref != at) {
    ref = ref ? MIRGetPreviousInstr(ref) : MIRGetLastInstr(block);
    struct footprint in = footprint_at(ref);
    step_back(&future, &in, block_of(fn, block)->loop);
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
