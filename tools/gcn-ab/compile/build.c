#include "compile/build.h"

#include "base/command.h"
#include "measure/measure.h"
#include "measure/resources.h"

GPtrArray *command_for_side(const struct side_options *side) {
  GPtrArray *command = command_new(side->llc, NULL);
  /* llc knows the plugin's options only once it has loaded the plugin. */
  if (side->plugin)
    command_add_joined(command, "-load-pass-plugin=", side->plugin);
  command_add_all(command, side->flags);
  return command;
}

GPtrArray *command_for_object(const struct side_options *side, const char *triple,
                              const struct target *target) {
  GPtrArray *command = command_for_side(side);
  /* Ahead of the side's own flags, of which llc takes the last. */
  if (target->features)
    g_ptr_array_insert(command, 1, g_strconcat("-mattr=", target->features, NULL));
  if (triple)
    g_ptr_array_insert(command, 1, g_strconcat("-mtriple=", triple, NULL));
  command_add_joined(command, "-mcpu=", target->cpu);
  command_add(command, "-filetype=obj", NULL);
  return command;
}

bool build_loads_plugin(const struct build *build) {
  return build && build->source && build->side->plugin;
}

bool build_run_llc(struct process *llc, const struct build *build, const char *flag) {
  const struct source *source = build->source;
  g_autoptr(GPtrArray) command = command_for_object(build->side, source->triple, build->target);
  resources_add_flags(command);
  if (build->side->plugin)
    command_add(command, "-gcn-stats", NULL);
  if (!build->target->has_disassembler)
    command_add(command, "-mattr=+DumpCode", NULL);
  command_add(command, source->module ? "-" : source->path, "-o", "-", flag, NULL);
  llc->input = source->module;
  return process_run(llc, command);
}

GPtrArray *build_measure(const struct build *build, const struct process *llc,
                         struct failure **failure) {
  struct measurement measurement = {.object = llc ? llc->output : build->object,
                                    .remarks = llc ? llc->extra_output : NULL,
                                    .target = build->target,
                                    .wave64 = build->wave64,
                                    .reads_metadata = build->reads_metadata,
                                    .wants_cycles = build->wants_cycles};
  return measure_object(&measurement, failure);
}

/* It reads the user's file rather than our copy. */
char *build_reproducing_line(const struct build *build) {
  const struct source *source = build->source;
  if (!source || !source->pipeline)
    return NULL;
  g_autoptr(GPtrArray) command = command_for_object(build->side, source->triple, build->target);
  command_add(command, *source->pipeline ? "-" : source->path, "-o", "/dev/null", NULL);
  g_autofree char *line = command_line_with(command, "GCN_OPTIONS", side_environment(build->side));
  return g_strconcat(source->pipeline, line, NULL);
}
