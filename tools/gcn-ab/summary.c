#include "summary.h"

#include <string.h>

bool is_regression(const struct pair *pair, const struct options *options) {
  for (int figure = 0; figure < FIGURE_COUNT; figure++)
    if (options->gated[figure] && pair_loss(pair, figure) > 0)
      return true;
  return !pair->side[SIDE_B];
}

static void add_pair(struct target_summary *summary, struct pair *pair) {
  g_ptr_array_add(summary->pairs, pair);
  if (!pair_is_compared(pair)) {
    summary->only[pair->side[SIDE_A] ? SIDE_A : SIDE_B]++;
    return;
  }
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

static int compare_rules(const void *left, const void *right) {
  return strcmp(((const struct rule_count *)left)->name, ((const struct rule_count *)right)->name);
}

static struct rule_count *find_or_add_rule(GArray *rules, const char *name) {
  struct rule_count rule = {.name = name};
  unsigned index = 0;
  while (index < rules->len &&
         compare_rules(&g_array_index(rules, struct rule_count, index), &rule) < 0)
    index++;
  if (index == rules->len ||
      compare_rules(&g_array_index(rules, struct rule_count, index), &rule) != 0)
    g_array_insert_val(rules, index, rule);
  return &g_array_index(rules, struct rule_count, index);
}

static void add_rules(GArray *rules, const struct unit *unit, enum side side) {
  GHashTableIter iterator;
  void *name, *count;
  g_hash_table_iter_init(&iterator, unit->compiles[side].rule_counts);
  while (g_hash_table_iter_next(&iterator, &name, &count))
    find_or_add_rule(rules, name)->fired[side] += GPOINTER_TO_SIZE(count);
}

static void add_failure(GArray *failures, const struct unit *unit, const char *sides,
                        const struct failure *failure) {
  struct failed_input entry = {unit, sides, failure};
  if (failure)
    g_array_append_val(failures, entry);
}

static void add_failures(GArray *failures, const struct unit *unit) {
  const struct failure *a = unit->compiles[SIDE_A].failure, *b = unit->compiles[SIDE_B].failure;
  add_failure(failures, unit, "both", unit->failure);
  if (a && b && g_str_equal(a->cause, b->cause)) {
    add_failure(failures, unit, "both", a);
  } else {
    add_failure(failures, unit, side_name(SIDE_A), a);
    add_failure(failures, unit, side_name(SIDE_B), b);
  }
}

struct summary summary_of(const GPtrArray *units, const struct options *options) {
  struct summary summary = {.options = options,
                            .targets = g_new(struct target_summary, options->target_count),
                            .failures = g_array_new(false, false, sizeof(struct failed_input))};
  for (unsigned i = 0; i < options->target_count; i++)
    summary.targets[i] =
        (struct target_summary){.target = &options->targets[i],
                                .pairs = g_ptr_array_new(),
                                .rules = g_array_new(false, false, sizeof(struct rule_count))};

  for (unsigned i = 0; i < units->len; i++) {
    const struct unit *unit = units->pdata[i];
    struct target_summary *target = &summary.targets[unit->target - options->targets];
    for (unsigned j = 0; j < unit->pairs->len; j++) {
      bool regressed = is_regression(unit->pairs->pdata[j], options);
      target->regressions += regressed;
      summary.regressions += regressed;
      add_pair(target, unit->pairs->pdata[j]);
    }
    add_rules(target->rules, unit, SIDE_A);
    add_rules(target->rules, unit, SIDE_B);
    add_failures(summary.failures, unit);
  }
  return summary;
}

void summary_clear(struct summary *summary) {
  for (unsigned i = 0; i < summary->options->target_count; i++) {
    g_ptr_array_unref(summary->targets[i].pairs);
    g_array_unref(summary->targets[i].rules);
  }
  g_free(summary->targets);
  g_array_unref(summary->failures);
}
