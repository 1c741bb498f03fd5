#include "options/options.h"

#include "base/command.h"
#include "base/text.h"
#include "config.h"
#include "options/arguments.h"

#include <errno.h>
#include <llvm-c/Core.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_LLC GCN_LLVM_BINDIR "/llc"
#define DEFAULT_CLANG GCN_LLVM_BINDIR "/clang"

enum { MAX_JOBS = 10000, DEFAULT_EFFORT = 1, MAX_EFFORT = 10000 };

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

char *own_file(const char *name, const char *installed_folder) {
  g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname(self ? self : ".");
  g_autofree char *built = g_build_filename(folder, name, NULL);
  if (g_file_test(built, G_FILE_TEST_EXISTS))
    return g_steal_pointer(&built);
  g_autofree char *installed = g_build_filename(installed_folder, name, NULL);
  return g_canonicalize_filename(installed, folder);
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
    options->llc = DEFAULT_LLC;
  if (!options->plugin) {
    options->plugin = wants_plugin ? own_file(GCN_PLUGIN_NAME, GCN_BINDIR_TO_LIBDIR) : NULL;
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
  options->target_ids = strings_new();
  if (!lists)
    return;
  g_autofree char *list = g_strjoinv(",", lists);
  if (!*list)
    usage_error("name the targets with --mcpu, as in --mcpu gfx900,gfx1100");
  g_auto(GStrv) names = g_strsplit(list, ",", -1);
  for (char **name = names; *name; name++) {
    if (!*g_strstrip(*name) || **name == ':')
      usage_error("--mcpu '%s' has an empty name", list);
    g_autofree char *id = target_id_checked(*name);
    if (!id)
      usage_error("--mcpu %s: a target ID may set only xnack and sramecc, as in gfx942:xnack-",
                  *name);
    strings_add_once(options->target_ids, id);
  }
}

static _Noreturn void refuse_figure(const char *key) {
  GString *known = g_string_new(NULL);
  for (int figure = 0; figure < FIGURE_COUNT; figure++)
    g_string_append_printf(known, " %s", figure_infos[figure].key);
  usage_error("--gate: unknown figure '%s'; choose from:%s", key, known->str);
}

static void set_up_gates(struct options *options, const char *list) {
  options->has_own_gates = list != NULL;
  g_auto(GStrv) items = g_strsplit(list ? list : "bytes,occupancy,scratch", ",", -1);
  for (char **item = items; *item; item++) {
    g_autofree char *key = g_strndup(*item, strcspn(*item, ":="));
    const char *tolerance = *item + strlen(key);
    enum figure figure = figure_with_key(g_strstrip(key));
    if (figure == FIGURE_COUNT)
      refuse_figure(key);
    options->gates[figure].is_on = true;
    if (*tolerance && !gate_set_tolerance(&options->gates[figure], tolerance + 1))
      usage_error("--gate %s: a tolerance is a number or a percentage, as in %s:16 or %s:2%%",
                  *item, key, key);
  }
}

static void set_up_shard(struct shard *shard, const char *text) {
  if (!text)
    return;
  g_auto(GStrv) numbers = g_strsplit(text, "/", -1);
  guint64 index, count;
  if (g_strv_length(numbers) != 2 ||
      !g_ascii_string_to_unsigned(numbers[1], 10, 1, G_MAXINT, &count, NULL) ||
      !g_ascii_string_to_unsigned(numbers[0], 10, 1, count, &index, NULL))
    usage_error("--shard takes K/N with K from 1 to N, not '%s'", text);
  *shard = (struct shard){index, count};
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
  if (options->run_arguments && access(options->run_arguments, R_OK) != 0)
    usage_error("cannot read %s: %s", options->run_arguments, g_strerror(errno));
  if (options->run_arguments && !g_file_test(options->run_arguments, G_FILE_TEST_IS_REGULAR))
    usage_error("--run-arguments %s must be a regular file", options->run_arguments);
  if (options->run_seed < 0)
    usage_error("--run-seed must not be negative");
  if (options->run_effort < 1 || options->run_effort > MAX_EFFORT)
    usage_error("--run-effort must be at least 1 and at most %d", MAX_EFFORT);
}

static void check_paths(const struct options *options) {
  const char *a = options->sides[SIDE_A].from, *b = options->sides[SIDE_B].from;
  if (a && b && options->paths)
    usage_error("--a-from and --b-from leave no side for %s", options->paths[0]);
  if (options->only_common && !a && !b)
    usage_error("--only-common needs --a-from or --b-from");
}

void options_parse(struct options *options, char **argv) {
  struct arguments arguments = {0};
  *options = (struct options){.top = 5,
                              .jobs = (int)g_get_num_processors(),
                              .timeout = 300,
                              .run_seed = G_MININT,
                              .run_effort = G_MININT};
  arguments_read(options, &arguments, argv);
  if (arguments.version)
    print_version();

  options->run |= options->run_arguments || options->run_function ||
                  options->run_seed != G_MININT || options->run_effort != G_MININT;
  options->run_seed = options->run_seed == G_MININT ? 0 : options->run_seed;
  options->run_effort = options->run_effort == G_MININT ? DEFAULT_EFFORT : options->run_effort;
  options->keep_kernel_bodies |=
      options->diff_function && strstr(options->diff_function, KERNEL_BODY_PREFIX);
  check_values(options);
  check_paths(options);
  set_up_targets(options, arguments.cpus);
  set_up_gates(options, arguments.gate);
  set_up_shard(&options->shard, arguments.shard);
  for (int side = 0; side < SIDE_COUNT; side++)
    set_up_side(&options->sides[side], side, &arguments);
  if (!options->clang)
    options->clang = DEFAULT_CLANG;
  options->clang_flags = g_ptr_array_new();
  add_flags(options->clang_flags, arguments.clang_flags);
  arguments_clear(&arguments);
}

const char *side_environment(const struct side_options *side) {
  const char *value = g_getenv("GCN_OPTIONS");
  return side->plugin && value && value[strspn(value, " \t\n")] ? value : NULL;
}

static void repeat_option(GPtrArray *command, const char *option, const char *value,
                          const char *fallback) {
  if (value && g_strcmp0(value, fallback) != 0)
    command_add(command, option, value, NULL);
}

static void repeat_flags(GPtrArray *command, const char *option, const GPtrArray *flags) {
  g_autofree char *line = command_line(flags);
  repeat_option(command, option, line, "");
}

char *options_repeat_line(const struct options *options, const struct unit *unit) {
  static const char *const names[SIDE_COUNT][4] = {{"--a-llc", "--a-plugin", "--a", "--a-from"},
                                                   {"--b-llc", "--b-plugin", "--b", "--b-from"}};
  g_autoptr(GPtrArray) command = command_new("gcn-ab", "--mcpu", unit->target->id, NULL);
  g_autofree char *own_plugin = own_file(GCN_PLUGIN_NAME, GCN_BINDIR_TO_LIBDIR);
  bool shares_input = !options->sides[SIDE_A].from && !options->sides[SIDE_B].from;
  const char *environment = NULL;
  for (int i = 0; i < SIDE_COUNT; i++) {
    const struct side_options *side = &options->sides[i];
    repeat_option(command, names[i][0], side->llc, DEFAULT_LLC);
    repeat_option(command, names[i][1], side->plugin ? side->plugin : "none",
                  i == SIDE_B ? own_plugin : "none");
    repeat_flags(command, names[i][2], side->flags);
    if (!shares_input)
      repeat_option(command, names[i][3], unit->compiles[i].named_path, NULL);
    environment = environment ? environment : side_environment(side);
  }
  repeat_option(command, "--mtriple", options->triple, NULL);
  repeat_option(command, "--attribute", options->attribute, NULL);
  repeat_option(command, "--clang", options->clang, DEFAULT_CLANG);
  repeat_flags(command, "--clang-flags", options->clang_flags);
  repeat_option(command, "--device-lib", options->device_library, NULL);
  if (options->keep_kernel_bodies)
    command_add(command, "--keep-kernel-bodies", NULL);
  if (shares_input)
    command_add(command, unit->compiles[SIDE_B].named_path, NULL);
  return command_line_with(command, "GCN_OPTIONS", environment);
}
