/* gcn-ab: compares two versions of AMDGPU code.
 *
 *   gcn-ab --mcpu gfx900,gfx1100 examples/kernels
 *
 * input/ plans what is compared with what, and preflight rejects mistakes. schedule takes each
 * file and target through compile/ (clang, llc or the assembler) and measure/ (disassembly, loops,
 * resources) and run/ (execution). The results are a model/, which a saved report can also fill,
 * and report/ shows it.
 *
 * Each folder includes only those before it: base, model, options, input, measure, compile,
 * run, report. */
#include "base/process.h"
#include "compile/describe.h"
#include "input/saved.h"
#include "preflight.h"
#include "report/diff.h"
#include "report/output.h"
#include "report/terminal.h"
#include "run/run.h"
#include "schedule.h"

#include <errno.h>
#include <llvm-c/Target.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

static void initialize_amdgpu(void) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUDisassembler();
  LLVMInitializeAMDGPUAsmParser();
  LLVMInitializeAMDGPUAsmPrinter();
}

static int exit_code_of(const struct summary *summary, const struct options *options) {
  if (summary->differing)
    return EXIT_DIFFERS;
  if (summary->failures->len)
    return EXIT_FAILED_INPUT;
  return options->fail_on_regression && summary->regressions ? EXIT_REGRESSION : EXIT_SUCCESS;
}

static int report(const struct comparison *comparison, const struct options *options) {
  struct summary summary = summary_of(comparison);
  output_write_reports(&summary, options);
  if (output_takes_stdout(options)) {
    terminal_print_problems(stderr, &summary, options->top);
  } else if (options->diff_function) {
    g_autofree char *problem =
        diff_print(&summary, options->diff_function, options->ignore_registers);
    terminal_print_problems(stdout, &summary, options->top);
    /* The function may be in an input that failed. */
    if (problem && summary.failures->len)
      terminal_print(stderr, STYLE_PLAIN, "gcn-ab: %s\n", problem);
    else if (problem)
      usage_error("%s", problem);
  } else {
    terminal_print_report(&summary, options->top);
  }
  if (fflush(stdout) != 0 || ferror(stdout))
    usage_error("cannot write the report: %s", g_strerror(errno));
  int exit_code = exit_code_of(&summary, options);
  summary_clear(&summary);
  return exit_code;
}

static bool names_only_reports(char **paths) {
  for (char **path = paths; path && *path; path++)
    if (input_kind_of(*path) != INPUT_REPORT)
      return false;
  return paths;
}

static int show_saved(const struct options *options) {
  if (options->measuring_option)
    usage_error("%s does not apply to a saved report; to compare with one, use --a-from",
                options->measuring_option);
  struct comparison *comparison = saved_read(options->paths);
  if (options->has_own_gates)
    memcpy(comparison->gates, options->gates, sizeof comparison->gates);
  int exit_code = report(comparison, options);
  comparison_free(comparison);
  return exit_code;
}

static int compare(const struct options *options) {
  struct comparison *comparison = comparison_new();
  memcpy(comparison->gates, options->gates, sizeof comparison->gates);
  for (int figure = 0; figure < FIGURE_COUNT; figure++)
    comparison->listed[figure] = true;
  comparison->listed[FIGURE_CYCLES] = comparison->listed[FIGURE_LOOP_CYCLES] = options->cycles;
  comparison->listed[FIGURE_EXECUTED] = options->run;

  initialize_amdgpu();
  struct plan plan = plan_make(options, comparison);
  describe_sides(comparison, &plan, options);
  preflight_check(&plan, options, comparison->targets);
  schedule_units(comparison, &plan, options);
  run_check_names(comparison, options);
  int exit_code = report(comparison, options);
  comparison_free(comparison);
  plan_clear(&plan);
  return exit_code;
}

int main(int argc, char **argv) {
  (void)argc;
  setlocale(LC_CTYPE, "");
  static struct options options;
  options_parse(&options, argv);
  bool shows_saved = names_only_reports(options.paths);
  output_check_paths(&options, shows_saved);
  process_set_up(options.jobs, options.timeout);
  return shows_saved ? show_saved(&options) : compare(&options);
}
