#include "compare-command.h"

#include "compare/compare.h"
#include "object.h"

#include <jansson.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>

enum { EXIT_USAGE = 2, EXIT_DIFFERS = 4, MAX_EFFORT = 10000 };

struct command {
  gboolean compare, json, trace;
  char *module, *arguments, *draw, *features[SIDES];
  int seed, effort;
  char **functions, **files;
};

static bool parse_command(struct command *command, char **argv, char **error) {
  const GOptionEntry entries[] = {
      {"compare", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &command->compare, NULL, NULL},
      {"module", 0, 0, G_OPTION_ARG_FILENAME, &command->module,
       "The IR or bitcode of both. Without it only kernels run", "FILE"},
      {"function", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &command->functions,
       "Run only this one; may be repeated", "NAME"},
      {"arguments", 0, 0, G_OPTION_ARG_FILENAME, &command->arguments,
       "Pin arguments and launches as this file says", "FILE"},
      {"seed", 0, 0, G_OPTION_ARG_INT, &command->seed, "Choose other draws (default 0)", "N"},
      {"effort", 0, 0, G_OPTION_ARG_INT, &command->effort,
       "Multiply the draws and their limits (default 1)", "N"},
      {"draw", 0, 0, G_OPTION_ARG_STRING, &command->draw, "Repeat one draw from a report", "DRAW"},
      {"a-mattr", 0, 0, G_OPTION_ARG_STRING, &command->features[A],
       "The -mattr that llc had for A, such as +wavefrontsize64", "FEATURES"},
      {"b-mattr", 0, 0, G_OPTION_ARG_STRING, &command->features[B], "The same for B", "FEATURES"},
      {"trace", 0, 0, G_OPTION_ARG_NONE, &command->trace,
       "Show what came of each draw, on standard error", NULL},
      {"json", 0, 0, G_OPTION_ARG_NONE, &command->json, "Print a line of JSON for each function",
       NULL},
      {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &command->files, NULL,
       "--compare A.o B.o"},
      G_OPTION_ENTRY_NULL,
  };
  g_autoptr(GOptionContext) context = g_option_context_new(NULL);
  g_option_context_set_summary(context, "Executes two builds of a module on the same inputs, and "
                                        "says for each function whether they agree.");
  g_option_context_add_main_entries(context, entries, NULL);
  g_auto(GStrv) words = g_strdupv(argv);
  g_autoptr(GError) failure = NULL;
  if (!g_option_context_parse_strv(context, &words, &failure))
    return set_error(error, "%s", failure->message);
  if (!command->files || g_strv_length(command->files) != SIDES)
    return set_error(error, "--compare takes two objects");
  if (command->seed < 0 || command->effort < 1 || command->effort > MAX_EFFORT)
    return set_error(error, "--seed must be 0 or more, and --effort 1 to %d", MAX_EFFORT);
  return true;
}

static bool read_file(const char *path, GBytes **bytes, char **error) {
  char *contents;
  size_t size;
  g_autoptr(GError) failure = NULL;
  if (!g_file_get_contents(path, &contents, &size, &failure))
    return set_error(error, "%s", failure->message);
  *bytes = g_bytes_new_take(contents, size);
  return true;
}

static struct comparison *load(const struct command *command, char **error) {
  g_autoptr(GBytes) a = NULL;
  g_autoptr(GBytes) b = NULL;
  g_autoptr(GBytes) module = NULL;
  if (!read_file(command->files[A], &a, error) || !read_file(command->files[B], &b, error) ||
      (command->module && !read_file(command->module, &module, error)))
    return NULL;
  struct compare_options options = {
      .objects = {a, b},
      .labels = {command->files[A], command->files[B]},
      .features = {command->features[A], command->features[B]},
      .module = module,
      .arguments_path = command->arguments,
      .draw = command->draw,
      .log = command->trace ? stderr : NULL,
      .seed = command->seed,
      .effort = command->effort,
  };
  return comparison_new(&options, error);
}

/* Output */

static const char *const verdict_names[] = {"same", "differs", "not-run"};

/* A symbol need not be UTF-8. */
static json_t *json_text(const char *text) {
  g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
  return valid ? json_string(valid) : json_null();
}

static void print_json(const char *name, const struct compare_result *result) {
  json_auto_t *line = json_pack(
      "{so sb ss so so so si si si s{sI sI}}", "name", json_text(name), "kernel", result->is_kernel,
      "verdict", verdict_names[result->verdict], "cause", json_text(result->cause), "draw",
      json_text(result->draw), "hashed", json_text(result->hashed), "instructions",
      result->instructions, "covered", result->covered, "draws", result->draws, "executed", "a",
      (json_int_t)result->slots[A], "b", (json_int_t)result->slots[B]);
  json_dumpf(line, stdout, 0);
  putchar('\n');
}

/* Names come from the object, and must not steer the terminal. */
static void print_plainly(const char *prefix, const char *text) {
  fputs(prefix, stdout);
  for (; *text; text++)
    putchar(g_ascii_iscntrl(*text) ? '?' : *text);
  putchar('\n');
}

static void print_text(const char *name, const struct compare_result *result) {
  printf("%-7s %3u%% of %6u instructions, %4u draws", verdict_names[result->verdict],
         (unsigned)(UINT64_C(100) * result->covered / MAX(result->instructions, 1)),
         result->instructions, result->draws);
  print_plainly("  ", name);
  if (result->cause)
    print_plainly("  ", result->cause);
  if (result->draw)
    print_plainly("  repeat with --draw=", result->draw);
  if (result->hashed)
    print_plainly("  hashed: ", result->hashed);
}

static bool choose_functions(const struct command *command, const struct comparison *comparison,
                             GPtrArray *names, char **error) {
  GPtrArray *common = comparison_functions(comparison);
  for (char **name = command->functions; name && *name; name++) {
    if (!g_ptr_array_find_with_equal_func(common, *name, g_str_equal, NULL))
      return set_error(error, "the objects do not both define '%s'", *name);
    g_ptr_array_add(names, *name);
  }
  if (!command->functions)
    g_ptr_array_extend(names, common, NULL, NULL);
  return names->len || set_error(error, "the objects have no function in common");
}

static int compare_all(const struct command *command, struct comparison *comparison, char **error) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  if (!choose_functions(command, comparison, names, error))
    return EXIT_USAGE;
  int exit_code = EXIT_SUCCESS;
  for (unsigned i = 0; i < names->len; i++) {
    struct compare_result result;
    compare_function(comparison, names->pdata[i], &result);
    (command->json ? print_json : print_text)(names->pdata[i], &result);
    fflush(stdout);
    if (result.verdict == COMPARE_DIFFERS)
      exit_code = EXIT_DIFFERS;
    compare_result_clear(&result);
  }
  return exit_code;
}

int compare_command(char **argv) {
  /* Each run allocates its registers and scratch afresh. Left to itself, malloc would give them
   * back to the system each time, and most of the time would go to page faults. */
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  /* Static, so that what it holds stays reachable to the end and leak checkers stay quiet. */
  static struct command command = {.effort = 1};
  g_autofree char *error = NULL;
  struct comparison *comparison =
      parse_command(&command, argv, &error) ? load(&command, &error) : NULL;
  int exit_code = comparison ? compare_all(&command, comparison, &error) : EXIT_USAGE;
  comparison_free(comparison);
  if (error)
    fprintf(stderr, "gcn-run: error: %s\n", error);
  return exit_code;
}
