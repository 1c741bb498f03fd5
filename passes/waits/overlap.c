/* One trip to memory for two: loads go up before the wait for earlier ones.
 *
 * global_load_b32 v3, v[0:1], off           global_load_b32 v3, v[0:1], off
 * s_waitcnt vmcnt(0)                        v_add_nc_u32 v5, s4, v5
 * v_fmac_f32 v2, v3, v4                     global_load_b32 v6, v5, s[0:1]
 * v_add_nc_u32 v5, s4, v5              ->   s_waitcnt vmcnt(1)
 * global_load_b32 v3, v5, s[0:1]            v_fmac_f32 v2, v3, v4
 * s_waitcnt vmcnt(0)                        s_waitcnt vmcnt(0)
 * v_fmac_f32 v2, v3, v4                     v_fmac_f32 v2, v6, v4
 *
 * The scheduler leaves such code where its own order would have cost a wave, or where the allocator
 * has reused a register. Only now is it known how many registers are spare. */
#include "passes/waits/rules.h"

enum { OVERLAP_LOADS, RENAME_FOR_OVERLAP };

struct rule overlap_rules[] = {
    {"overlap-loads", "Loads and their addresses move up before the wait for earlier loads",
     .group = EXTRA, .prepares = true},
    {"rename-for-overlap", "A result gets another register, so that overlap-loads can move it",
     .group = EXTRA, .prepares = true},
    END_OF_RULES};

enum { REACH = 96, MAX_RISING = 32 };

/* The loads behind a stall, and what they need from behind it. */
struct rising {
  struct line *stall;
  struct reg_set loading;          /* at the stall */
  struct reg_set named;            /* by the lines that rise */
  struct hoist hoists[MAX_RISING]; /* filled from the end, down to `first` */
  unsigned first;
};

static bool touches_any(const struct line *line, const struct reg_set *set, unsigned effect) {
  for (unsigned i = 0; i < line->touch_count; i++)
    if ((line->touches[i].effect & effect) && units_in(set, line->touches[i].units))
      return true;
  return false;
}

/* A flat load may be one of LDS, and so returns out of order. A wait is then for all. */
static bool returns_in_order(const struct line *line) {
  return line->counter == VMEM &&
         (!has_trait(line->opcode, IS_FLAT) || has_trait(line->opcode, IS_GLOBAL | IS_SCRATCH));
}

static bool can_rise(const struct line *line) {
  return (!line->waits || line->overwrites_load) &&
         (line->counter > SMEM || returns_in_order(line));
}

static bool find_rising(struct rising *rising, struct line *last) {
  struct reg_set needed = {{0}};
  unsigned distance = 0;
  for (struct line *line = last; line != rising->stall; line = line->previous) {
    if (++distance == REACH)
      return false;
    if (line->counter != VMEM && !touches_any(line, &needed, WRITES))
      continue;
    if (!rising->first || !can_rise(line))
      return false;
    rising->hoists[--rising->first] = (struct hoist){.line = line};
    for (unsigned i = 0; i < line->touch_count; i++)
      if (line->touches[i].effect & WRITES)
        remove_units(&needed, line->touches[i].units, all_units(line->touches[i].units));
    add_touches(&needed, line, READS);
    add_touches(&rising->named, line, READS | WRITES);
  }
  add_loading(rising->stall, &rising->loading);
  return !share_units(&needed, &rising->loading);
}

static bool rename_for_overlap(struct order *order, const struct renaming *plan) {
  return commit_renaming(begin_edit(order->fn, &overlap_rules[RENAME_FOR_OVERLAP], plan->def->ref),
                         order, plan);
}

/* Renames the line's result if that is what keeps it from standing before the stall. */
static bool rename_own_result(struct order *order, const struct rising *rising, struct line *line) {
  enum naming naming = touches_any(line, &rising->loading, WRITES) ? RENAME : RENAME_IF_NEEDED;
  struct hoist hoist;
  return plan_hoist(order, line, rising->stall, naming, 0, &hoist) &&
         (!hoist.plan.def || rename_for_overlap(order, &hoist.plan));
}

/* Half of an address cannot be renamed, nor can a value that lives long. The value that the
 * register held before may. */
static bool rename_old_value(struct order *order, struct rising *rising, const struct line *line,
                             MIROperand result) {
  struct line *def = line->previous;
  for (unsigned n = 0; !units_touched(def, units_of(result), WRITES); n++, def = def->previous)
    if (n == REACH || def->is_barrier)
      return false;
  struct renaming plan;
  if (is_dual_issue(def->opcode) || !plan_renaming(order, def, result_of(order->fn, def), &plan))
    return false;
  plan.avoided = &rising->named;
  if (!choose_register(order, &plan, def, ANY_BANK, 0) || !rename_for_overlap(order, &plan))
    return false;
  rising->loading = (struct reg_set){{0}};
  add_loading(rising->stall, &rising->loading);
  return true;
}

/* Such an edit spans a long stretch, and a load may need several. To save compile time, a function
 * gets only so many. */
static bool take_allowance(struct order *order) {
  enum { FREE_VALUES = 16, INSTRUCTIONS_PER_VALUE = 64 };
  return order->old_values++ <
         FREE_VALUES + survey_of(order->fn)->instr_count / INSTRUCTIONS_PER_VALUE;
}

static bool free_result(struct order *order, struct rising *rising, struct line *line) {
  enum { MAX_OLD_VALUES = 4 };
  MIROperand result = MIRGetOperand(line->ref, 0);
  for (unsigned n = 0; !rename_own_result(order, rising, line); n++)
    if (n == MAX_OLD_VALUES || highest_place(line, rising->stall, result.reg) != rising->stall ||
        !take_allowance(order) || !rename_old_value(order, rising, line, result))
      return false;
  return true;
}

/* The trace's waits do not hold the line back: find_rising() has looked at what it reads. */
static bool clear_way(struct order *order, struct rising *rising, struct line *line) {
  struct line *relies_on = line->relies_on;
  bool waits = line->waits;
  line->relies_on = NULL;
  line->waits = false;
  bool is_clear = may_leave(order, line) && free_result(order, rising, line);
  line->relies_on = relies_on;
  line->waits = waits;
  return is_clear;
}

static bool commit_rise(struct order *order, const struct rising *rising) {
  for (unsigned n = rising->first; n < MAX_RISING; n++) {
    const struct line *line = rising->hoists[n].line;
    if (accesses_memory(line->opcode) && accesses_memory(line->previous->opcode) &&
        !can_be_replayed(order, line, NULL, 0))
      return false;
  }
  return commit_hoists(order, &overlap_rules[OVERLAP_LOADS], rising->hoists + rising->first,
                       MAX_RISING - rising->first, rising->stall, 0);
}

/* Each line goes up in the list, to make way for the next. If one cannot, the others go back, and
 * keep their new registers. */
static bool rise(struct order *order, struct rising *rising) {
  struct line *followers[MAX_RISING] = {0};
  unsigned n = rising->first;
  for (; n < MAX_RISING && clear_way(order, rising, rising->hoists[n].line); n++) {
    followers[n] = rising->hoists[n].line->next;
    move_line(rising->hoists[n].line, rising->stall);
  }
  if (n == MAX_RISING && commit_rise(order, rising))
    return true;
  while (n-- > rising->first)
    move_line(rising->hoists[n].line, followers[n]);
  return false;
}

/* All the loads up to `last` move, or none: only so is a trip saved, and no clause broken. */
static bool overlap(struct order *order, struct line *stall, struct line *last) {
  if (stall->counter == VMEM || !returns_in_order(stall->needs[VMEM]) ||
      follows_store(order, stall))
    return false;
  struct rising rising;
  rising.stall = stall;
  rising.named = rising.loading = (struct reg_set){{0}};
  rising.first = MAX_RISING;
  if (!find_rising(&rising, last) || !rise(order, &rising))
    return false;
  for (unsigned n = rising.first; n < MAX_RISING; n++)
    rising.hoists[n].line->number = stall->number - 1;
  return true;
}

void overlap_loads(struct order *order, MIRBlockRef block) {
  struct line *stall = NULL; /* the last line that waits for a load issued since the one before */
  struct line *last_load = first_line(order, block);
  bool is_changed = false;
  FOR_EACH_LINE(line, order, block) {
    if (line->needs[VMEM] && (!stall || line->needs[VMEM]->number >= stall->number)) {
      if (stall && overlap(order, stall, last_load))
        is_changed = true;
      else
        stall = line;
    }
    if (line->counter == VMEM)
      last_load = line;
  }
  if (shortcut(is_changed))
    trace_block(order, block);
}
