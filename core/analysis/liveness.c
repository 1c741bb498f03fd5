/* A question looks ahead to the next instruction that answers it. Many passes ask only a few, so
 * the first ones search on through the blocks, within an allowance. Then the function is solved,
 * and in a long block every SPACING-th instruction gets a note of what is live. */
#include "core/analysis/liveness.h"
#include "core/analysis/memory.h"

#include <string.h>

enum { SPACING = 32 };

struct noted_set {
  struct reg_set live;
  struct noted_set *next; /* in its block */
};

struct block_liveness {
  struct reg_set read, written; /* its summary; `read` has only what it needs from before */
  struct reg_set in;
  struct noted_set *notes;
  bool is_summarized, is_edited, has_notes, is_settled;
  bool was_asked;           /* by live_after(), for whose first question notes would not pay */
  struct reg_units passing; /* the last that note_live_up_to() has taken to the end */
  unsigned search;          /* the last that came here, and the units that it looked for */
  uint64_t searched;
};

struct liveness {
  struct block_liveness *blocks; /* by LLVM's number */
  struct reg_set callee_saved, unsaved;
  struct reg_set spreading; /* all that one block may make live in another */
  bool is_solved;
  unsigned search_count;
  int allowance; /* the instructions that searches may yet pass */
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
    add_named(&liveness->callee_saved, *reg);
  liveness->unsaved = liveness->callee_saved;
  /* A block store names 32 VGPRs, but saves only those that a mask picks. */
  for (unsigned i = 0; i < MIRGetNumSavedRegisters(fn->ref); i++)
    if (bits_of(fn, reg_operand(MIRGetSavedRegister(fn->ref, i))) == 32)
      remove_register(&liveness->unsaved, MIRGetSavedRegister(fn->ref, i));
  liveness->spreading = liveness->callee_saved;
  remove_registers(&liveness->spreading, &liveness->unsaved);
}

static struct liveness *start_liveness(struct function *fn) {
  enum { LEAST = 64, PER_BLOCK = 4, MOST = 4096 };
  if (fn->liveness)
    return fn->liveness;
  unsigned count = MIRGetNumBlockIDs(fn->ref), allowance = LEAST + PER_BLOCK * count;
  fn->liveness = NEW(fn, struct liveness, 1);
  fn->liveness->allowance = allowance < MOST ? (int)allowance : MOST;
  struct block_liveness *blocks = fn->liveness->blocks = raw_memory(fn, count * sizeof *blocks);
  for (unsigned i = 0; i < count; i++) {
    blocks[i].is_summarized = blocks[i].is_edited = false;
    blocks[i].search = 0;
  }
  find_callee_saved(fn, fn->liveness);
  return fn->liveness;
}

static struct block_liveness *at(const struct function *fn, MIRBlockRef block) {
  return &fn->liveness->blocks[MIRGetBlockNumber(block)];
}

/* A callee-saved register that the prologue saved is live only from its restore to the return. */
static const struct reg_set *live_for_caller(const struct function *fn, MIRBlockRef block) {
  MIRInstrRef last = MIRGetLastInstr(block);
  bool returns = last && has_trait(MIRGetOpcode(last), IS_RETURN);
  return returns ? &fn->liveness->callee_saved : &fn->liveness->unsaved;
}

/* What the block reads before writing it, and what LLVM lists whole. Where LLVM keeps no lists, a
 * block may need any register. */
static void summarize(struct function *fn, MIRBlockRef block) {
  struct block_liveness *summary = at(fn, block);
  summary->read = summary->written = (struct reg_set){{0}};
  for (MIRInstrRef ref = MIRGetLastInstr(block); ref; ref = MIRGetPreviousInstr(ref))
    step_backward_writing(&summary->read, ref, &summary->written);
  for (unsigned i = fn->ignores_live_ins ? 0 : MIRGetNumLiveIns(block); i-- > 0;)
    if (MIRIsWholeLiveIn(block, i))
      add_named(&summary->read, MIRGetLiveIn(block, i));
  if (!fn->is.tracks_liveness)
    memset(&summary->read, 0xff, sizeof summary->read);
  add_registers(&fn->liveness->spreading, &summary->read);
  fn->liveness->allowance = -1; /* a part of the solving is done now */
  summary->is_summarized = true;
  summary->is_edited = false;
}

/* The words of `spreading` that are not 0. In most functions they are few. */
struct words {
  unsigned count;
  uint8_t list[SET_WORDS];
};

/* Returns whether more is live into the block for what is live behind it. */
static bool let_through(struct block_liveness *block, const struct reg_set *behind,
                        const struct words *words) {
  uint64_t added = 0;
  for (unsigned i = words->count; i-- > 0;) {
    unsigned word = words->list[i];
    uint64_t more = behind->words[word] & ~(block->written.words[word] | block->in.words[word]);
    block->in.words[word] |= more;
    added |= more;
  }
  return added;
}

static void solve(struct function *fn) {
  start_liveness(fn);
  MIRBlockRef *layout = raw_memory(fn, MIRGetNumBlockIDs(fn->ref) * sizeof *layout);
  unsigned count = 0;
  FOR_EACH_BLOCK(block, fn) {
    struct block_liveness *summary = at(fn, layout[count++] = block);
    if (!summary->is_summarized || summary->is_edited)
      summarize(fn, block);
    summary->in = *live_for_caller(fn, block);
    for (unsigned word = 0; word < SET_WORDS; word++)
      summary->in.words[word] =
          (summary->in.words[word] & ~summary->written.words[word]) | summary->read.words[word];
    summary->notes = NULL;
    summary->passing = (struct reg_units){0};
    summary->has_notes = summary->is_settled = summary->was_asked = false;
  }
  struct words words = {0};
  for (unsigned word = 0; word < SET_WORDS; word++)
    if (fn->liveness->spreading.words[word])
      words.list[words.count++] = word;
  for (bool again = true; again;) {
    again = false;
    for (unsigned i = count; i-- > 0;) {
      struct block_liveness *summary = at(fn, layout[i]);
      if (summary->is_settled)
        continue;
      summary->is_settled = true;
      bool grew = false;
      for (unsigned n = MIRGetNumSuccessors(layout[i]); n-- > 0;)
        grew |= let_through(summary, &at(fn, MIRGetSuccessor(layout[i], n))->in, &words);
      again |= grew;
      for (unsigned n = grew ? MIRGetNumPredecessors(layout[i]) : 0; n-- > 0;)
        at(fn, MIRGetPredecessor(layout[i], n))->is_settled = false;
    }
  }
  fn->liveness->is_solved = true;
}

bool is_liveness_solved(const struct function *fn) {
  return fn->liveness && fn->liveness->is_solved;
}

void solve_liveness(struct function *fn) {
  if (!is_liveness_solved(fn))
    solve(fn);
}

static struct block_liveness *liveness_of(struct function *fn, MIRBlockRef block) {
  solve_liveness(fn);
  return at(fn, block);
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
  struct reg_set live = *live_for_caller(fn, block);
  for (unsigned i = MIRGetNumSuccessors(block); i-- > 0;)
    add_registers(&live, &at(fn, MIRGetSuccessor(block, i))->in);
  return with_unseen_readers(fn, live);
}

const struct reg_set *written_in(struct function *fn, MIRBlockRef block) {
  start_liveness(fn);
  if (!at(fn, block)->is_summarized)
    summarize(fn, block);
  return &at(fn, block)->written;
}

static uint64_t listed_live_in(MIRBlockRef block, struct reg_units units, bool only_whole) {
  uint64_t live = 0;
  for (unsigned i = MIRGetNumLiveIns(block); i-- > 0;)
    if (may_cover_physical(MIRGetLiveIn(block, i), units) &&
        (!only_whole || MIRIsWholeLiveIn(block, i)))
      live |= shared_units(units, units_of_register(MIRGetLiveIn(block, i)));
  return live;
}

uint64_t listed_live_out(MIRBlockRef block, struct reg_units units) {
  uint64_t live = 0;
  for (unsigned i = MIRGetNumSuccessors(block); i-- > 0;)
    live |= listed_live_in(MIRGetSuccessor(block, i), units, false);
  return live;
}

/* ---- Searching, which gives what solving would unless it runs out of its allowance ---- */

static uint64_t search_behind(struct function *fn, MIRBlockRef block, struct reg_units units,
                              uint64_t open);

/* The `open` units that are live into the block, less those that this search has sought there. */
static uint64_t search_from(struct function *fn, MIRBlockRef block, struct reg_units units,
                            uint64_t open) {
  struct liveness *liveness = fn->liveness;
  struct block_liveness *summary = at(fn, block);
  uint64_t sought = summary->search == liveness->search_count ? summary->searched : 0;
  summary->search = liveness->search_count;
  summary->searched = sought | open;
  open &= ~sought;
  if (!open || --liveness->allowance < 0)
    return 0;
  uint64_t live = fn->ignores_live_ins ? 0 : open & listed_live_in(block, units, true);
  open &= ~live;
  for (MIRInstrRef ref = MIRGetFirstInstr(block); ref && open; ref = MIRGetNextInstr(ref)) {
    if (--liveness->allowance < 0)
      return 0;
    struct access access = access_by(ref, units);
    live |= open & access.read;
    open &= ~(access.read | access.written);
  }
  return open ? live | search_behind(fn, block, units, open) : live;
}

static uint64_t search_behind(struct function *fn, MIRBlockRef block, struct reg_units units,
                              uint64_t open) {
  uint64_t live = open & units_in(live_for_caller(fn, block), units);
  for (unsigned i = 0; i < MIRGetNumSuccessors(block) && live != open; i++)
    live |= search_from(fn, MIRGetSuccessor(block, i), units, open & ~live);
  return live;
}

/* For SCC and VCC, which most questions are about, LLVM's lists are enough. */
static uint64_t live_units_out(struct function *fn, MIRBlockRef block, struct reg_units units,
                               uint64_t open) {
  if (is_flag(register_at(units.first)) && fn->is.tracks_liveness && !fn->ignores_live_ins)
    return open & listed_live_out(block, units);
  struct liveness *liveness = start_liveness(fn);
  if (!is_liveness_solved(fn) && fn->is.tracks_liveness) {
    liveness->search_count++;
    uint64_t found = search_behind(fn, block, units, open);
    if (liveness->allowance >= 0 || found == open)
      return found;
  }
  uint64_t live = units_in(live_for_caller(fn, block), units);
  for (unsigned i = MIRGetNumSuccessors(block); i-- > 0;)
    live |= units_in(&liveness_of(fn, MIRGetSuccessor(block, i))->in, units);
  return open & live;
}

/* ---- Within a block ---- */

static void add_notes(struct function *fn, MIRBlockRef block) {
  struct block_liveness *summary = liveness_of(fn, block);
  if (summary->has_notes)
    return;
  summary->has_notes = true;
  unsigned count = 0;
  FOR_EACH_INSTR(ref, block) {
    count++;
  }
  struct reg_set live = live_out(fn, block);
  for (MIRInstrRef ref = MIRGetLastInstr(block); count >= SPACING; count -= SPACING) {
    struct noted_set *noted = raw_memory(fn, sizeof *noted);
    for (unsigned n = 1; n <= SPACING; n++, ref = MIRGetPreviousInstr(ref)) {
      step_backward(&live, ref);
      if (n == SPACING)
        note_of_instr(fn, ref)->live_before = &noted->live;
    }
    noted->live = live;
    noted->next = summary->notes;
    summary->notes = noted;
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
    if (distance >= 2 * SPACING && (is_liveness_solved(fn) || --start_liveness(fn)->allowance < 0))
      add_notes(fn, block);
    const struct reg_set *noted = noted_before(fn, ref);
    if (noted)
      return live | (open & units_in(noted, units));
    struct access access = access_by(ref, units);
    live |= open & access.read;
    open &= ~(access.read | access.written);
  }
  return open ? live | live_units_out(fn, block, units, open) : live;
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
  struct block_liveness *summary = liveness_of(fn, block);
  if (summary->was_asked)
    add_notes(fn, block);
  summary->was_asked = true;
  MIRInstrRef known = summary->notes ? MIRGetNextInstr(ref) : NULL;
  while (known && !noted_before(fn, known))
    known = MIRGetNextInstr(known);
  struct reg_set live = known ? *noted_before(fn, known) : live_out(fn, block);
  for (MIRInstrRef below = known ? MIRGetPreviousInstr(known) : MIRGetLastInstr(block);
       below != ref; below = MIRGetPreviousInstr(below))
    step_backward(&live, below);
  return with_unseen_readers(fn, live);
}

/* ---- Keeping up with edits ---- */

void refresh_liveness(struct function *fn) {
  if (!fn->liveness)
    return;
  FOR_EACH_BLOCK(block, fn) {
    at(fn, block)->is_summarized &= !at(fn, block)->is_edited;
    if (!has_live_notes(fn, block))
      continue;
    FOR_EACH_INSTR(ref, block) {
      if (find_note(fn, ref))
        find_note(fn, ref)->live_before = NULL;
    }
  }
  fn->liveness->is_solved = false;
}

void forget_liveness(struct function *fn) {
  refresh_liveness(fn);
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

bool has_live_notes(const struct function *fn, MIRBlockRef block) {
  return is_liveness_solved(fn) && at(fn, block)->notes;
}

bool note_live_in(struct function *fn, MIRBlockRef block, struct reg_units units) {
  if (!is_liveness_solved(fn) || units_in(&at(fn, block)->in, units) == all_units(units))
    return false;
  add_units(&at(fn, block)->in, units, all_units(units));
  return true;
}

bool is_dead_throughout(const struct function *fn, MIRBlockRef block, struct reg_units units) {
  return is_liveness_solved(fn) && !units_in(&at(fn, block)->in, units) &&
         !units_in(&at(fn, block)->written, units);
}

void note_live_up_to(struct function *fn, MIRBlockRef block, MIRInstrRef end,
                     struct reg_units units) {
  struct block_liveness *summary = at(fn, block);
  const struct reg_set *last = NULL;
  for (MIRInstrRef ref = summary->notes ? end : NULL; ref && !last; ref = MIRGetPreviousInstr(ref))
    last = noted_before(fn, ref);
  for (struct noted_set *noted = end && !last ? NULL : summary->notes; noted;
       noted = &noted->live == last ? NULL : noted->next)
    add_units(&noted->live, units, all_units(units));
  if (!end)
    summary->passing = units;
}

bool was_passed_through(const struct function *fn, MIRBlockRef block, struct reg_units units) {
  return is_liveness_solved(fn) &&
         shared_units(units, at(fn, block)->passing) == all_units(units) &&
         !units_in(&at(fn, block)->written, units);
}

void note_written(struct function *fn, MIRBlockRef block, struct reg_units units) {
  if (fn->liveness && at(fn, block)->is_summarized)
    add_units(&at(fn, block)->written, units, all_units(units));
}

void note_edited(struct function *fn, MIRBlockRef block) {
  if (fn->liveness)
    at(fn, block)->is_edited = true;
}
