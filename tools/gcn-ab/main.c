/* gcn-ab: compiles kernels in two ways and compares the code.
 *
 *   gcn-ab --mcpu gfx900,gfx1100 examples/kernels
 *
 * options and preflight reject mistakes. run takes each file and target through source (clang,
 * inspection) and, for each side, compile (llc, then object, listing, resources and cycles).
 * summary adds up, and terminal, diff, json and html report. */
#include "diff.h"
#include "html.h"
#include "json.h"
#include "preflight.h"
#include "process.h"
#include "run.h"
#include "terminal.h"

#include <errno.h>
#include <llvm-c/Target.h>
#include <locale.h>
#include <stdlib.h>

static void initialize_amdgpu(void) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUDisassembler();
  LLVMInitializeAMDGPUAsmParser();
  LLVMInitializeAMDGPUAsmPrinter();
}

static bool is_stdout(const char *path) {
  return g_strcmp0(path, "-") == 0;
}

static void write_report(const char *path, const char *text) {
  FILE *file = is_stdout(path) ? stdout : fopen(path, "w");
  if (!file || fprintf(file, "%s\n", text) < 0 || (file != stdout && fclose(file) != 0))
    usage_error("cannot write %s: %s", path, g_strerror(errno));
}

static void write_reports(const struct summary *summary) {
  const struct options *options = summary->options;
  if (options->json_path) {
    json_auto_t *report = report_as_json(summary, false);
    g_autofree char *text = json_dumps(report, JSON_INDENT(1));
    write_report(options->json_path, text);
  }
  if (options->html_path) {
    g_autofree char *page = html_page(summary);
    write_report(options->html_path, page);
  }
}

static int report(const struct summary *summary) {
  const struct options *options = summary->options;
  write_reports(summary);
  if (is_stdout(options->json_path) || is_stdout(options->html_path)) {
    terminal_print_failures(stderr, summary);
  } else if (options->diff_function) {
    bool found = diff_print(summary);
    terminal_print_failures(stdout, summary);
    if (!found && summary->failures->len == 0)
      usage_error("no input has a function whose symbol is '%s'", options->diff_function);
  } else {
    terminal_print_report(summary);
  }
  if (fflush(stdout) != 0 || ferror(stdout))
    usage_error("cannot write the report: %s", g_strerror(errno));

  if (summary->failures->len)
    return EXIT_FAILED_INPUT;
  return options->fail_on_regression && summary->regressions ? EXIT_REGRESSION : EXIT_SUCCESS;
}

int main(int argc, char **argv) {
  (void)argc;
  setlocale(LC_CTYPE, "");
  static struct options options;
  options_parse(&options, argv);
  process_set_up(options.jobs, options.timeout);
  initialize_amdgpu();
  preflight_check(&options);

  g_autoptr(GPtrArray) units = run_all(&options);
  struct summary summary = summary_of(units, &options);
  int exit_code = report(&summary);
  summary_clear(&summary);
  return exit_code;
}
