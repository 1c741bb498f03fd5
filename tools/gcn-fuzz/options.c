#include "options.h"
#include "batch.h"

#include <string.h>

enum { DEFAULT_BATCH_SIZE = 100, MAX_SEEDS = 100000000 };

/* The options that need more work once they are read. */
struct words {
  char *seeds, *targets, *stock, *llc, *plugin, *llc_flags, *plugin_flags, *mutate;
  gboolean no_bisect, no_verify;
};

#define BAD_VALUE(error, ...)                                                                      \
  (g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, __VA_ARGS__), false)

static bool read_command_line(struct options *options, struct words *words, int argc, char **argv,
                              GError **error) {
  const GOptionEntry entries[] = {
      {"seeds", 's', 0, G_OPTION_ARG_STRING, &words->seeds,
       "Seeds and inclusive ranges, as in 7,100-199", "LIST"},
      {"targets", 't', 0, G_OPTION_ARG_STRING, &words->targets,
       "Targets to spread the seeds over, as in gfx900,gfx1100:wave64:O0", "LIST"},
      {"mutate", 0, 0, G_OPTION_ARG_FILENAME, &words->mutate,
       "Let each seed change a function of the IR files in a folder", "FOLDER"},
      {"jobs", 'j', 0, G_OPTION_ARG_INT, &options->jobs, "Batches at a time (default: all cores)",
       "N"},
      {"batch", 0, 0, G_OPTION_ARG_INT, &options->batch_size, "Kernels per module (default: 100)",
       "N"},
      {"stock", 0, 0, G_OPTION_ARG_STRING, &words->stock,
       "When stock runs: always (default), on-mismatch, or only (without the plugin)", "WHEN"},
      {"llc", 0, 0, G_OPTION_ARG_FILENAME, &words->llc, "Another llc", "PATH"},
      {"plugin", 0, 0, G_OPTION_ARG_FILENAME, &words->plugin, "Another plugin", "PATH"},
      {"llc-flags", 0, 0, G_OPTION_ARG_FILENAME, &words->llc_flags, "More flags for both sides",
       "FLAGS"},
      {"plugin-flags", 0, 0, G_OPTION_ARG_FILENAME, &words->plugin_flags,
       "More flags for the side with the plugin", "FLAGS"},
      {"no-bisect", 0, 0, G_OPTION_ARG_NONE, &words->no_bisect,
       "Do not look for the rewrite behind a mismatch", NULL},
      {"no-verify", 0, 0, G_OPTION_ARG_NONE, &words->no_verify,
       "Leave out -verify-machineinstrs, which takes half of llc's time", NULL},
      {"rule-counts", 0, 0, G_OPTION_ARG_FILENAME, &options->rule_counts_path,
       "Write how often each rule fired in kernels that ran correctly", "FILE"},
      {"print", 0, 0, G_OPTION_ARG_NONE, &options->prints, "Print the IR and run nothing", NULL},
      {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->files, NULL, "[FILE...]"},
      G_OPTION_ENTRY_NULL,
  };
  g_autoptr(GOptionContext) context = g_option_context_new(NULL);
  g_option_context_set_summary(context,
                               "Runs generated or mutated kernels, or those in IR files, on the "
                               "host and as stock's\nand the plugin's AMDGPU code, and compares "
                               "the outputs.");
  g_option_context_add_main_entries(context, entries, NULL);
  return g_option_context_parse(context, &argc, &argv, error);
}

static bool parse_seeds(const char *list, GArray *seeds, GError **error) {
  g_auto(GStrv) ranges = g_strsplit(list, ",", -1);
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  for (char **range = ranges; *range; range++) {
    g_auto(GStrv) ends = g_strsplit(*range, "-", 2);
    guint64 first, last;
    if (!ends[0] || !g_ascii_string_to_unsigned(ends[0], 10, 0, UINT32_MAX, &first, NULL) ||
        !g_ascii_string_to_unsigned(ends[ends[1] != NULL], 10, first, UINT32_MAX, &last, NULL))
      return BAD_VALUE(error, "'%s' is neither a 32-bit seed nor a range FIRST-LAST", *range);
    if (seeds->len + last - first >= MAX_SEEDS)
      return BAD_VALUE(error, "one run takes at most %d seeds", MAX_SEEDS);
    for (guint64 number = first; number <= last; number++) {
      uint32_t seed = (uint32_t)number;
      /* A module cannot hold a kernel twice. */
      if (g_hash_table_add(seen, GUINT_TO_POINTER(seed)))
        g_array_append_val(seeds, seed);
    }
  }
  return true;
}

static bool parse_stock(const char *when, struct comparison *comparison, GError **error) {
  if (!when || strcmp(when, "always") == 0)
    comparison->stock_runs = STOCK_ALWAYS;
  else if (strcmp(when, "on-mismatch") == 0)
    comparison->stock_runs = STOCK_ON_MISMATCH;
  else if (strcmp(when, "only") == 0)
    comparison->stock_runs = STOCK_ONLY;
  else
    return BAD_VALUE(error, "--stock takes always, on-mismatch or only, not '%s'", when);
  return true;
}

static bool parse_flags(const char *first, const char *second, GStrv *flags, GError **error) {
  g_autofree char *text = g_strjoin(" ", first ? first : "", second ? second : "", NULL);
  if (*g_strstrip(text) == '\0') {
    *flags = g_new0(char *, 1);
    return true;
  }
  if (g_shell_parse_argv(text, NULL, flags, error))
    return true;
  g_prefix_error(error, "bad flags for llc: ");
  return false;
}

static char *command_line(const char *program, const struct words *words) {
  const char *const settings[][2] = {{"--mutate=", words->mutate},
                                     {"--no-verify", words->no_verify ? "" : NULL},
                                     {"--stock=", words->stock},
                                     {"--llc=", words->llc},
                                     {"--plugin=", words->plugin},
                                     {"--llc-flags=", words->llc_flags},
                                     {"--plugin-flags=", words->plugin_flags}};
  GString *line = g_string_new(NULL);
  append_shell_word(line, program);
  for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
    if (!settings[i][1])
      continue;
    g_autofree char *word = g_strconcat(settings[i][0], settings[i][1], NULL);
    append_shell_word(line, word);
  }
  return g_string_free(line, false);
}

/* It lies beside this program in a build folder, and in the library folder once installed. */
static char *own_plugin(void) {
  g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname(self ? self : ".");
  g_autofree char *built = g_canonicalize_filename("libgcnpasses.so", folder);
  if (g_file_test(built, G_FILE_TEST_EXISTS))
    return g_steal_pointer(&built);
  return g_canonicalize_filename(BINDIR_TO_LIBDIR "/libgcnpasses.so", folder);
}

static bool plan_mutation(struct options *options, const char *folder, GError **error) {
  if (options->files)
    return BAD_VALUE(error, "--mutate takes --seeds, and no IR files beside its folder");
  for (unsigned i = 0; i < options->targets->len; i++) {
    const struct target *target = options->targets->pdata[i];
    if (target->generator_modifier)
      return BAD_VALUE(error, "the modifier '%s' is for generated kernels, not for --mutate",
                       target->generator_modifier);
  }
  options->batch_size = 1;
  options->originals = find_originals(folder, error);
  return options->originals;
}

static bool interpret(struct options *options, const struct words *words, GError **error) {
  struct comparison *comparison = &options->comparison;
  comparison->ours.llc = g_strdup(words->llc ? words->llc : DEFAULT_LLC);
  comparison->stock.llc = g_strdup(comparison->ours.llc);
  comparison->ours.plugin =
      words->plugin ? g_canonicalize_filename(words->plugin, NULL) : own_plugin();
  comparison->bisects = !words->no_bisect;
  comparison->counts_rules = options->rule_counts_path != NULL;
  comparison->ours.verifies = comparison->stock.verifies = !words->no_verify;
  const char *defaults = words->mutate ? default_mutant_targets : default_targets;
  options->targets = targets_parse(words->targets ? words->targets : defaults, error);
  if (!options->targets || !parse_seeds(words->seeds ? words->seeds : "", options->seeds, error) ||
      !parse_stock(words->stock, comparison, error) ||
      !parse_flags(words->llc_flags, NULL, &comparison->stock.flags, error) ||
      !parse_flags(words->llc_flags, words->plugin_flags, &comparison->ours.flags, error))
    return false;
  if ((options->seeds->len > 0) == (options->files != NULL))
    return BAD_VALUE(error, "give either --seeds or IR files; see --help");
  if (options->jobs < 1 || options->batch_size < 1)
    return BAD_VALUE(error, "--jobs and --batch must be at least 1");
  if (comparison->stock_runs == STOCK_ONLY && comparison->counts_rules)
    return BAD_VALUE(error, "--rule-counts needs the plugin, which --stock=only leaves out");
  return !words->mutate || plan_mutation(options, words->mutate, error);
}

bool options_parse(struct options *options, int argc, char **argv, GError **error) {
  *options = (struct options){.seeds = g_array_new(false, false, sizeof(uint32_t)),
                              .jobs = (int)g_get_num_processors(),
                              .batch_size = DEFAULT_BATCH_SIZE};
  struct words words = {0};
  bool parsed =
      read_command_line(options, &words, argc, argv, error) && interpret(options, &words, error);
  options->comparison.command_line = command_line(argv[0], &words);
  char *strings[] = {words.seeds,  words.targets,   words.stock,        words.llc,
                     words.plugin, words.llc_flags, words.plugin_flags, words.mutate};
  for (size_t i = 0; i < G_N_ELEMENTS(strings); i++)
    g_free(strings[i]);
  return parsed;
}

static void compiler_free(struct compiler *compiler) {
  g_free(compiler->llc);
  g_free(compiler->plugin);
  g_strfreev(compiler->flags);
}

void options_free(struct options *options) {
  compiler_free(&options->comparison.ours);
  compiler_free(&options->comparison.stock);
  g_free(options->comparison.command_line);
  g_clear_pointer(&options->targets, g_ptr_array_unref);
  g_clear_pointer(&options->originals, g_ptr_array_unref);
  g_array_unref(options->seeds);
  g_strfreev(options->files);
  g_free(options->rule_counts_path);
}
