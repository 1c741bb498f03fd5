#include "report.h"
#include "launch.h"
#include "mutate.h"

#include <stdio.h>

static const char *const verdict_names[VERDICT_COUNT] = {
    [AGREE] = "agree",
    [OURS_WRONG] = "ours wrong",
    [STOCK_WRONG] = "only stock wrong",
    [BOTH_WRONG] = "both wrong",
    [INTERPRETER_ERROR] = "interpreter error",
    [NO_REFERENCE] = "no reference",
};

static char *fuzz_command(const struct comparison *comparison, struct batch batch) {
  GString *line = g_string_new(comparison->command_line);
  g_string_append_printf(line, " --targets=%s", batch.target->name);
  if (batch.file)
    append_shell_word(line, batch.file);
  else
    for (unsigned i = 0; i < batch.count; i++)
      g_string_append_printf(line, i == 0 ? " --seeds=%u" : ",%u", batch.seeds[i]);
  return g_string_free(line, false);
}

static void report_commands(GString *report, const struct comparison *comparison,
                            const struct compiler *compiler, struct batch module) {
  g_autofree char *fuzz = fuzz_command(comparison, module);
  g_autofree char *llc = llc_command_line(compiler, module.target);
  g_autofree char *stem = g_strdup_printf(KERNEL_PREFIX "%u", module.seeds[0]);
  g_string_append_printf(report, "  reproduce%s:\n    %s\n",
                         module.count > 1 ? ", with the rest of its module" : "", fuzz);
  g_string_append_printf(report, "    %s --print | %s -o %s.o\n", fuzz, llc, stem);
}

void report_kernel(GString *report, const struct comparison *comparison, struct batch kernel,
                   enum verdict verdict, const struct outcome *ours, const struct outcome *stock,
                   const char *bisection) {
  if (kernel.file)
    g_string_append(report, kernel.file);
  else
    g_string_append_printf(report, "seed %u", kernel.seeds[0]);
  if (kernel.originals)
    g_string_append_printf(report, " from %s", original_of(kernel.originals, kernel.seeds[0]));
  g_string_append_printf(report, " on %s: %s\n", kernel.target->name, verdict_names[verdict]);
  if (verdict == NO_REFERENCE) {
    g_string_append_printf(report, "  %s\n", ours->cause ? ours->cause : stock->cause);
    return;
  }
  if (ours->cause)
    g_string_append_printf(report, "  ours: %s\n", ours->cause);
  if (stock->cause)
    g_string_append_printf(report, "  stock: %s\n", stock->cause);
  if (bisection)
    g_string_append_printf(report, "  bisection: %s\n", bisection);
  const struct outcome *failed = ours->cause ? ours : stock;
  report_commands(report, comparison, ours->cause ? &comparison->ours : &comparison->stock,
                  failed->kind == WRONG ? failed->module : kernel);
}

void print_summary(const unsigned verdicts[VERDICT_COUNT]) {
  unsigned total = 0;
  for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
    total += verdicts[verdict];
  printf("kernels: %u", total);
  for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
    if (verdict != NO_REFERENCE || verdicts[verdict] > 0)
      printf(", %s: %u", verdict_names[verdict], verdicts[verdict]);
  putchar('\n');
}
