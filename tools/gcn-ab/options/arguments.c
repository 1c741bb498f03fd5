#include "options/arguments.h"

#include <string.h>

/* GLib converts string options from the locale, but passes file names through as bytes. */
static const GOptionArg text = G_OPTION_ARG_FILENAME, texts = G_OPTION_ARG_FILENAME_ARRAY;
static const GOptionArg flag = G_OPTION_ARG_NONE, number = G_OPTION_ARG_INT;

static void find_measuring_option(struct options *options, const GOptionEntry *entry, char **argv) {
  for (; entry->long_name && !options->measuring_option; entry++) {
    g_autofree char *option = g_strconcat("--", entry->long_name, NULL);
    for (char **word = argv; *word && !options->measuring_option; word++)
      if (g_str_has_prefix(*word, option) && strcspn(*word, "=") == strlen(option))
        options->measuring_option = g_strdup(option);
  }
}

static void add_measuring_entries(GOptionContext *context, struct options *options,
                                  struct arguments *arguments, char **argv) {
  struct side_options *a = &options->sides[SIDE_A], *b = &options->sides[SIDE_B];
  const GOptionEntry entries[] = {
      {"mcpu", 0, 0, texts, &arguments->cpus,
       "Targets, such as gfx900,gfx942:xnack- (default: those that the inputs name)", "LIST"},
      {"a", 0, 0, texts, &arguments->flags[SIDE_A], "llc flags for side A", "FLAGS"},
      {"b", 0, 0, texts, &arguments->flags[SIDE_B], "llc flags for side B", "FLAGS"},
      {"both", 0, 0, texts, &arguments->common_flags, "llc flags for both sides", "FLAGS"},
      {"a-llc", 0, 0, text, &a->llc, "Side A's llc", "PROGRAM"},
      {"b-llc", 0, 0, text, &b->llc, "Side B's llc", "PROGRAM"},
      {"a-plugin", 0, 0, text, &a->plugin, "Side A's plugin (default: none without -gcn-* flags)",
       "FILE|none"},
      {"b-plugin", 0, 0, text, &b->plugin, "Side B's plugin (default: gcn-ab's own)", "FILE|none"},
      {"a-from", 0, 0, text, &a->from,
       "Take side A from a file, a folder, or a saved report's side B (REPORT:a for its side A)",
       "PATH"},
      {"b-from", 0, 0, text, &b->from, "The same for side B", "PATH"},
      {"only-common", 0, 0, flag, &options->only_common,
       "Leave out the files that only one side has", NULL},
      {"mtriple", 0, 0, text, &options->triple, "Override the modules' triple", "TRIPLE"},
      {"attribute", 0, 0, text, &options->attribute, "Mark every function, on both sides",
       "optsize|minsize"},
      {"clang", 0, 0, text, &options->clang, "The clang for .cl and .hip files", "PROGRAM"},
      {"clang-flags", 0, 0, texts, &arguments->clang_flags, "More flags for clang", "FLAGS"},
      {"device-lib", 0, 0, text, &options->device_library,
       "Bitcode library, such as libclc, to link into .cl and .hip files", "FILE"},
      {"keep-kernel-bodies", 0, 0, flag, &options->keep_kernel_bodies,
       "Count the OpenCL kernel bodies that nothing calls", NULL},
      {"shard", 0, 0, text, &arguments->shard,
       "Do only part K of N; name all reports to merge them", "K/N"},
      {"cycles", 0, 0, flag, &options->cycles, "Add llvm-mca's static estimates", NULL},
      {"blame", 0, 0, flag, &options->blame, "Find the rule behind each regression", NULL},
      {"run", 0, 0, flag, &options->run, "Execute both sides and compare their results", NULL},
      {"run-function", 0, 0, text, &options->run_function, "Execute only this function", "SYMBOL"},
      {"run-arguments", 0, 0, text, &options->run_arguments, "Pin arguments and launch shapes",
       "FILE"},
      {"run-seed", 0, 0, number, &options->run_seed, "Seed of the inputs (default: 0)", "N"},
      {"run-effort", 0, 0, number, &options->run_effort, "Try N times the inputs (default: 1)",
       "N"},
      G_OPTION_ENTRY_NULL};
  g_option_context_add_main_entries(context, entries, NULL);
  find_measuring_option(options, entries, argv);
}

static void add_other_entries(GOptionContext *context, struct options *options,
                              struct arguments *arguments) {
  char **reports = options->report_paths;
  const GOptionEntry entries[] = {
      {"diff", 0, 0, text, &options->diff_function,
       "Show how one function and its loops differ; a part of its name will do", "FUNCTION"},
      {"ignore-registers", 0, 0, flag, &options->ignore_registers,
       "Hide register numbers in --diff", NULL},
      {"top", 0, 0, number, &options->top, "Length of the report's lists (default: 5)", "N"},
      {"html", 0, 0, text, &reports[FORMAT_HTML], "Write a self-contained page", "FILE"},
      {"json", 0, 0, text, &reports[FORMAT_JSON], "Write every figure as JSON (- for stdout)",
       "FILE"},
      {"markdown", 0, 0, text, &reports[FORMAT_MARKDOWN], "Write a comment for a pull request",
       "FILE"},
      {"fail-on-regression", 0, 0, flag, &options->fail_on_regression,
       "Exit with 1 if a function gets worse or is missing from B", NULL},
      {"gate", 0, 0, text, &arguments->gate,
       "Figures that count as worse, such as loop_slots:2%,bytes:16 (default: "
       "bytes,occupancy,scratch)",
       "LIST"},
      {"jobs", 'j', 0, number, &options->jobs, "Compiles at a time (default: all cores)", "N"},
      {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, &options->timeout,
       "Limit for each process (default: 300)", "SECONDS"},
      {"version", 0, 0, flag, &arguments->version, "Show our version and LLVM's", NULL},
      {G_OPTION_REMAINING, 0, 0, texts, &options->paths, NULL, "FILE|FOLDER..."},
      G_OPTION_ENTRY_NULL};
  g_option_context_add_main_entries(context, entries, NULL);
}

void arguments_read(struct options *options, struct arguments *arguments, char **argv) {
  g_autoptr(GOptionContext) context = g_option_context_new(NULL);
  g_option_context_set_summary(
      context,
      "Compare two versions of AMDGPU code, function by function and loop by loop. Inputs are IR,\n"
      "OpenCL, HIP, assembly, code objects, HIP libraries, compile_commands.json or saved "
      "reports.\n"
      "By default, side A is stock llc and side B is llc with the plugin.");
  g_option_context_set_description(context,
                                   "Exit codes: 0 success, 1 regression, 2 usage error, 3 an input "
                                   "failed, 4 a function computes something else.");
  add_measuring_entries(context, options, arguments, argv);
  add_other_entries(context, options, arguments);

  /* GLib does not take a short option's value from the same word, but make's users type -j8. */
  g_auto(GStrv) words = g_strdupv(argv);
  for (char **word = words; *word; word++) {
    if (g_str_has_prefix(*word, "-j") && g_ascii_isdigit((*word)[2])) {
      g_autofree char *joined = *word;
      *word = g_strconcat("--jobs=", joined + 2, NULL);
    }
  }
  GError *error = NULL;
  if (!g_option_context_parse_strv(context, &words, &error))
    usage_error("%s (see --help)", error->message);
}

void arguments_clear(struct arguments *arguments) {
  g_strfreev(arguments->cpus);
  g_strfreev(arguments->flags[SIDE_A]);
  g_strfreev(arguments->flags[SIDE_B]);
  g_strfreev(arguments->common_flags);
  g_strfreev(arguments->clang_flags);
  g_free(arguments->gate);
  g_free(arguments->shard);
}
