#include "compile.h"

#include "command.h"
#include "cycles.h"
#include "listing.h"
#include "process.h"
#include "resources.h"

#include <string.h>

static void read_rule_counts(GHashTable *counts, const char *errors) {
  g_auto(GStrv) lines = g_strsplit(errors, "\n", -1);
  for (char **line = lines; *line; line++) {
    if (!g_str_has_prefix(*line, "gcn-stats: "))
      continue;
    g_auto(GStrv) words = g_strsplit(*line, " ", -1);
    guint64 count;
    if (g_strv_length(words) == 3 &&
        g_ascii_string_to_unsigned(words[2], 10, 1, G_MAXSIZE, &count, NULL))
      g_hash_table_insert(counts, g_strdup(words[1]), GSIZE_TO_POINTER(count));
  }
}

static bool is_wave64(const struct source *source, const struct side_options *side) {
  for (unsigned i = 0; i < side->flags->len; i++)
    if (strstr(side->flags->pdata[i], "+wavefrontsize64"))
      return true;
  return source->wave64;
}

/* Without the flags that only measure, and reading the user's file rather than our copy. */
static char *reproducing_line(const struct unit *unit, const struct source *source,
                              const struct side_options *side) {
  g_autoptr(GPtrArray) command = command_for_object(side, source->triple, unit->target->cpu);
  command_add(command, *source->pipeline ? "-" : unit->path, "-o", "/dev/null", NULL);
  g_autofree char *line = command_line(command);
  return g_strconcat(source->pipeline, line, NULL);
}

static struct failure *llc_failure(const struct process *process, const struct unit *unit,
                                   const struct source *source, const struct side_options *side) {
  struct failure *failure =
      process_failure(process, side->llc, reproducing_line(unit, source, side));
  g_autofree char *printed = failure->cause;
  GString *cause = g_string_new(printed);
  g_string_replace(cause, "<stdin>", unit->path, 0);
  failure->cause = g_string_free(cause, false);
  return failure;
}

static char *measure(GPtrArray *functions, const struct process *llc, const struct target *target,
                     bool wave64) {
  struct object object;
  char *error = object_read(&object, llc->output);
  if (!error) {
    listing_add_functions(functions, &object, target, wave64);
    resources_read(functions, &object, llc->extra_output, target->cpu);
  }
  object_clear(&object);
  return error;
}

void compile_side(struct unit *unit, enum side which, const struct source *source,
                  const struct options *options) {
  const struct side_options *side = &options->sides[which];
  struct compile *compile = &unit->compiles[which];
  g_autoptr(GPtrArray) command = command_for_object(side, source->triple, unit->target->cpu);
  resources_add_flags(command);
  if (side->plugin)
    command_add(command, "-gcn-stats", NULL);
  if (!unit->target->has_disassembler)
    command_add(command, "-mattr=+DumpCode", NULL);
  command_add(command, source->module ? "-" : unit->path, "-o", "-", NULL);

  SCOPED_PROCESS llc = {.input = source->module};
  if (!process_run(&llc, command)) {
    compile->failure = llc_failure(&llc, unit, source, side);
    return;
  }
  bool wave64 = is_wave64(source, side);
  char *error = measure(compile->functions, &llc, unit->target, wave64);
  if (error) {
    compile->failure = failure_new("error", error, reproducing_line(unit, source, side));
    return;
  }
  read_rule_counts(compile->rule_counts, process_text(llc.errors));
  if (options->cycles)
    compile->failure = cycles_estimate(compile->functions, unit->target->cpu, wave64);
}
