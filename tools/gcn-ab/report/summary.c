#include "report/summary.h"

#include "base/command.h"
#include "base/text.h"

static void add_figures(struct target_summary *summary, const struct pair *pair) {
  bool affected = pair_is_affected(pair);
  summary->compared++;
  summary->affected += affected;
  for (int figure = 0; figure < FIGURE_COUNT; figure++) {
    if (!pair_has_figure(pair, figure))
      continue;
    struct total *total = &summary->totals[figure];
    total->functions++;
    total->helped += pair_loss(pair, figure) < 0;
    total->hurt += pair_loss(pair, figure) > 0;
    for (int side = 0; side < SIDE_COUNT; side++) {
      total->all[side] += pair->side[side]->figures[figure];
      total->affected[side] += affected ? pair->side[side]->figures[figure] : 0;
    }
  }
}

static void add_verdict(struct run_total *total, const struct verdict *verdict) {
  total->functions++;
  total->verdicts[verdict->kind]++;
  total->instructions += verdict->instructions;
  total->covered += verdict->covered;
}

static void add_mark(GArray *marks, const char *mark) {
  unsigned i = 0;
  while (i < marks->len && g_array_index(marks, struct mark_count, i).mark != mark)
    i++;
  if (i == marks->len)
    g_array_append_vals(marks, &(struct mark_count){mark, 0}, 1);
  g_array_index(marks, struct mark_count, i).functions++;
}

static void add_pair(struct summary *summary, struct target_summary *target, struct pair *pair) {
  g_ptr_array_add(target->pairs, pair);
  target->regressions += pair_is_regression(pair, summary->comparison->gates);
  if (pair_is_compared(pair))
    add_figures(target, pair);
  else
    target->only[pair->side[SIDE_A] ? SIDE_A : SIDE_B]++;
  if (pair->run)
    add_verdict(&target->run, pair->run);
  for (int side = 0; side < SIDE_COUNT; side++) {
    summary->functions[side] += pair->side[side] != NULL;
    if (pair->side[side] && pair->side[side]->mark)
      add_mark(summary->marks[side], pair->side[side]->mark);
  }
}

static void add_failure(GArray *failures, const struct unit *unit, enum side side,
                        const struct failure *failure) {
  if (failure)
    g_array_append_vals(failures, &(struct failed_input){unit, side, failure}, 1);
}

static void add_failures(GArray *failures, const struct unit *unit) {
  const struct compile *a = &unit->compiles[SIDE_A], *b = &unit->compiles[SIDE_B];
  add_failure(failures, unit, BOTH_SIDES, unit->failure);
  if (a->failure && b->failure && g_str_equal(a->failure->cause, b->failure->cause)) {
    add_failure(failures, unit, BOTH_SIDES, a->failure);
  } else {
    add_failure(failures, unit, SIDE_A, a->failure);
    add_failure(failures, unit, SIDE_B, b->failure);
  }
}

/* `places` has the index, from 1, of each warning that has been met. */
static void add_warnings(GArray *warnings, GHashTable *places, const struct unit *unit) {
  for (unsigned i = 0; i < unit->warnings->len; i++) {
    struct warning warning = g_array_index(unit->warnings, struct warning, i);
    g_autofree char *key = g_strconcat(side_key(warning.side), " ", warning.text, NULL);
    unsigned place = GPOINTER_TO_UINT(g_hash_table_lookup(places, key));
    if (place) {
      g_array_index(warnings, struct repeated_warning, place - 1).warning.count += warning.count;
      continue;
    }
    g_array_append_vals(warnings, &(struct repeated_warning){unit, warning}, 1);
    g_hash_table_insert(places, g_steal_pointer(&key), GUINT_TO_POINTER(warnings->len));
  }
}

static bool is_never_measured(const struct summary *summary, enum figure figure) {
  unsigned compared = 0, measured = 0;
  for (unsigned i = 0; i < summary->target_count; i++) {
    compared += summary->targets[i].compared;
    measured += summary->targets[i].totals[figure].functions;
  }
  return compared && !measured;
}

static void add_notes(struct summary *summary) {
  const struct comparison *comparison = summary->comparison;
  if (comparison->shard.count > 1)
    g_ptr_array_add(summary->notes, g_strdup_printf(SHARD_NOTE "%u/%u.", comparison->shard.index,
                                                    comparison->shard.count));
  command_add_all(summary->notes, comparison->notes);
  /* The figures from cycles on need an option, or are missing from the first release's reports. */
  for (int figure = FIGURE_CYCLES; figure < FIGURE_COUNT; figure++)
    if (comparison->gates[figure].is_on && is_never_measured(summary, figure))
      g_ptr_array_add(summary->notes,
                      g_strdup_printf(GATE_NOTE "%s, which was not measured on both sides.",
                                      figure_infos[figure].key));
}

struct summary summary_of(const struct comparison *comparison) {
  struct summary summary = {.comparison = comparison,
                            .targets = g_new(struct target_summary, comparison->targets->len),
                            .target_count = comparison->targets->len,
                            .failures = g_array_new(false, false, sizeof(struct failed_input)),
                            .warnings = g_array_new(false, false, sizeof(struct repeated_warning)),
                            .marks = {g_array_new(false, false, sizeof(struct mark_count)),
                                      g_array_new(false, false, sizeof(struct mark_count))},
                            .notes = strings_new()};
  g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  const GPtrArray *units = comparison->units;
  for (unsigned i = 0, next = 0; i < summary.target_count; i++) {
    struct target_summary *target = &summary.targets[i];
    *target = (struct target_summary){.target = comparison->targets->pdata[i],
                                      .pairs = g_ptr_array_new()};
    for (; next < units->len && ((struct unit *)units->pdata[next])->target == target->target;
         next++) {
      const struct unit *unit = units->pdata[next];
      for (unsigned j = 0; j < unit->pairs->len; j++)
        add_pair(&summary, target, unit->pairs->pdata[j]);
      for (int side = 0; side < SIDE_COUNT; side++)
        rule_counts_add_all(&target->rules[side], unit->compiles[side].rule_counts);
      add_failures(summary.failures, unit);
      add_warnings(summary.warnings, places, unit);
    }
    summary.regressions += target->regressions;
    summary.was_run |= target->run.functions > 0;
    summary.differing += target->run.verdicts[VERDICT_DIFFERS];
  }
  add_notes(&summary);
  return summary;
}

void summary_clear(struct summary *summary) {
  for (int side = 0; side < SIDE_COUNT; side++) {
    for (unsigned i = 0; i < summary->target_count; i++)
      rule_counts_free(summary->targets[i].rules[side]);
    g_array_unref(summary->marks[side]);
  }
  for (unsigned i = 0; i < summary->target_count; i++)
    g_ptr_array_unref(summary->targets[i].pairs);
  g_free(summary->targets);
  g_array_unref(summary->failures);
  g_array_unref(summary->warnings);
  g_ptr_array_unref(summary->notes);
}

double run_coverage(const struct run_total *run) {
  return run->instructions ? (double)run->covered / (double)run->instructions : 0;
}

const char *failed_path(const struct failed_input *input) {
  return input->side == SIDE_A ? input->unit->compiles[SIDE_A].path : input->unit->path;
}
