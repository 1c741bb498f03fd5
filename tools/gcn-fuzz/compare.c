#include "compare.h"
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
  if (alone.kind != RIGHT) {
    g_free(outcome->cause);
    *outcome = alone;
  }
}

static void conclude(const struct comparison *comparison, struct batch kernel,
                     const struct expectation *expected, struct outcome *ours,
                     struct outcome *stock, struct findings *findings) {
  if (comparison->stock_runs == STOCK_ON_MISMATCH && ours->kind != RIGHT)
    device_run(&comparison->stock, kernel, expected, stock, NULL);
  isolate(&comparison->ours, kernel, expected, ours);
  isolate(&comparison->stock, kernel, expected, stock);
  enum verdict verdict = judge(ours, stock);
  findings->verdicts[verdict]++;
  if (verdict == AGREE)
    return;
  g_autofree char *bisection = NULL;
  if (comparison->bisects && ours->kind == WRONG && ours->module.count == 1)
    bisection = device_bisect(&comparison->ours, kernel, expected);
  report_kernel(findings->report, comparison, kernel, verdict, ours, stock, bisection);
}

bool compare_batch(const struct comparison *comparison, struct batch batch,
                   struct findings *findings, GError **error) {
  g_autofree struct expectation *expected = host_run(batch, error);
  if (!expected)
    return false;
  struct outcome *ours = g_new0(struct outcome, batch.count);
  struct outcome *stock = g_new0(struct outcome, batch.count);
  if (comparison->stock_runs != STOCK_ONLY)
    device_run(&comparison->ours, batch, expected, ours,
               comparison->counts_rules ? findings->rule_counts : NULL);
  if (comparison->stock_runs != STOCK_ON_MISMATCH)
    device_run(&comparison->stock, batch, expected, stock, NULL);
  for (unsigned i = 0; i < batch.count; i++) {
    conclude(comparison, batch_slice(batch, i, 1), &expected[i], &ours[i], &stock[i], findings);
    g_free(ours[i].cause);
    g_free(stock[i].cause);
  }
  g_free(ours);
  g_free(stock);
  return true;
}
