#include "compare.h"

#include "search.h"

#include <string.h>

struct comparison {
  struct compare_options options;
  struct signatures *signatures;
  struct build builds[SIDES];
  GKeyFile *pins_file;
  struct draw only;
  GPtrArray *functions;
};

static bool load_builds(struct comparison *comparison, char **error) {
  const struct compare_options *options = &comparison->options;
  for (int side = A; side < SIDES; side++) {
    g_autofree char *cause = NULL;
    if (!build_load(&comparison->builds[side], options->objects[side], options->features[side],
                    comparison->signatures, &cause))
      return set_error(error, "%s: %s", options->labels[side], cause);
  }
  return true;
}

static int by_text(const void *left, const void *right) {
  return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void list_functions(struct comparison *comparison) {
  GHashTableIter iterator;
  void *name;
  g_hash_table_iter_init(&iterator, comparison->builds[A].object->symbols);
  while (g_hash_table_iter_next(&iterator, &name, NULL))
    if (build_defines(&comparison->builds[A], name) && build_defines(&comparison->builds[B], name))
      g_ptr_array_add(comparison->functions, name);
  g_ptr_array_sort(comparison->functions, by_text);
}

/* A mistake in the file stops everything before anything runs. */
static bool check_pins(const struct comparison *comparison, char **error) {
  for (unsigned i = 0; i < comparison->functions->len; i++) {
    const char *name = comparison->functions->pdata[i];
    if (!g_key_file_has_group(comparison->pins_file, name))
      continue;
    g_autofree char *obstacle = NULL, *mistake = NULL;
    struct interface *interface = read_interface(&comparison->builds[A], name, &obstacle);
    struct pins pins = {0};
    if (interface)
      pins_for(comparison->pins_file, name, interface, &pins, &mistake);
    pins_clear(&pins);
    interface_free(interface);
    if (mistake)
      return set_error(error, "%s: %s", comparison->options.arguments_path, mistake);
  }
  return true;
}

static bool read_inputs(struct comparison *comparison, char **error) {
  const struct compare_options *options = &comparison->options;
  if (options->draw && !draw_from_text(options->draw, &comparison->only, error))
    return false;
  if (options->module) {
    comparison->signatures = signatures_read(options->module, error);
    if (!comparison->signatures)
      return false;
  }
  if (!load_builds(comparison, error))
    return false;
  list_functions(comparison);
  if (!options->arguments_path)
    return true;
  comparison->pins_file = pins_file_read(options->arguments_path, error);
  return comparison->pins_file && check_pins(comparison, error);
}

struct comparison *comparison_new(const struct compare_options *options, char **error) {
  struct comparison *comparison = g_new0(struct comparison, 1);
  comparison->options = *options;
  comparison->functions = g_ptr_array_new();
  if (!read_inputs(comparison, error))
    g_clear_pointer(&comparison, comparison_free);
  return comparison;
}

void comparison_free(struct comparison *comparison) {
  if (!comparison)
    return;
  for (int side = A; side < SIDES; side++)
    build_clear(&comparison->builds[side]);
  signatures_free(comparison->signatures);
  g_clear_pointer(&comparison->pins_file, g_key_file_unref);
  draw_clear(&comparison->only);
  g_ptr_array_unref(comparison->functions);
  g_free(comparison);
}

GPtrArray *comparison_functions(const struct comparison *comparison) {
  return comparison->functions;
}

static bool are_alike(const struct interface *a, const struct interface *b) {
  return a->kind == b->kind && a->size == b->size && a->fields->len == b->fields->len;
}

static void run_subjects(struct comparison *comparison, struct subject subjects[SIDES],
                         struct compare_result *result) {
  struct pins pins = {0};
  if (!are_alike(subjects[A].interface, subjects[B].interface))
    set_error(&result->cause, "the sides take different arguments");
  else if (pins_for(comparison->pins_file, subjects[A].name, subjects[A].interface, &pins,
                    &result->cause))
    search(subjects, &pins, &comparison->options,
           comparison->only.changes ? &comparison->only : NULL, result);
  pins_clear(&pins);
}

void compare_function(struct comparison *comparison, const char *name,
                      struct compare_result *result) {
  struct build *builds = comparison->builds;
  *result =
      (struct compare_result){COMPARE_NOT_RUN, .is_kernel = is_kernel(builds[B].object, name)};
  if (!build_defines(&builds[A], name) || !build_defines(&builds[B], name)) {
    set_error(&result->cause, "a side does not define it");
    return;
  }
  struct interface *interfaces[SIDES] = {0};
  struct subject subjects[SIDES];
  for (int side = A; side < SIDES; side++) {
    interfaces[side] = result->cause ? NULL : read_interface(&builds[side], name, &result->cause);
    subjects[side] = subject_new(&builds[side], name, interfaces[side]);
  }
  result->instructions = subjects[B].instructions;
  if (!result->cause)
    run_subjects(comparison, subjects, result);
  for (int side = A; side < SIDES; side++) {
    subject_clear(&subjects[side]);
    interface_free(interfaces[side]);
  }
}

void compare_result_clear(struct compare_result *result) {
  g_free(result->cause);
  g_free(result->draw);
  g_free(result->hashed);
}
