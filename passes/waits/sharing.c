/* One wait for two results: the later one is made before the wait for the earlier one. */
#include "passes/waits/rules.h"

enum { SHARE_LOAD_WAIT, REORDER_LDS_LOADS, SHARE_PERMUTE_WAIT, SHARE_ALU_WAIT, RENAME_PAST_LOAD };

struct rule shared_wait_rules[] = {
    {"share-load-wait", "A load moves up, so that the wait for an earlier one covers it",
     .group = EXTRA, .prices_waits = true},
    {"reorder-lds-loads",
     "Off by default: an LDS load passes one that is under way with it, to share its wait",
     .group = EXTRA, .prices_waits = true, .is_off_by_default = true},
    {"share-permute-wait", "Two permutes of lanes change places, so that one wait covers both",
     .group = EXTRA, .prices_waits = true},
    {"share-alu-wait", "A write of an SGPR moves up, so that an earlier s_wait_alu covers it",
     .group = EXTRA, .prices_waits = true},
    {"rename-past-load",
     "A result gets another register, instead of waiting for a load into its own", .group = EXTRA,
     .prices_waits = true},
    END_OF_RULES};

enum { REACH = 128, MAX_GROUP = 8 };

struct group {
  struct hoist hoists[MAX_GROUP + 1];
  unsigned count;
};

/* Lists, in their order, the results between `top` and `waiter` for which that is the first to
 * wait. */
static bool find_group(struct line *top, const struct line *waiter, enum counter counter,
                       struct group *group) {
  group->count = 0;
  unsigned distance = 0;
  for (struct line *line = top->next; line != waiter; line = line->next) {
    if (line->is_barrier || ++distance == REACH)
      return false;
    if (line->awaited_by != waiter || line->counter != counter)
      continue;
    if (group->count == MAX_GROUP)
      return false;
    group->hoists[group->count++].line = line;
  }
  return group->count;
}

static void note_shared(const struct group *group, struct line *earlier, struct line *waiter,
                        enum counter counter) {
  for (unsigned i = 0; i < group->count; i++)
    group->hoists[i].line->awaited_by = earlier;
  waiter->needs[counter] = NULL;
  waiter->waits = waiter->waits_early;
  for (unsigned other = 0; other < COUNTERS; other++)
    waiter->waits |= waiter->needs[other] != NULL;
  if (!waiter->relies_on || waiter->relies_on->number < earlier->number)
    waiter->relies_on = earlier;
}

/* ---- Loads ---- */

static uint64_t kind_of(const struct line *line) {
  return layout_of(line->opcode)->traits &
         (IS_LDS | IS_FLAT | IS_SCRATCH | IS_GLOBAL | IS_BUFFER | IS_IMAGE | MAY_LOAD | MAY_STORE);
}

/* `awaited` gets a slot nearer to its wait for each load of the group that was under way with it.
 */
static unsigned count_under_way(const struct line *awaited, const struct line *earlier,
                                const struct line *waiter) {
  unsigned count = 0;
  for (const struct line *line = awaited->next; line != earlier; line = line->next)
    count += line->counter == awaited->counter && line->awaited_by == waiter;
  return count;
}

static unsigned slots_between(const struct line *upper, const struct line *lower) {
  unsigned slots = 0;
  for (const struct line *line = upper->next; line != lower; line = line->next)
    slots += 1 + line->waits;
  return slots;
}

/* The rule that allows the move, or NULL. By default no load ends nearer to its wait; the group
 * closes up, so none of it loses more than its first. On request an LDS load may lose the one slot
 * that the wait saves, so that nothing behind that issues later. */
static struct rule *rule_for(const struct group *group, const struct line *awaited,
                             const struct line *earlier, const struct line *waiter) {
  unsigned lost = count_under_way(awaited, earlier, waiter);
  if (!lost &&
      slots_between(awaited, earlier) + group->count >= slots_between(group->hoists->line, waiter))
    return &shared_wait_rules[SHARE_LOAD_WAIT];
  return awaited->counter == LDS && lost <= 1 ? &shared_wait_rules[REORDER_LDS_LOADS] : NULL;
}

/* Vector memory loads leave only a clause that they make up alone, and join one of their kind. As
 * they return in order, a load right before one of the group is in the group too. */
static bool keeps_clauses(const struct order *order, const struct group *group,
                          const struct line *awaited) {
  for (unsigned i = 0; i < group->count; i++) {
    const struct line *load = group->hoists[i].line;
    bool is_last = i + 1 == group->count || load->next != group->hoists[i + 1].line;
    if (kind_of(load) != kind_of(awaited) || !may_leave(order, load) ||
        (is_last && kind_of(load->next) == kind_of(load)))
      return false;
  }
  return true;
}

/* ds_bpermute_b32 v2, v8, v0        v_mul_f32 v1, v1, v9
 * v_mul_f32 v1, v1, v9              ds_bpermute_b32 v3, v8, v1
 * ds_bpermute_b32 v3, v8, v1   ->   ds_bpermute_b32 v2, v8, v0
 * s_waitcnt lgkmcnt(1)              s_waitcnt lgkmcnt(0)
 * v_add_f32 v0, v0, v2              v_add_f32 v0, v0, v2
 * s_waitcnt lgkmcnt(0)              v_add_f32 v1, v1, v3
 * v_add_f32 v1, v1, v3
 *
 * A permute takes a fixed time, so the second has arrived when its own wait would be over. */
static bool share_permute_wait(struct order *order, struct line *earlier, struct line *waiter) {
  struct line *first = earlier->needs[LDS], *second = waiter->needs[LDS];
  struct group group = {.count = 0};
  if (!is_permute(second->opcode) || (first->next != second && first->next->next != second) ||
      lowest_place(first, second->next) != second->next)
    return false;
  for (struct line *line = first->next; line != second->next; line = line->next) {
    if (line->waits)
      return false;
    group.hoists[group.count++].line = line;
  }
  if (!commit_hoists(order, &shared_wait_rules[SHARE_PERMUTE_WAIT], group.hoists, group.count,
                     first, 1))
    return false;
  note_shared(&group, earlier, waiter, LDS);
  return true;
}

/* scratch_load_b32 v3, off, off offset:8        scratch_load_b32 v9, off, off offset:12
 * s_waitcnt vmcnt(0)                            scratch_load_b32 v3, off, off offset:8
 * v_cmp_ge_i32 s0, v2, v3                  ->   s_waitcnt vmcnt(0)
 * scratch_load_b32 v3, off, off offset:12       v_cmp_ge_i32 s0, v2, v3
 * s_waitcnt vmcnt(0)                            v_cmp_ge_i32 s1, v2, v9
 * v_cmp_ge_i32 s1, v2, v3 */
static bool share_load_wait(struct order *order, struct line *earlier, struct line *waiter,
                            enum counter counter) {
  struct line *awaited = earlier->needs[counter];
  struct group group;
  bool is_lds = counter == LDS;
  if (is_permute(awaited->opcode))
    return share_permute_wait(order, earlier, waiter);
  if (!find_group(awaited, waiter, counter, &group) ||
      awaited->overtaken + group.count >= (is_lds ? 2 : 1) * MAX_GROUP ||
      (!is_lds && !keeps_clauses(order, &group, awaited)))
    return false;
  struct rule *rule = rule_for(&group, awaited, earlier, waiter);
  if (!rule || shortcut(!is_enabled(order->fn, rule)))
    return false;
  for (struct hoist *hoist = group.hoists; hoist < group.hoists + group.count; hoist++)
    if ((is_lds && !may_leave(order, hoist->line)) ||
        !plan_hoist(order, hoist->line, awaited, group.count == 1 ? RENAME_IF_NEEDED : KEEP_NAME, 0,
                    hoist))
      return false;
  if (!is_lds && !can_be_replayed(order, awaited, group.hoists, group.count))
    return false;
  /* The wait that goes pays for one no-op. */
  struct span span = span_around(order, awaited, waiter);
  if ((order->fn->generation < GFX10 &&
       !is_quicker(order, span, time_of(order, span) + 2, group.hoists, group.count, awaited)) ||
      !commit_hoists(order, rule, group.hoists, group.count, awaited, 1))
    return false;
  awaited->overtaken += group.count;
  note_shared(&group, earlier, waiter, counter);
  return true;
}

/* ---- s_wait_alu ---- */

/* v_add_co_u32 v0, vcc_lo, v0, v4                 v_add_co_u32 v0, s8, v0, v4
 * s_wait_alu depctr_va_vcc(0)                     v_add_co_u32 v2, s9, v2, v6
 * v_add_co_ci_u32 v1, null, v1, v5, vcc_lo   ->   s_wait_alu depctr_va_sdst(0)
 * v_add_co_u32 v2, vcc_lo, v2, v6                 v_add_co_ci_u32 v1, null, v1, v5, s8
 * s_wait_alu depctr_va_vcc(0)                     v_add_co_ci_u32 v3, null, v3, v7, s9
 * v_add_co_ci_u32 v3, null, v3, v7, vcc_lo
 *
 * VCC has a counter of its own, so both results leave it. */
static bool share_alu_wait(struct order *order, struct line *earlier, struct line *waiter,
                           enum counter counter) {
  struct group group;
  if (!find_group(earlier, waiter, counter, &group))
    return false;
  unsigned count = group.count;
  for (struct hoist *hoist = group.hoists; hoist < group.hoists + count; hoist++) {
    enum naming naming = counter == VALU_VCC                  ? RENAME
                         : count == 1 && counter == VALU_SGPR ? RENAME_IF_NEEDED
                                                              : KEEP_NAME;
    if ((naming == RENAME && count > 1) || !may_leave(order, hoist->line) ||
        !plan_hoist(order, hoist->line, earlier, naming, 0, hoist))
      return false;
  }
  struct line *first =
      counter == SALU_SGPR || earlier->needs[VALU_SGPR] ? NULL : earlier->needs[VALU_VCC];
  if (first && !plan_hoist(order, first, first, RENAME,
                           group.hoists->plan.def ? group.hoists->plan.to.reg
                                                  : result_of(order->fn, group.hoists->line).reg,
                           &group.hoists[count++]))
    return false;
  struct span span = span_around(order, earlier, waiter);
  if (!is_quicker(order, span, time_of(order, span) + 2, group.hoists, count, earlier) ||
      !commit_hoists(order, &shared_wait_rules[SHARE_ALU_WAIT], group.hoists, count, earlier, 1))
    return false;
  if (first) {
    earlier->needs[VALU_SGPR] = first;
    earlier->needs[VALU_VCC] = NULL;
  }
  note_shared(&group, earlier, waiter, counter);
  return true;
}

/* ---- A result that nothing reads ---- */

/* ds_load_b64 v[2:3], v1        ds_load_b64 v[2:3], v1
 * s_waitcnt lgkmcnt(0)     ->   v_and_b32 v7, 0xff, v6
 * v_and_b32 v3, 0xff, v6 */
static bool rename_past_load(struct order *order, struct line *line) {
  struct hoist hoist;
  if (!has_trait(line->opcode, IS_VALU) || !is_vgpr(order->fn, result_of(order->fn, line)) ||
      !plan_hoist(order, line, line, RENAME, 0, &hoist))
    return false;
  return commit_hoists(order, &shared_wait_rules[RENAME_PAST_LOAD], &hoist, 1, line, 1);
}

void rename_past_loads(struct order *order, MIRBlockRef block) {
  bool is_renamed = false;
  FOR_EACH_LINE(line, order, block) {
    is_renamed |= line->overwrites_load && rename_past_load(order, line);
  }
  if (shortcut(is_renamed))
    trace_block(order, block);
}

void share_waits(struct order *order, MIRBlockRef block) {
  struct line *waiters[COUNTERS] = {0}; /* the last for each */
  bool is_changed = false;
  FOR_EACH_LINE(line, order, block) {
    for (enum counter counter = 0; counter < COUNTERS && line->waits; counter++) {
      struct line **earlier = &waiters[counter == VALU_VCC ? VALU_SGPR : counter];
      if (!line->needs[counter] || counter == SMEM)
        continue;
      if (*earlier &&
          (counter <= LDS ? share_load_wait : share_alu_wait)(order, *earlier, line, counter))
        is_changed = true;
      else
        *earlier = line;
    }
  }
  if (shortcut(is_changed))
    trace_block(order, block);
}
