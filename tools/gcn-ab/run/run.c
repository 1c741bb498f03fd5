#include "run/run.h"

#include "base/command.h"
#include "input/saved-function.h"
#include "run/bisect.h"
#include "run/execute.h"

/* A batch shares one start of gcn-run and one time limit. A bisection takes some fifteen compiles,
 * and one bad rule can break every function of an input. */
enum { BATCH_SIZE = 24, MOST_BISECTIONS = 3 };

/* Functions that come from the same two objects. */
struct batch {
  struct pair *pairs[BATCH_SIZE];
  unsigned count;
  json_t *results;
};

static void set_verdict(struct pair *pair, json_t *result) {
  struct verdict *verdict = pair->run = g_new(struct verdict, 1);
  *verdict = (struct verdict){.kind = result_kind(result),
                              .cause = g_strdup(saved_text(result, "cause")),
                              .instructions = (int)saved_count(result, "instructions"),
                              .covered = (int)saved_count(result, "covered"),
                              .draws = (int)saved_count(result, "draws"),
                              .hashed = g_strdup(saved_text(result, "hashed"))};
  if (verdict->instructions == 0)
    verdict->instructions = (int)MAX(pair->side[SIDE_B]->figures[FIGURE_INSTRUCTIONS], 0);
  verdict->coverage = (double)verdict->covered / MAX(verdict->instructions, 1);
  for (int side = 0; side < SIDE_COUNT && verdict->kind != VERDICT_NOT_RUN; side++)
    pair->side[side]->figures[FIGURE_EXECUTED] =
        (int64_t)saved_count(json_object_get(result, "executed"), side_key(side));
}

static char *repeating_command(const struct pair *pair, const struct options *options) {
  g_autoptr(GPtrArray) words = command_new("--run-function", pair->side[SIDE_B]->symbol, NULL);
  if (options->run_arguments)
    command_add(words, "--run-arguments", options->run_arguments, NULL);
  if (options->run_seed != 0)
    g_ptr_array_add(words, g_strdup_printf("--run-seed=%d", options->run_seed));
  if (options->run_effort != 1)
    g_ptr_array_add(words, g_strdup_printf("--run-effort=%d", options->run_effort));
  g_autofree char *start = options_repeat_line(options, pair->unit), *end = command_line(words);
  return g_strjoin(" ", start, end, NULL);
}

static bool is_named(const struct pair *pair, const char *symbol) {
  return pair_is_compared(pair) && g_str_equal(pair->side[SIDE_B]->symbol, symbol);
}

static void add_to_batch(GArray *batches, struct pair *pair) {
  for (unsigned i = batches->len; i-- > 0;) {
    struct batch *batch = &g_array_index(batches, struct batch, i);
    struct function *const *sides = batch->pairs[0]->side;
    if (batch->count < BATCH_SIZE && sides[SIDE_A]->build == pair->side[SIDE_A]->build &&
        sides[SIDE_B]->build == pair->side[SIDE_B]->build) {
      batch->pairs[batch->count++] = pair;
      return;
    }
  }
  g_array_append_vals(batches, &(struct batch){.pairs = {pair}, .count = 1}, 1);
}

static void run_batch(void *data, void *options) {
  struct batch *batch = data;
  struct execution execution = execution_of(batch->pairs[0], options);
  batch->results = execute(&execution, batch->pairs, batch->count);
}

static void judge_batch(const struct batch *batch, unsigned *differences,
                        const struct options *options) {
  for (unsigned i = 0; i < batch->count; i++) {
    struct pair *pair = batch->pairs[i];
    json_t *result = json_array_get(batch->results, i);
    set_verdict(pair, result);
    if (pair->run->kind != VERDICT_DIFFERS)
      continue;
    pair->run->command = repeating_command(pair, options);
    if (++*differences <= MOST_BISECTIONS)
      bisect_difference(pair, saved_text(result, "draw"), options);
    else
      pair->run->rewrite = g_strdup("only an input's first differences are bisected; the command "
                                    "that repeats this one does it");
  }
}

void run_unit(struct unit *unit, const struct options *options) {
  g_autoptr(GArray) batches = g_array_new(false, false, sizeof(struct batch));
  json_auto_t *without_code = result_not_run("a side comes from a saved report, which has no code");
  for (unsigned i = 0; i < unit->pairs->len; i++) {
    struct pair *pair = unit->pairs->pdata[i];
    if (!pair_is_compared(pair) ||
        (options->run_function && !is_named(pair, options->run_function)))
      continue;
    if (pair->side[SIDE_A]->build && pair->side[SIDE_B]->build)
      add_to_batch(batches, pair);
    else
      set_verdict(pair, without_code);
  }
  GThreadPool *pool = g_thread_pool_new(run_batch, (void *)options, options->jobs, false, NULL);
  for (unsigned i = 0; i < batches->len; i++)
    g_thread_pool_push(pool, &g_array_index(batches, struct batch, i), NULL);
  g_thread_pool_free(pool, false, true);
  unsigned differences = 0;
  for (unsigned i = 0; i < batches->len; i++) {
    struct batch *batch = &g_array_index(batches, struct batch, i);
    judge_batch(batch, &differences, options);
    json_decref(batch->results);
  }
}

/* Names */

static bool has_function(const struct comparison *comparison, const char *symbol) {
  for (unsigned i = 0; i < comparison->units->len; i++) {
    const struct unit *unit = comparison->units->pdata[i];
    for (unsigned j = 0; j < unit->pairs->len; j++)
      if (is_named(unit->pairs->pdata[j], symbol))
        return true;
  }
  return false;
}

/* The function may be in an input that failed, or in another shard. */
static bool is_complete(const struct comparison *comparison) {
  for (unsigned i = 0; i < comparison->units->len; i++) {
    const struct unit *unit = comparison->units->pdata[i];
    if (unit->failure || unit->compiles[SIDE_A].failure || unit->compiles[SIDE_B].failure)
      return false;
  }
  return comparison->shard.count == 0;
}

void run_check_names(struct comparison *comparison, const struct options *options) {
  if (!is_complete(comparison))
    return;
  if (options->run_function && !has_function(comparison, options->run_function))
    usage_error("--run-function: no function that both sides have has the symbol '%s'",
                options->run_function);
  g_autoptr(GKeyFile) file = g_key_file_new();
  if (!options->run_arguments ||
      !g_key_file_load_from_file(file, options->run_arguments, G_KEY_FILE_NONE, NULL))
    return;
  g_auto(GStrv) symbols = g_key_file_get_groups(file, NULL);
  for (char **symbol = symbols; *symbol; symbol++)
    if (!has_function(comparison, *symbol))
      comparison_note(comparison, "%s pins the arguments of '%s', which no input has.",
                      options->run_arguments, *symbol);
}
