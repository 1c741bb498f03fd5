#include "compile/blame.h"

#include "base/text.h"
#include "compile/build.h"

#include <inttypes.h>
#include <string.h>

#define DISABLE_FLAG "-gcn-disable-rules="

/* One function's search. */
struct search {
  GHashTable *trials; /* of the whole unit: from a build and a rule to the figures by symbol */
  const struct pair *pair;
  enum figure figure;
};

/* The rule without which a side comes closest to the other one. */
struct suspect {
  const char *rule;
  int64_t value;
  int64_t explained; /* the part of the loss that goes away */
};

/* The command line replaces the list in GCN_OPTIONS, but adds to an earlier one of its own. */
static char *flag_to_disable(const struct side_options *side, const char *rule) {
  const char *environment = side_environment(side);
  const char *list = environment ? strstr(environment, DISABLE_FLAG) : NULL;
  g_autofree char *flags = strings_join(side->flags, " ");
  if (!list || strstr(flags, "-gcn-disable-rules"))
    return g_strconcat(DISABLE_FLAG, rule, NULL);
  return g_strdup_printf("%.*s,%s", (int)strcspn(list, " \t\n"), list, rule);
}

/* Empty for a required rule, which llc refuses to turn off. */
static GHashTable *compile_without(const struct build *build, const char *rule) {
  GHashTable *figures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  g_autofree char *flag = flag_to_disable(build->side, rule);
  SCOPED_PROCESS llc = {0};
  if (!build_run_llc(&llc, build, flag))
    return figures;
  struct failure *failure = NULL;
  g_autoptr(GPtrArray) functions = build_measure(build, &llc, &failure);
  failure_free(failure);
  for (unsigned i = 0; i < functions->len; i++) {
    const struct function *function = functions->pdata[i];
    g_hash_table_insert(figures, g_strdup(function->symbol),
                        g_memdup2(function->figures, sizeof function->figures));
  }
  return figures;
}

static struct suspect try_without(const struct search *search, enum side side, const char *rule) {
  const struct function *function = search->pair->side[side];
  g_autofree char *key = g_strdup_printf("%p %s", (const void *)function->build, rule);
  if (!g_hash_table_contains(search->trials, key))
    g_hash_table_insert(search->trials, g_strdup(key), compile_without(function->build, rule));
  const int64_t *figures =
      g_hash_table_lookup(g_hash_table_lookup(search->trials, key), function->symbol);
  int64_t value = figures ? figures[search->figure] : NOT_MEASURED;
  int64_t harm = figure_loss(search->figure, function->figures[search->figure], value);
  int64_t loss = pair_loss(search->pair, search->figure);
  return (struct suspect){rule, value, MIN(side == SIDE_A ? harm : -harm, loss)};
}

/* B may suffer from a rule that fired there, or miss one that fired only on side A. */
static struct suspect find_suspect(const struct search *search, enum side side) {
  const struct function *function = search->pair->side[side], *b = search->pair->side[SIDE_B];
  struct suspect best = {0};
  if (!build_loads_plugin(function->build))
    return best;
  g_autoptr(GPtrArray) rules = rule_names(function->rules, NULL);
  for (unsigned i = 0; i < rules->len; i++) {
    if (side == SIDE_A && rule_count(b->rules, rules->pdata[i]))
      continue;
    struct suspect next = try_without(search, side, rules->pdata[i]);
    /* Turning off a rule that fires everywhere reshuffles the code, and may help by chance. */
    bool is_rarer = best.rule &&
                    rule_count(function->rules, next.rule) < rule_count(function->rules, best.rule);
    if (next.explained > best.explained || (next.explained == best.explained && is_rarer))
      best = next;
  }
  return best;
}

static char *why_no_rule(const struct search *search) {
  const struct function *b = search->pair->side[SIDE_B];
  if (!build_loads_plugin(b->build))
    return g_strdup("No rule: B's code is not compiled here with the plugin.");
  if (!b->rules)
    return g_strdup("No rule fired in it; look at its callees, or at how else A and B differ.");
  struct suspect all = try_without(search, SIDE_B, "extra");
  if (all.explained > 0)
    return g_strdup_printf("No single rule, but without all extra ones B has %" PRId64 ".",
                           all.value);
  return g_strdup("No optional rule; look at the required ones, or at how else A and B differ.");
}

static struct blame *find_blame(const struct search *search) {
  int64_t loss = pair_loss(search->pair, search->figure);
  struct suspect in_b = find_suspect(search, SIDE_B);
  struct suspect in_a = in_b.explained < loss ? find_suspect(search, SIDE_A) : (struct suspect){0};
  bool is_missed = in_a.explained > in_b.explained;
  struct suspect best = is_missed ? in_a : in_b;
  struct blame blame = {search->figure, best.rule, NULL};
  if (best.rule)
    blame.text = g_strdup_printf(
        "Without %s%s has %" PRId64 ", which explains %" PRId64 "%% of the loss.", best.rule,
        is_missed ? ", which fires only there, A" : ", B", best.value, 100 * best.explained / loss);
  else
    blame.text = why_no_rule(search);
  return g_memdup2(&blame, sizeof blame);
}

void blame_unit(struct unit *unit, const struct options *options) {
  g_autoptr(GHashTable) trials =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
  for (unsigned i = 0; i < unit->pairs->len; i++) {
    struct pair *pair = unit->pairs->pdata[i];
    enum figure figure = pair_failed_gate(pair, options->gates);
    if (figure == FIGURE_COUNT && !options->has_own_gates && pair_loss(pair, FIGURE_LOOP_SLOTS) > 0)
      figure = FIGURE_LOOP_SLOTS;
    /* Executed slots do not follow from an object alone. */
    if (figure != FIGURE_COUNT && figure != FIGURE_EXECUTED)
      pair->blame = find_blame(&(struct search){trials, pair, figure});
  }
}
