#include "device.h"
#include "against-stock.h"
#include "interp.h"
#include "rules.h"

#include <stdlib.h>
#include <string.h>

/* Loops run at most four times and nest at most three deep. */
enum { MAX_STEPS = 2000000 };

/* Tells a fault of the kernel from a gap in the interpreter. Whatever is not known to be the
 * former counts as the latter, which fails a run even if only stock's code meets it. */
static bool is_kernel_fault(const char *message) {
  return g_regex_match_simple(
      "poison reaches|lane [0-9]+ (accesses|writes)|trapped|still running|no code here|"
      "a wait is missing|declare",
      message, G_REGEX_RAW, 0);
}

static struct outcome interpreter_failure(char *message) {
  struct outcome outcome = {.kind = is_kernel_fault(message) ? WRONG : UNINTERPRETED,
                            .cause = g_strdup(message)};
  free(message);
  return outcome;
}

static struct outcome run_kernel(struct gcn_object *object, const struct expectation *expected) {
  g_autofree struct output *output = g_new(struct output, 1);
  g_autofree struct input *input = g_memdup2(&expected->launch.input, sizeof *input);
  output_reset(output);
  const struct gcn_buffer buffers[] = {{output, sizeof *output}, {input, sizeof *input}};
  const uint64_t arguments[] = {gcn_buffer_address(0), gcn_buffer_address(1)};
  const struct gcn_launch launch = {.kernel = expected->launch.kernel,
                                    .workgroup_size = expected->launch.lane_count,
                                    .kernarg = arguments,
                                    .kernarg_size = sizeof arguments,
                                    .buffers = buffers,
                                    .buffer_count = G_N_ELEMENTS(buffers),
                                    .max_steps = MAX_STEPS};
  char *message = NULL;
  if (!gcn_run_kernel(object, &launch, &message))
    return interpreter_failure(message);
  char *difference = output_difference(&expected->output, output);
  return (struct outcome){.kind = difference ? WRONG : RIGHT, .cause = difference};
}

static void run_against_host(GBytes *bytes, struct batch batch, const struct expectation *expected,
                             struct outcome *outcomes) {
  char *message = NULL;
  struct gcn_object *object = gcn_object_load(g_bytes_get_data(bytes, NULL),
                                              g_bytes_get_size(bytes), batch.target->cpu, &message);
  for (unsigned i = 0; i < batch.count; i++)
    outcomes[i] = object ? run_kernel(object, &expected[i])
                         : (struct outcome){.kind = UNINTERPRETED, .cause = g_strdup(message)};
  if (object)
    gcn_object_free(object);
  free(message);
}

/* Returns whether every kernel was right. */
static bool run_object(GBytes *bytes, struct batch batch, const struct expectation *expected,
                       struct outcome *outcomes) {
  if (expected->stock_object)
    run_against_stock(bytes, batch, expected->stock_object, outcomes);
  else
    run_against_host(bytes, batch, expected, outcomes);
  bool all_right = true;
  for (unsigned i = 0; i < batch.count; i++) {
    outcomes[i].module = batch;
    all_right &= outcomes[i].kind == RIGHT;
  }
  return all_right;
}

/* Compiles the suspect, the kernels before it and those after it separately. */
static void run_apart(const struct compiler *compiler, struct batch batch, const char *log,
                      const struct expectation *expected, struct outcome *outcomes,
                      GHashTable *rule_counts) {
  struct batch parts[BATCH_PARTS];
  batch_split(batch, log, parts);
  for (unsigned i = 0, first = 0; i < BATCH_PARTS; first += parts[i++].count)
    if (parts[i].count > 0)
      device_run(compiler, parts[i], expected + first, outcomes + first, rule_counts);
  for (unsigned i = 0; i < batch.count; i++)
    if (outcomes[i].kind != RIGHT)
      return;
  /* The failure needs several kernels in one module, and must not be lost. */
  outcomes[parts[0].count] = (struct outcome){WRONG, llc_failure_cause(log), batch};
}

void device_run(const struct compiler *compiler, struct batch batch,
                const struct expectation *expected, struct outcome *outcomes,
                GHashTable *rule_counts) {
  g_autoptr(GBytes) bitcode = batch_bitcode(batch);
  struct llc_run run =
      llc_compile(compiler, batch.target, rule_counts ? "-gcn-stats" : NULL, bitcode);
  if (run.output) {
    if (run_object(run.output, batch, expected, outcomes) && rule_counts)
      rule_counts_add_log(rule_counts, run.log);
  } else if (batch.count == 1) {
    outcomes[0] = (struct outcome){WRONG, llc_failure_cause(run.log), batch};
  } else {
    run_apart(compiler, batch, run.log, expected, outcomes, rule_counts);
  }
  llc_run_clear(&run);
}

struct bisection {
  const struct compiler *compiler;
  struct batch kernel;
  const struct expectation *expected;
  GBytes *bitcode;
  char *wrong_log; /* From the lowest limit that has gone wrong. */
};

static bool is_right_with_limit(struct bisection *bisection, unsigned limit) {
  g_autofree char *option = g_strdup_printf("-gcn-rule-limit=%u", limit);
  struct batch kernel = bisection->kernel;
  g_assert(kernel.count == 1);
  struct llc_run run = llc_compile(bisection->compiler, kernel.target, option, bisection->bitcode);
  struct outcome outcome = {0};
  bool right = run.output && (run_object(run.output, kernel, bisection->expected, &outcome) ||
                              outcome.kind == UNJUDGED);
  if (!right) {
    g_free(bisection->wrong_log);
    bisection->wrong_log = g_steal_pointer(&run.log);
  }
  g_free(outcome.cause);
  llc_run_clear(&run);
  return right;
}

/* Finds a limit at which the kernel is wrong, and right with one rewrite fewer. */
static bool first_wrong_limit(struct bisection *bisection, unsigned *limit) {
  enum { FIRST_GUESS = 64, MAX_REWRITES = 1 << 21 };
  *limit = 0;
  if (!is_right_with_limit(bisection, 0))
    return true;
  unsigned right = 0, wrong = FIRST_GUESS;
  for (; is_right_with_limit(bisection, wrong); wrong *= 8) {
    if (wrong >= MAX_REWRITES)
      return false;
    right = wrong;
  }
  while (wrong - right > 1) {
    unsigned middle = right + (wrong - right) / 2;
    *(is_right_with_limit(bisection, middle) ? &right : &wrong) = middle;
  }
  *limit = wrong;
  return true;
}

char *device_bisect(const struct compiler *compiler, struct batch kernel,
                    const struct expectation *expected) {
  g_autoptr(GBytes) bitcode = batch_bitcode(kernel);
  struct bisection bisection = {compiler, kernel, expected, bitcode, NULL};
  unsigned limit;
  if (!first_wrong_limit(&bisection, &limit))
    return g_strdup("right under every -gcn-rule-limit");
  g_autofree char *log = bisection.wrong_log;
  if (limit == 0)
    return g_strdup("wrong with -gcn-rule-limit=0, so no optional rewrite is the cause");
  GString *text = g_string_new(NULL);
  g_string_printf(text, "first wrong with -gcn-rule-limit=%u", limit);
  g_auto(GStrv) lines = g_strsplit(log, "\n", -1);
  for (char **line = lines; *line; line++)
    if (g_str_has_prefix(*line, "gcn-rule-limit: "))
      g_string_append_printf(text, "\n    %s", *line);
  return g_string_free(text, false);
}
