#include "run/execute.h"

#include "base/command.h"
#include "base/text.h"
#include "input/saved-function.h"

#include <string.h>

#define ERROR_PREFIX "gcn-run: error: "
#define MODULE_PATH "/dev/stdin"

static const char *const object_paths[SIDE_COUNT] = {PROCESS_EXTRA_PATH, PROCESS_LAST_PATH};

char *executor_path(void) {
  return own_file("gcn-run", ".");
}

struct execution execution_of(const struct pair *pair, const struct options *options) {
  const struct build *a = pair->side[SIDE_A]->build, *b = pair->side[SIDE_B]->build;
  return (struct execution){options, {a, b}, {a->object, b->object}, NULL};
}

json_t *result_not_run(const char *cause) {
  g_autofree char *printable = text_printable(cause);
  return json_pack("{s:s, s:s}", "verdict", verdict_names[VERDICT_NOT_RUN], "cause", printable);
}

enum verdict_kind result_kind(json_t *result) {
  enum verdict_kind kind = VERDICT_SAME;
  while (kind < VERDICT_NOT_RUN &&
         g_strcmp0(verdict_names[kind], saved_text(result, "verdict")) != 0)
    kind++;
  return kind;
}

/* An object does not record the features that decide how a function is called. */
static char *features_of(const struct build *build) {
  if (!build->source)
    return g_strdup(build->wave64 ? "+wavefrontsize64" : "");
  g_autoptr(GPtrArray) lists = strings_new();
  const GPtrArray *flags = build->side->flags;
  for (unsigned i = 0; i < flags->len; i++) {
    const char *flag = flags->pdata[i], *name = flag + strspn(flag, "-");
    if (g_str_has_prefix(name, "mattr="))
      command_add(lists, name + strlen("mattr="), NULL);
    else if (g_str_equal(name, "mattr") && i + 1 < flags->len)
      command_add(lists, flags->pdata[i + 1], NULL);
  }
  return strings_join(lists, ",");
}

static const struct source *source_of(const struct execution *execution) {
  const struct source *b = execution->builds[SIDE_B]->source;
  return b ? b : execution->builds[SIDE_A]->source;
}

static GPtrArray *command_for(const struct execution *execution) {
  const struct options *options = execution->options;
  g_autofree char *program = executor_path();
  GPtrArray *command =
      command_new(program, "--compare", object_paths[SIDE_A], object_paths[SIDE_B], "--json", NULL);
  g_ptr_array_add(command, g_strdup_printf("--seed=%d", options->run_seed));
  g_ptr_array_add(command, g_strdup_printf("--effort=%d", options->run_effort));
  for (int side = 0; side < SIDE_COUNT; side++) {
    g_autofree char *features = features_of(execution->builds[side]);
    if (*features)
      command_add_joined(command, side == SIDE_A ? "--a-mattr=" : "--b-mattr=", features);
  }
  const struct source *source = source_of(execution);
  if (source)
    command_add_joined(command, "--module=", source->module ? MODULE_PATH : source->path);
  if (options->run_arguments)
    command_add_joined(command, "--arguments=", options->run_arguments);
  if (execution->draw)
    command_add_joined(command, "--draw=", execution->draw);
  return command;
}

/* A mistake in the file of arguments is the user's, and ends the run. */
static char *refusal_of(const struct process *child, const struct options *options) {
  const char *start = strstr(process_text(child->errors), ERROR_PREFIX);
  if (!start)
    return NULL;
  GString *refusal = g_string_new(start + strlen(ERROR_PREFIX));
  if (options->run_arguments && g_str_has_prefix(refusal->str, options->run_arguments) &&
      refusal->str[strlen(options->run_arguments)] == ':')
    usage_error("%s", g_strchomp(refusal->str));
  g_string_replace(refusal, object_paths[SIDE_A], "A's object", 1);
  g_string_replace(refusal, object_paths[SIDE_B], "B's object", 1);
  return g_strchomp(g_string_free(refusal, false));
}

/* Adds at least one result. A refusal is about the objects, and so holds for all functions. */
static void execute_some(const struct execution *execution, struct pair *const *pairs,
                         unsigned count, json_t *results) {
  g_autoptr(GPtrArray) command = command_for(execution);
  for (size_t i = json_array_size(results); i < count; i++)
    command_add_joined(command, "--function=", pairs[i]->side[SIDE_B]->symbol);
  const struct source *source = source_of(execution);
  SCOPED_PROCESS child = {.input = source ? source->module : NULL,
                          .extra_input = execution->objects[SIDE_A],
                          .last_input = execution->objects[SIDE_B]};
  process_run(&child, command);
  g_autoptr(GPtrArray) lines = text_lines(process_text(child.output));
  for (unsigned i = 0; i < lines->len && json_array_size(results) < count; i++)
    json_array_append_new(results, json_loads(lines->pdata[i], 0, NULL));
  if (json_array_size(results) == count)
    return;
  g_autofree char *refusal = refusal_of(&child, execution->options);
  struct failure *failure = process_failure(&child, command->pdata[0], NULL);
  do
    json_array_append_new(results, result_not_run(refusal ? refusal : failure->cause));
  while (refusal && json_array_size(results) < count);
  failure_free(failure);
}

json_t *execute(const struct execution *execution, struct pair *const *pairs, unsigned count) {
  json_t *results = json_array();
  while (json_array_size(results) < count)
    execute_some(execution, pairs, count, results);
  return results;
}
