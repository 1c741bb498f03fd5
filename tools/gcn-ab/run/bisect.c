#include "run/bisect.h"

#include "run/execute.h"

#include <inttypes.h>
#include <string.h>

/* llc prints "gcn-rule-limit: rewrite N is RULE, in FUNCTION, at INSTRUCTION". */
#define LIMIT_PREFIX "gcn-rule-limit: "

struct bisection {
  struct pair *pair;
  struct execution execution;
  enum side side; /* the one that is compiled again */
  char *obstacle; /* why the search cannot go on, or null */
};

/* Sets *rewrite, unless that is null, if the sides still differ. */
static bool differs_with(struct bisection *bisection, const char *flag, char **rewrite) {
  struct execution execution = bisection->execution;
  SCOPED_PROCESS llc = {0};
  if (!build_run_llc(&llc, execution.builds[bisection->side], flag)) {
    bisection->obstacle = g_strdup_printf("llc fails with %s", flag);
    return false;
  }
  execution.objects[bisection->side] = llc.output;
  json_auto_t *results = execute(&execution, &bisection->pair, 1);
  if (result_kind(json_array_get(results, 0)) != VERDICT_DIFFERS)
    return false;
  const char *line = strstr(process_text(llc.errors), LIMIT_PREFIX);
  if (rewrite && line) {
    line += strlen(LIMIT_PREFIX);
    g_free(*rewrite);
    *rewrite = g_strndup(line, strcspn(line, "\n"));
  }
  return true;
}

static bool differs_after(struct bisection *bisection, uint64_t rewrites, char **rewrite) {
  g_autofree char *flag = g_strdup_printf("-gcn-rule-limit=%" PRIu64, rewrites);
  return differs_with(bisection, flag, rewrite);
}

/* The counts include the required rewrites, which the limit does not. */
static uint64_t most_rewrites(const struct compile *compile) {
  g_autoptr(GPtrArray) rules = rule_names(compile->rule_counts, NULL);
  uint64_t sum = 0;
  for (unsigned i = 0; i < rules->len; i++)
    sum += rule_count(compile->rule_counts, rules->pdata[i]);
  return sum;
}

/* llc's line about a rewrite before which the sides agree and after which they differ. */
static char *find_rewrite(struct bisection *bisection) {
  char *rewrite = NULL;
  uint64_t good = 0, bad = most_rewrites(&bisection->pair->unit->compiles[bisection->side]) + 1;
  while (bad - good > 1 && !bisection->obstacle) {
    uint64_t middle = good + (bad - good) / 2;
    *(differs_after(bisection, middle, &rewrite) ? &bad : &good) = middle;
  }
  return rewrite;
}

static const char *explain_without_rule(struct bisection *bisection) {
  if (differs_with(bisection, "-gcn-passes=none", NULL))
    return "the sides also differ with the plugin's passes off";
  return "the sides differ without any optional rewrite. Either a lowering is wrong, or the stock "
         "pass that ours replaces is";
}

void bisect_difference(struct pair *pair, const char *draw, const struct options *options) {
  struct verdict *verdict = pair->run;
  struct bisection bisection = {.pair = pair, .execution = execution_of(pair, options)};
  bisection.execution.draw = draw;
  bisection.side = build_loads_plugin(pair->side[SIDE_B]->build) ? SIDE_B : SIDE_A;
  if (!build_loads_plugin(pair->side[bisection.side]->build)) {
    verdict->rewrite = g_strdup("neither side is compiled here with the plugin");
    return;
  }
  if (differs_after(&bisection, 0, NULL)) {
    verdict->rewrite = g_strdup(explain_without_rule(&bisection));
    g_free(bisection.obstacle);
    return;
  }
  g_autofree char *rewrite = find_rewrite(&bisection);
  const char *rule = rewrite ? strstr(rewrite, " is ") : NULL;
  if (bisection.obstacle || !rule) {
    verdict->rewrite =
        bisection.obstacle ? bisection.obstacle : g_strdup("compiling again loses the difference");
    return;
  }
  rule += strlen(" is ");
  verdict->rule = g_strndup(rule, strcspn(rule, ","));
  verdict->rewrite = g_strconcat(bisection.side == SIDE_A ? "on side A, " : "", rewrite, NULL);
}
