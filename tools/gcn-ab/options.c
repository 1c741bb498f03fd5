#include "options.h"

#include "config.h"
#include "inputs.h"

#include <errno.h>
#include <llvm-c/Core.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_JOBS = 10000 };

/* Options as typed, for those that need more than storing. */
struct arguments {
  char **paths;
  char **cpus;
  char **flags[SIDE_COUNT];
  char **common_flags;
  char **clang_flags;
  char *gate;
  gboolean version;
};

void usage_error(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  fprintf(stderr, "gcn-ab: error: %s\n", message);
  g_free(message);
  exit(EXIT_USAGE);
}

static void read_arguments(struct options *options, struct arguments *arguments, char **argv) {
  /* GLib converts string options from the locale, but passes file names through as bytes. */
  const GOptionArg text = G_OPTION_ARG_FILENAME, texts = G_OPTION_ARG_FILENAME_ARRAY;
  struct side_options *a = &options->sides[SIDE_A], *b = &options->sides[SIDE_B];
  const GOptionEntry entries[] = {
      {"mcpu", 0, 0, texts, &arguments->cpus, "Targets, such as gfx900,gfx1100 (required)", "LIST"},
      {"a", 0, 0, texts, &arguments->flags[SIDE_A], "llc flags for side A", "FLAGS"},
      {"b", 0, 0, texts, &arguments->flags[SIDE_B], "llc flags for side B", "FLAGS"},
      {"both", 0, 0, texts, &arguments->common_flags, "llc flags for both sides", "FLAGS"},
      {"a-llc", 0, 0, text, &a->llc, "Side A's llc", "PROGRAM"},
      {"b-llc", 0, 0, text, &b->llc, "Side B's llc", "PROGRAM"},
      {"a-plugin", 0, 0, text, &a->plugin, "Side A's plugin (default: none without -gcn-* flags)",
       "FILE|none"},
      {"b-plugin", 0, 0, text, &b->plugin, "Side B's plugin (default: gcn-ab's own)", "FILE|none"},
      {"mtriple", 0, 0, text, &options->triple, "Override the modules' triple", "TRIPLE"},
      {"attribute", 0, 0, text, &options->attribute, "Mark every function, on both sides",
       "optsize|minsize"},
      {"clang", 0, 0, text, &options->clang, "The clang for .cl and .hip files", "PROGRAM"},
      {"clang-flags", 0, 0, texts, &arguments->clang_flags, "More flags for clang", "FLAGS"},
      {"device-lib", 0, 0, text, &options->device_library,
       "Bitcode library, such as libclc, to link into .cl and .hip files", "FILE"},
      {"cycles", 0, 0, G_OPTION_ARG_NONE, &options->cycles, "Add llvm-mca's static estimate", NULL},
      {"top", 0, 0, G_OPTION_ARG_INT, &options->top, "Length of the report's lists (default: 5)",
       "N"},
      {"diff", 0, 0, text, &options->diff_function, "Show how one function's listings differ",
       "FUNCTION"},
      {"ignore-registers", 0, 0, G_OPTION_ARG_NONE, &options->ignore_registers,
       "Hide register numbers in --diff", NULL},
      {"html", 0, 0, text, &options->html_path, "Write a self-contained page", "FILE"},
      {"json", 0, 0, text, &options->json_path, "Write every figure as JSON (- for stdout)",
       "FILE"},
      {"fail-on-regression", 0, 0, G_OPTION_ARG_NONE, &options->fail_on_regression,
       "Exit with 1 if a function gets worse or is missing from B", NULL},
      {"gate", 0, 0, text, &arguments->gate,
       "Figures that count as worse (default: bytes,occupancy,scratch)", "LIST"},
      {"jobs", 'j', 0, G_OPTION_ARG_INT, &options->jobs, "Compiles at a time (default: all cores)",
       "N"},
      {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, &options->timeout,
       "Limit for each process (default: 300)", "SECONDS"},
      {"version", 0, 0, G_OPTION_ARG_NONE, &arguments->version, "Show our version and LLVM's",
       NULL},
      {G_OPTION_REMAINING, 0, 0, texts, &arguments->paths, NULL, "FILE|FOLDER..."},
      G_OPTION_ENTRY_NULL};

  g_autoptr(GOptionContext) context = g_option_context_new(NULL);
  g_option_context_set_summary(
      context, "Compile .ll, .bc, .cl and .hip files for AMD GPUs in two ways and compare the\n"
               "code. By default, side A is stock llc and side B is llc with the plugin.");
  g_option_context_set_description(
      context, "Exit codes: 0 success, 1 regression, 2 usage error, 3 an input failed.");
  g_option_context_add_main_entries(context, entries, NULL);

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

static _Noreturn void print_version(void) {
  unsigned major, minor, patch;
  LLVMGetVersion(&major, &minor, &patch);
  printf("gcn-ab %s (LLVM %u.%u.%u)\n", GCN_VERSION, major, minor, patch);
  exit(EXIT_SUCCESS);
}

static void add_flags(GPtrArray *flags, char **lines) {
  for (; lines && *lines; lines++) {
    char **words;
    GError *error = NULL;
    if (!*g_strchug(*lines))
      continue;
    if (!g_shell_parse_argv(*lines, NULL, &words, &error))
      usage_error("cannot split the flags '%s': %s", *lines, error->message);
    for (char **word = words; *word; word++)
      g_ptr_array_add(flags, *word);
    g_free(words);
  }
}

static char *find_own_plugin(void) {
  g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname(self ? self : ".");
  g_autofree char *built = g_build_filename(folder, GCN_PLUGIN_NAME, NULL);
  g_autofree char *installed =
      g_canonicalize_filename(GCN_BINDIR_TO_LIBDIR "/" GCN_PLUGIN_NAME, folder);
  if (g_file_test(built, G_FILE_TEST_EXISTS))
    return g_steal_pointer(&built);
  if (g_file_test(installed, G_FILE_TEST_EXISTS))
    return g_steal_pointer(&installed);
  usage_error("the plugin is neither at %s nor at %s; name it with --b-plugin", built, installed);
}

static void set_up_side(struct side_options *options, enum side side,
                        const struct arguments *arguments) {
  static const char *const reserved[] = {"o", "mcpu", "filetype", "pass-remarks-output", NULL};
  options->flags = g_ptr_array_new();
  add_flags(options->flags, arguments->common_flags);
  add_flags(options->flags, arguments->flags[side]);

  bool wants_plugin = side == SIDE_B;
  for (unsigned i = 0; i < options->flags->len; i++) {
    const char *flag = options->flags->pdata[i];
    const char *undashed = flag + strspn(flag, "-");
    g_autofree char *name = g_strndup(undashed, strcspn(undashed, "="));
    if (undashed != flag && g_strv_contains(reserved, name))
      usage_error("side %s: gcn-ab sets llc's -%s itself", side_name(side), name);
    wants_plugin |= g_str_has_prefix(name, "gcn-");
  }

  if (!options->llc)
    options->llc = GCN_LLVM_BINDIR "/llc";
  if (!options->plugin) {
    options->plugin = wants_plugin ? find_own_plugin() : NULL;
    return;
  }
  /* The dynamic loader would look for a bare name in the system's folders. */
  g_autofree char *typed = options->plugin;
  options->plugin = g_str_equal(typed, "none") ? NULL : g_canonicalize_filename(typed, NULL);
  if (options->plugin && access(options->plugin, R_OK) != 0)
    usage_error("side %s: cannot read the plugin %s: %s", side_name(side), typed,
                g_strerror(errno));
}

static void set_up_targets(struct options *options, char **lists) {
  g_autofree char *list = lists ? g_strjoinv(",", lists) : NULL;
  if (!list || !*list)
    usage_error("name the targets with --mcpu, as in --mcpu gfx900,gfx1100");
  g_auto(GStrv) cpus = g_strsplit(list, ",", -1);
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  options->targets = g_new0(struct target, g_strv_length(cpus));
  for (char **cpu = cpus; *cpu; cpu++) {
    if (!*g_strstrip(*cpu))
      usage_error("--mcpu '%s' has an empty name", list);
    if (g_hash_table_add(seen, *cpu))
      options->targets[options->target_count++].cpu = g_strdup(*cpu);
  }
}

static void set_up_gate(struct options *options, const char *list) {
  g_auto(GStrv) keys = g_strsplit(list, ",", -1);
  for (char **key = keys; *key; key++) {
    int figure = 0;
    while (figure < FIGURE_COUNT && !g_str_equal(*key, figure_infos[figure].key))
      figure++;
    if (figure == FIGURE_COUNT) {
      GString *known = g_string_new(NULL);
      for (figure = 0; figure < FIGURE_COUNT; figure++)
        g_string_append_printf(known, " %s", figure_infos[figure].key);
      usage_error("--gate: unknown figure '%s'; choose from:%s", *key, known->str);
    }
    options->gated[figure] = true;
  }
  if (options->gated[FIGURE_CYCLES] && !options->cycles)
    usage_error("--gate cycles needs --cycles");
}

static void check_report_path(const char *path, const GPtrArray *inputs) {
  if (!path || g_str_equal(path, "-"))
    return;
  if (g_ptr_array_find_with_equal_func((GPtrArray *)inputs, path, g_str_equal, NULL))
    usage_error("the report %s would overwrite an input", path);
  bool existed = g_file_test(path, G_FILE_TEST_EXISTS);
  FILE *file = fopen(path, "a");
  if (!file)
    usage_error("cannot write %s: %s", path, g_strerror(errno));
  fclose(file);
  if (!existed)
    unlink(path);
}

static void check_values(const struct options *options) {
  if (options->jobs < 1 || options->jobs > MAX_JOBS)
    usage_error("-j must be at least 1 and at most %d", MAX_JOBS);
  if (options->top < 0)
    usage_error("--top must not be negative");
  if (!(options->timeout > 0))
    usage_error("--timeout must be a positive number of seconds");
  if (options->ignore_registers && !options->diff_function)
    usage_error("--ignore-registers needs --diff");
  if (options->triple && !g_str_has_prefix(options->triple, "amdgcn"))
    usage_error("--mtriple %s is not an amdgcn triple", options->triple);
  if (options->attribute && !g_str_equal(options->attribute, "optsize") &&
      !g_str_equal(options->attribute, "minsize"))
    usage_error("--attribute must be optsize or minsize, not '%s'", options->attribute);
  if (options->device_library && access(options->device_library, R_OK) != 0)
    usage_error("cannot read %s: %s", options->device_library, g_strerror(errno));
  if (options->html_path && g_strcmp0(options->html_path, options->json_path) == 0)
    usage_error("--html and --json both name %s", options->html_path);
}

void options_parse(struct options *options, char **argv) {
  struct arguments arguments = {0};
  *options = (struct options){.top = 5, .jobs = (int)g_get_num_processors(), .timeout = 300};
  read_arguments(options, &arguments, argv);
  if (arguments.version)
    print_version();

  check_values(options);
  set_up_targets(options, arguments.cpus);
  set_up_gate(options, arguments.gate ? arguments.gate : "bytes,occupancy,scratch");
  options->inputs = inputs_collect(arguments.paths);
  check_report_path(options->html_path, options->inputs);
  check_report_path(options->json_path, options->inputs);
  for (int side = 0; side < SIDE_COUNT; side++)
    set_up_side(&options->sides[side], side, &arguments);
  if (!options->clang)
    options->clang = GCN_LLVM_BINDIR "/clang";
  options->clang_flags = g_ptr_array_new();
  add_flags(options->clang_flags, arguments.clang_flags);

  g_strfreev(arguments.paths);
  g_strfreev(arguments.cpus);
  g_strfreev(arguments.flags[SIDE_A]);
  g_strfreev(arguments.flags[SIDE_B]);
  g_strfreev(arguments.common_flags);
  g_strfreev(arguments.clang_flags);
  g_free(arguments.gate);
}
