/* Reading a function into lines, and moving them. */
#include "core/analysis/order.h"
#include "core/analysis/cfg.h"
#include "core/analysis/memory.h"
#include "core/analysis/wait-model.h"

__attribute__((flatten)) void reread_line(struct order *order, struct line *line) {
  MIRInstrRef ref = line->ref;
  unsigned count = MIRGetNumOperands(ref);
  line->opcode = MIRGetOpcode(ref);
  struct touch *next = line->touches = raw_memory(order->fn, count * sizeof *next);
  uint64_t reads = 0, writes = 0;
  bool stops = is_barrier(line->opcode) || line->opcode == BUNDLE ||
               (MIRGetInstrFlags(ref) & (MIRFrameSetup | MIRFrameDestroy));
  for (unsigned i = 0; i < count; i++) {
    unsigned reg = MIRGetRegister(ref, i);
    bool is_state = reg == EXEC || reg == MODE;
    if (!reg || (is_state && !MIRIsDef(ref, i)))
      continue;
    /* Most operands are plain reads. */
    if (!MIRIsDef(ref, i) && !MIRIsUndef(ref, i) && is_physical_number(reg)) {
      *next = (struct touch){units_named_by(reg), READS, false};
      reads |= next->units.count ? hash_of(next++->units) : 0;
      continue;
    }
    struct touch touch = touch_at(ref, i);
    if (!touch.effect || !touch.units.count)
      continue;
    *next++ = touch;
    if (touch.effect & READS)
      reads |= hash_of(touch.units);
    if (touch.effect & WRITES) {
      writes |= hash_of(touch.units);
      stops |= is_state || reg == EXEC_LO || reg == EXEC_HI;
    }
  }
  line->touch_count = next - line->touches;
  line->reads = reads;
  line->writes = writes;
  /* Frame directives and labels describe the instruction beside them. */
  line->is_barrier = stops || (has_trait(line->opcode, IS_META) && !line->touch_count);
}

struct line *first_line(struct order *order, MIRBlockRef block) {
  struct line **start = &order->starts[MIRGetBlockNumber(block)];
  if (*start)
    return (*start)->next;
  struct line *ends = NEW(order->fn, struct line, 2), *last = *start = ends;
  bool is_grouped = false;
  FOR_EACH_INSTR(ref, block) {
    last->next = raw_memory(order->fn, sizeof *last); /* tracing fills in the rest */
    last->next->previous = last;
    last = last->next;
    last->ref = ref;
    last->data = NULL;
    reread_line(order, last);
    is_grouped |= last->opcode == SCHED_GROUP_BARRIER || last->opcode == IGLP_OPT;
  }
  last->next = &ends[1];
  ends[1].previous = last;
  ends[0].is_barrier = ends[1].is_barrier = true;
  ends[0].opcode = ends[1].opcode = KILL;
  for (; is_grouped && last; last = last->previous)
    last->is_barrier = true;
  return ends->next;
}

static void note_sgprs(struct order *order) {
  struct dword_set guarded = {0}, salu_written = {0};
  FOR_EACH_BLOCK(block, order->fn) {
    FOR_EACH_INSTR(ref, block) {
      struct footprint in = footprint_at(ref);
      /* A callee takes every pair as guarded, and so does its caller from then on. */
      guarded.sgprs |= leaves_function(in.opcode)      ? ~(sgpr_set)0
                       : has_trait(in.opcode, IS_VALU) ? whole_pairs(in.reads.sgprs)
                                                       : 0;
      salu_written.sgprs |= has_trait(in.opcode, IS_SALU) ? whole_pairs(in.writes.sgprs) : 0;
    }
  }
  add_dword_set(&order->guarded, &guarded);
  add_dword_set(&order->salu_written, &salu_written);
}

/* A load further up has hardly ever not arrived by the end of the loop. */
static bool is_near_end_of_loop(const struct block *block) {
  enum { REACH = 8 };
  const struct loop *loop = block->loop;
  return loop && (loop->count <= REACH || block->index >= loop->blocks[loop->count - REACH]->index);
}

struct order *read_order(struct function *fn) {
  enum { DWORD_COUNT = UNIT_COUNT / 2 + 1 };
  struct order *order = NEW(fn, struct order, 1);
  order->fn = fn;
  order->starts = NEW(fn, struct line *, MIRGetNumBlockIDs(fn->ref));
  order->loading = NEW(fn, struct reg_set *, MIRGetNumBlockIDs(fn->ref));
  order->writers = raw_memory(fn, DWORD_COUNT * sizeof(struct line *));
  order->has_writer = NEW(fn, bool, DWORD_COUNT);
  if (fn->generation >= GFX12)
    note_sgprs(order);
  /* The caller's own trace of a loop then knows what the last iteration left loading. */
  FOR_EACH_BLOCK(block, fn) {
    if (is_near_end_of_loop(block_of(fn, block)))
      trace_loads(order, block);
  }
  return order;
}

/* ---- Moving ---- */

static bool conflict(const struct touch *upper, const struct touch *lower, unsigned renamed) {
  return upper->units.first < lower->units.first + lower->units.count &&
         lower->units.first < upper->units.first + upper->units.count &&
         !(upper->is_dead && lower->is_dead &&
           upper->units.first == register_table[SCC].first_unit) &&
         !(lower->effect == WRITES && renamed &&
           shared_units(lower->units, units_of_register(renamed)));
}

static bool share_register(const struct line *upper, const struct line *lower, unsigned renamed) {
  const struct touch *end = lower->touches + lower->touch_count;
  for (const struct touch *a = upper->touches; a < upper->touches + upper->touch_count; a++)
    for (const struct touch *b = lower->touches; b < end; b++)
      if (((a->effect | b->effect) & WRITES) && conflict(a, b, renamed))
        return true;
  return false;
}

static inline bool must_precede(const struct line *upper, const struct line *lower,
                                unsigned renamed) {
  bool may_share =
      (upper->writes & (lower->reads | lower->writes)) | (upper->reads & lower->writes);
  return upper->is_barrier || lower->is_barrier || lower->relies_on == upper ||
         (may_share && share_register(upper, lower, renamed)) ||
         (accesses_memory(lower->opcode) && accesses_memory(upper->opcode) &&
          !may_pass_access(lower->ref, upper->ref));
}

struct line *highest_place(struct line *line, const struct line *limit, unsigned renamed) {
  struct line *place = line;
  while (!line->waits && place != limit && !must_precede(place->previous, line, renamed))
    place = place->previous;
  return place;
}

struct line *lowest_place(const struct line *line, const struct line *limit) {
  struct line *place = line->next;
  while (place != limit && !must_precede(line, place, 0))
    place = place->next;
  return place;
}

static bool is_clause(const struct line *upper, const struct line *lower) {
  return accesses_memory(upper->opcode) && accesses_memory(lower->opcode) &&
         has_trait(upper->opcode, IS_LDS) == has_trait(lower->opcode, IS_LDS);
}

bool follows_store(const struct order *order, const struct line *line) {
  return order->fn->generation < GFX10 && has_trait(line->previous->opcode, MAY_STORE) &&
         has_trait(line->previous->opcode, IS_BUFFER);
}

/* Two accesses that come to be neighbours get an s_clause, or a no-op if they share a register. */
bool may_leave(const struct order *order, const struct line *line) {
  return !line->is_barrier && !follows_store(order, line) &&
         (!is_clause(line->previous, line->next) || has_trait(line->next->opcode, IS_LDS));
}

bool may_arrive_before(const struct order *order, const struct line *line) {
  return (line->ref || !line->next) && !follows_store(order, line) &&
         !is_clause(line->previous, line);
}

void move_line(struct line *line, struct line *before) {
  if (line == before)
    return;
  line->previous->next = line->next;
  line->next->previous = line->previous;
  line->previous = before->previous;
  line->next = before;
  line->previous->next = before->previous = line;
}

void add_touches(struct reg_set *set, const struct line *line, unsigned effect) {
  for (const struct touch *touch = line->touches; touch < line->touches + line->touch_count;
       touch++)
    if (touch->effect & effect)
      add_units(set, touch->units, all_units(touch->units));
}

bool add_loading(const struct line *line, struct reg_set *set) {
  enum { REACH = 64 };
  const struct line *above = line->previous;
  for (unsigned distance = 0; above->previous && distance < REACH;
       distance++, above = above->previous)
    if (above->counter <= SMEM && (!above->awaited_by || above->awaited_by->number >= line->number))
      add_touches(set, above, WRITES);
  return !above->previous;
}

void add_slow_registers(const struct order *order, const struct line *line, struct reg_set *set) {
  enum { MFMA_SLOTS = 19, STORE_SLOTS = 2 };
  if (add_loading(line, set) && order->entering)
    add_registers(set, order->entering);
  const struct line *above = line->previous;
  for (unsigned distance = 0;
       order->fn->generation < GFX10 && above->previous && distance < MFMA_SLOTS;
       distance++, above = above->previous)
    if (has_trait(above->opcode, distance < STORE_SLOTS ? MAY_STORE | IS_MFMA : IS_MFMA))
      add_touches(set, above, READS | WRITES);
}
