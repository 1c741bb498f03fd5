#include "compile/source.h"

#include "base/command.h"
#include "base/process.h"
#include "base/text.h"
#include "compile/clang.h"
#include "compile/inspect.h"
#include "config.h"

#include <string.h>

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

static char *continue_pipeline(const struct source *source, const char *line, const char *end) {
  return source->pipeline ? g_strconcat(source->pipeline, line, end, NULL) : NULL;
}

/* Replaces the module by the command's output. Takes ownership of the command. */
static struct failure *pipe_through(struct source *source, GPtrArray *step, GPtrArray *warnings) {
  g_autoptr(GPtrArray) command = step;
  g_autofree char *line = command_line(command);
  command_add(command, "-o", "-", NULL);
  SCOPED_PROCESS process = {.input = source->module};
  if (!process_run(&process, command))
    return process_failure(&process, command->pdata[0],
                           continue_pipeline(source, line, " -o /dev/null"));
  process_add_warnings(warnings, &process);
  replace_module(source, process.output);
  char *longer = continue_pipeline(source, line, " -o - | ");
  g_free(source->pipeline);
  source->pipeline = longer;
  return NULL;
}

static struct failure *run_clang(struct source *source, const struct input *input,
                                 const struct target *target, const struct options *options,
                                 GPtrArray *warnings) {
  bool uses_rocm = clang_should_use_rocm(input, options);
  struct failure *failure =
      pipe_through(source, clang_command(input, target, options, uses_rocm), warnings);
  /* A build's database may come from another machine. */
  if (!failure || !input->database ||
      !(strstr(failure->cause, "cannot find ROCm") || strstr(failure->cause, "cannot find HIP")))
    return failure;
  struct failure *again =
      pipe_through(source, clang_command(input, target, options, false), warnings);
  if (again) {
    failure_free(again);
    return failure;
  }
  failure_free(failure);
  strings_add_once(warnings, "clang finds no ROCm, so its headers and libraries are left out; "
                             "--clang-flags --rocm-path=FOLDER names one");
  return NULL;
}

struct failure *source_prepare(struct source *source, const struct input *input, GBytes *bitcode,
                               const struct target *target, const struct options *options,
                               GPtrArray *warnings) {
  *source = (struct source){.path = input->path,
                            .module = bitcode ? g_bytes_ref(bitcode) : NULL,
                            .pipeline = bitcode ? NULL : g_strdup("")};
  if (target->refusal)
    return failure_refusal("%s", target->refusal);
  struct failure *failure = NULL;
  if (input->kind == INPUT_OPENCL || input->kind == INPUT_HIP)
    failure = run_clang(source, input, target, options, warnings);
  if (!failure && options->attribute)
    failure = pipe_through(
        source, attribute_command(options->attribute, source->module ? "-" : input->path),
        warnings);
  if (failure)
    return failure;

  struct inspection inspection =
      inspect_module(input->path, source->module, target->cpu, options->triple != NULL);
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
