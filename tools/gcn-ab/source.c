#include "source.h"

#include "command.h"
#include "config.h"
#include "inputs.h"
#include "inspect.h"
#include "process.h"

#include <sys/stat.h>

static bool has_flag(const GPtrArray *flags, const char *prefix) {
  for (unsigned i = 0; i < flags->len; i++)
    if (g_str_has_prefix(flags->pdata[i], prefix))
      return true;
  return false;
}

static void add_hip_flags(GPtrArray *command, const char *cpu, bool has_rocm) {
  command_add(command, "-x", "hip", "--cuda-device-only", "--no-gpu-bundle-output", NULL);
  command_add_joined(command, "--offload-arch=", cpu);
  if (!has_rocm)
    command_add(command, "-nogpuinc", "-D__global__=__attribute__((global))",
                "-D__device__=__attribute__((device))", "-D__host__=__attribute__((host))",
                "-D__shared__=__attribute__((shared))", "-D__constant__=__attribute__((constant))",
                NULL);
}

static GPtrArray *clang_command(const struct unit *unit, const struct options *options) {
  GPtrArray *command = command_new(options->clang, "-O3", "-fno-crash-diagnostics", NULL);
  bool has_rocm = has_flag(options->clang_flags, "--rocm-path");
  if (input_language(unit->path) == LANGUAGE_HIP) {
    add_hip_flags(command, unit->target->cpu, has_rocm);
  } else {
    command_add(command, "-x", "cl", NULL);
    command_add_joined(command, "--target=", options->triple ? options->triple : DEFAULT_TRIPLE);
    command_add_joined(command, "-mcpu=", unit->target->cpu);
  }
  if (!has_rocm)
    command_add(command, "-nogpulib", NULL);
  if (options->device_library)
    command_add(command, "-Xclang", "-mlink-builtin-bitcode", "-Xclang", options->device_library,
                NULL);
  command_add_all(command, options->clang_flags);
  command_add(command, "-emit-llvm", "-c", unit->path, NULL);
  return command;
}

static GPtrArray *attribute_command(const char *attribute, const char *input) {
  /* clang's -Oz sets both attributes, and some passes test only optsize. Neither may stand beside
   * optnone. */
  GPtrArray *command =
      command_new(GCN_LLVM_BINDIR "/opt", "-passes=forceattrs", "-force-remove-attribute=optnone",
                  "-force-attribute=optsize", NULL);
  if (g_str_equal(attribute, "minsize"))
    command_add(command, "-force-attribute=minsize", NULL);
  command_add(command, input, NULL);
  return command;
}

static void replace_module(struct source *source, GBytes *module) {
  g_bytes_unref(source->module);
  source->module = g_bytes_ref(module);
}

/* Replaces the module by the command's output. Takes ownership of the command. */
static struct failure *pipe_through(struct source *source, GPtrArray *step) {
  g_autoptr(GPtrArray) command = step;
  g_autofree char *earlier = source->pipeline;
  g_autofree char *line = command_line(command);
  source->pipeline = g_strconcat(earlier, line, " -o - | ", NULL);

  command_add(command, "-o", "-", NULL);
  SCOPED_PROCESS process = {.input = source->module};
  if (!process_run(&process, command))
    return process_failure(&process, command->pdata[0],
                           g_strconcat(earlier, line, " -o /dev/null", NULL));
  replace_module(source, process.output);
  return NULL;
}

struct failure *source_prepare(struct source *source, const struct unit *unit,
                               const struct options *options) {
  *source = (struct source){.pipeline = g_strdup("")};
  /* LLVM would read it as a module without functions, and hide the export that failed. */
  struct stat status;
  if (stat(unit->path, &status) == 0 && status.st_size == 0)
    return failure_new("error", g_strdup("the file is empty"), NULL);

  struct failure *failure = NULL;
  if (input_language(unit->path) != LANGUAGE_IR)
    failure = pipe_through(source, clang_command(unit, options));
  if (!failure && options->attribute)
    failure = pipe_through(
        source, attribute_command(options->attribute, source->module ? "-" : unit->path));
  if (failure)
    return failure;

  struct inspection inspection =
      inspect_module(unit->path, source->module, unit->target->cpu, options->triple != NULL);
  if (inspection.refusal)
    return failure_new("error", inspection.refusal, NULL);
  source->wave64 = inspection.wave64;
  source->triple = options->triple || inspection.has_triple ? options->triple : DEFAULT_TRIPLE;
  if (inspection.module)
    replace_module(source, inspection.module);
  g_bytes_unref(inspection.module);
  return NULL;
}

void source_clear(struct source *source) {
  g_clear_pointer(&source->module, g_bytes_unref);
  g_clear_pointer(&source->pipeline, g_free);
}
