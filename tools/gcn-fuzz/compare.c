#include "compare.h"
#include "device.h"
#include "report.h"
#include "rules.h"

struct findings findings_new(void) {
  return (struct findings){.report = g_string_new(NULL), .rule_counts = rule_counts_new()};
}

void findings_free(struct findings *findings) {
  g_string_free(findings->report, true);
  g_hash_table_unref(findings->rule_counts);
}

static enum verdict judge(const struct outcome *ours, const struct outcome *stock) {
  if (ours->kind == UNINTERPRETED || stock->kind == UNINTERPRETED)
    return INTERPRETER_ERROR;
  if (ours->kind == UNJUDGED || stock->kind == UNJUDGED)
    return NO_REFERENCE;
  if (ours->kind == WRONG)
    return stock->kind == WRONG ? BOTH_WRONG : OURS_WRONG;
  return stock->kind == WRONG ? STOCK_WRONG : AGREE;
}

/* A kernel that is wrong alone too is reported alone, which is simpler to reproduce. */
static void isolate(const struct compiler *compiler, struct batch kernel,
                    const struct expectation *expected, struct outcome *outcome) {
  if (outcome->kind != WRONG || outcome->module.count == 1)
    return;
  struct outcome alone;
  device_run(compiler, kernel, expected, &alone, NULL);
  if (alone.kind != RIGHT && alone.kind != UNJUDGED) {
    g_free(outcome->cause);
    *outcome = alone;
  } else {
    g_free(alone.cause);
  }
}

/* Where stock is the reference, the fault may be one of its fold pass. */
static bool agrees_without_stock_fold(const struct comparison *comparison, struct batch kernel) {
  g_autoptr(GBytes) bitcode = batch_bitcode(kernel);
  struct llc_run run =
      llc_compile(&comparison->stock, kernel.target, "-opt-disable=si-fold-operands", bitcode);
  struct outcome ours = {0};
  if (run.output)
    device_run(&comparison->ours, kernel, &(struct expectation){.stock_object = run.output}, &ours,
               NULL);
  llc_run_clear(&run);
  g_free(ours.cause);
  return ours.kind == RIGHT;
}

static void conclude(const struct comparison *comparison, struct batch kernel,
                     const struct expectation *expected, struct outcome *ours,
                     struct outcome *stock, struct findings *findings) {
  if (comparison->stock_runs == STOCK_ON_MISMATCH && ours->kind != RIGHT && !expected->stock_object)
    device_run(&comparison->stock, kernel, expected, stock, NULL);
  isolate(&comparison->ours, kernel, expected, ours);
  isolate(&comparison->stock, kernel, expected, stock);
  if (expected->stock_object && ours->kind == WRONG && ours->module.count == 1 &&
      agrees_without_stock_fold(comparison, kernel)) {
    *stock = *ours;
    *ours = (struct outcome){.kind = RIGHT};
  }
  enum verdict verdict = judge(ours, stock);
  findings->verdicts[verdict]++;
  if (verdict == AGREE)
    return;
  g_autofree char *bisection = NULL;
  if (comparison->bisects && ours->kind == WRONG && ours->module.count == 1)
    bisection = device_bisect(&comparison->ours, kernel, expected);
  report_kernel(findings->report, comparison, kernel, verdict, ours, stock, bisection);
}

static void compare_kernels(const struct comparison *comparison, struct batch batch,
                            const struct expectation *expected, struct findings *findings) {
  struct outcome *ours = g_new0(struct outcome, batch.count);
  struct outcome *stock = g_new0(struct outcome, batch.count);
  if (comparison->stock_runs != STOCK_ONLY)
    device_run(&comparison->ours, batch, expected, ours,
               comparison->counts_rules ? findings->rule_counts : NULL);
  if (comparison->stock_runs == STOCK_ONLY ||
      (comparison->stock_runs == STOCK_ALWAYS && !expected->stock_object))
    device_run(&comparison->stock, batch, expected, stock, NULL);
  for (unsigned i = 0; i < batch.count; i++) {
    conclude(comparison, batch_slice(batch, i, 1), &expected[i], &ours[i], &stock[i], findings);
    g_free(ours[i].cause);
    g_free(stock[i].cause);
  }
  g_free(ours);
  g_free(stock);
}

/* Takes the batch apart until stock compiles each part, which then has its reference. */
static void compare_with_stock(const struct comparison *comparison, struct batch batch,
                               struct findings *findings) {
  g_autoptr(GBytes) bitcode = batch.bitcode = batch_bitcode(batch);
  struct llc_run run = llc_compile(&comparison->stock, batch.target, NULL, bitcode);
  if (run.output) {
    g_autofree struct expectation *expected = g_new(struct expectation, batch.count);
    for (unsigned i = 0; i < batch.count; i++)
      expected[i].stock_object = run.output;
    compare_kernels(comparison, batch, expected, findings);
  } else if (batch.count == 1) {
    g_autofree char *cause = llc_failure_cause(run.log);
    findings->verdicts[NO_REFERENCE]++;
    report_kernel(findings->report, comparison, batch, NO_REFERENCE, &(struct outcome){0},
                  &(struct outcome){UNJUDGED, cause, batch}, NULL);
  } else {
    struct batch parts[BATCH_PARTS];
    batch_split(batch, run.log, parts);
    for (unsigned i = 0; i < BATCH_PARTS; i++)
      if (parts[i].count > 0)
        compare_with_stock(comparison, parts[i], findings);
  }
  llc_run_clear(&run);
}

bool compare_batch(const struct comparison *comparison, struct batch batch,
                   struct findings *findings, GError **error) {
  if (!batch_suits_host(batch)) {
    compare_with_stock(comparison, batch, findings);
    return true;
  }
  g_autofree struct expectation *expected = host_run(batch, error);
  if (expected)
    compare_kernels(comparison, batch, expected, findings);
  return expected;
}
