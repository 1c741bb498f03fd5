#include "input/database.h"

#include "base/command.h"
#include "base/text.h"
#include "input/json-file.h"

#include <string.h>

/* Null if the entry has neither form. */
static GPtrArray *words_of(json_t *entry) {
  g_autoptr(GPtrArray) words = strings_new();
  const char *line = json_string_value(json_object_get(entry, "command"));
  json_t *arguments = json_object_get(entry, "arguments");
  g_auto(GStrv) split = NULL;
  if (!arguments && line && g_shell_parse_argv(line, NULL, &split, NULL))
    for (char **word = split; *word; word++)
      command_add(words, *word, NULL);
  for (size_t i = 0; i < json_array_size(arguments); i++)
    command_add(words, json_string_value(json_array_get(arguments, i)), NULL);
  return words->len ? g_steal_pointer(&words) : NULL;
}

/* The list of targets that a flag names, or null. */
static const char *targets_in(const char *flag) {
  static const char *const options[] = {
      "--offload-arch=", "--amdgpu-target=", "--cuda-gpu-arch=", "-mcpu=gfx"};
  for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
    if (g_str_has_prefix(flag, options[i]))
      return strchr(flag, '=') + 1;
  return NULL;
}

/* How many words to drop for a flag that says what to write: the build's own files stay alone. */
static unsigned output_words(const char *flag) {
  static const char *const with_value[] = {
      "-o", "--output", "-MF", "-MT", "-MQ", "-MJ", "--serialize-diagnostics", NULL};
  static const char *const alone[] = {"-c", "-S", "-E", "--", "--cuda-host-only", "--genco", NULL};
  static const char *const prefixes[] = {
      "-M",           "-Wp,-M",        "-save-temps",    "--save-temps",
      "-ftime-trace", "-gsplit-dwarf", "-fsave-optimiz", "--offload-compress"};
  if (g_strv_contains(with_value, flag))
    return 2;
  for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
    if (g_str_has_prefix(flag, prefixes[i]))
      return 1;
  return g_strv_contains(alone, flag);
}

static enum input_kind kind_of(const char *file, const GPtrArray *words) {
  enum input_kind kind = input_kind_by_suffix(file);
  g_autofree char *line = strings_join(words, " ");
  if (kind == INPUT_OPENCL || strstr(line, " -x cl ") || strstr(line, " -xcl "))
    return INPUT_OPENCL;
  /* hipcc takes C++ files as HIP. */
  bool by_hipcc = g_str_has_suffix(words->pdata[0], "hipcc") && !g_str_has_suffix(file, ".c") &&
                  !strstr(line, " -x c");
  bool is_hip =
      kind == INPUT_HIP || by_hipcc || strstr(line, " -x hip ") || strstr(line, " -xhip ");
  return is_hip ? INPUT_HIP : INPUT_UNKNOWN;
}

static void add_targets(struct input *input, const char *list) {
  g_auto(GStrv) names = g_strsplit(list, ",", -1);
  for (char **name = names; *name; name++) {
    g_autofree char *id = target_id_checked(*name);
    if (id && g_str_has_prefix(id, "gfx"))
      strings_add_once(input->targets, id);
  }
}

/* The compiler is gcn-ab's own clang, whose bitcode its llc can read. */
static void take_arguments(struct input *input, const GPtrArray *words, const char *folder) {
  input->clang_arguments = command_new("-working-directory", folder, NULL);
  if (g_str_has_suffix(words->pdata[0], "hipcc"))
    command_add(input->clang_arguments, "-O3", NULL);
  unsigned i = 1;
  while (i < words->len && !strchr("-@", *(char *)words->pdata[i]))
    i++; /* a launcher such as ccache comes before the compiler */
  while (i < words->len) {
    const char *word = words->pdata[i];
    g_autofree char *as_path = g_canonicalize_filename(word, folder);
    if (targets_in(word))
      add_targets(input, targets_in(word));
    else if (!output_words(word) && !g_str_equal(as_path, input->path))
      command_add(input->clang_arguments, word, NULL);
    i += MAX(output_words(word), 1);
  }
  command_add(input->clang_arguments, input->path, NULL);
}

static struct input *failed_input(const char *path, struct failure *failure) {
  struct input *input = input_new(path, INPUT_DATABASE);
  input->failure = failure;
  return input;
}

/* Null for an entry that is not GPU code. */
static struct input *read_entry(json_t *entry, const char *database, size_t index) {
  const char *file, *directory;
  g_autoptr(GPtrArray) words = words_of(entry);
  if (!words || json_unpack(entry, "{s:s, s:s}", "file", &file, "directory", &directory) != 0) {
    g_autofree char *label = g_strdup_printf("%s#%zu", database, index + 1);
    return failed_input(label, failure_refusal("an entry needs \"file\", \"directory\", and "
                                               "\"arguments\" or a well-quoted \"command\""));
  }
  enum input_kind kind = kind_of(file, words);
  if (kind == INPUT_UNKNOWN)
    return NULL;
  g_autofree char *beside = g_path_get_dirname(database);
  g_autofree char *base = g_canonicalize_filename(beside, NULL);
  g_autofree char *folder = g_canonicalize_filename(directory, base);
  g_autofree char *path = g_canonicalize_filename(file, folder);
  struct input *input = input_new(path, kind);
  input->database = g_strdup(database);
  take_arguments(input, words, folder);
  return input;
}

/* A build may compile one source several times, with other flags. */
static void make_path_distinct(struct input *input, GHashTable *uses) {
  unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(uses, input->path)) + 1;
  g_hash_table_insert(uses, g_strdup(input->path), GUINT_TO_POINTER(count));
  if (count == 1)
    return;
  g_autofree char *plain = input->path;
  input->path = g_strdup_printf("%s#%u", plain, count);
}

void database_add_inputs(GPtrArray *inputs, const char *path, struct comparison *comparison) {
  g_autofree char *error = NULL;
  json_auto_t *entries = json_file_read(path, &error);
  g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  size_t found = 0;
  for (size_t i = 0; i < json_array_size(entries); i++) {
    struct input *input = read_entry(json_array_get(entries, i), path, i);
    if (input) {
      make_path_distinct(input, uses);
      g_ptr_array_add(inputs, input);
      found++;
    }
  }
  if (found == 0) {
    const char *cause = error ? error : "it lists no HIP or OpenCL file";
    g_ptr_array_add(inputs, failed_input(path, failure_refusal("%s", cause)));
  } else if (found < json_array_size(entries)) {
    comparison_note(comparison, "The entries of %s that are neither HIP nor OpenCL are left out.",
                    path);
  }
}
