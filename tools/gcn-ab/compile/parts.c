#include "compile/parts.h"

#include "base/command.h"
#include "base/process.h"
#include "base/text.h"
#include "config.h"
#include "input/bundle.h"
#include "input/survey.h"

#include <string.h>

static void part_clear(void *data) {
  struct part *part = data;
  g_bytes_unref(part->object);
  source_clear(&part->source);
}

static void add_object(struct parts *parts, GBytes *object, bool wave64) {
  struct part part = {g_bytes_ref(object), {.wave64 = wave64}};
  g_array_append_val(parts->list, part);
}

static void add_module(struct parts *parts, const struct input *input, GBytes *bitcode,
                       const struct target *target, const struct options *options) {
  struct part part = {0};
  parts->failure = source_prepare(&part.source, input, bitcode, target, options, parts->warnings);
  g_array_append_val(parts->list, part);
}

/* The assembler refuses a file whose directive names another triple than its own. */
static char *triple_of_assembly(GBytes *file, const struct options *options) {
  g_autofree char *name = assembly_target_name(file);
  const char *id = name ? target_id_in(name) : NULL;
  if (!id)
    return g_strdup(options->triple ? options->triple : DEFAULT_TRIPLE);
  const char *start = strstr(name, "amdgcn-");
  return g_strndup(start, MAX(id - start - (id[-2] == '-' ? 2 : 1), 0));
}

static bool asks_for_wave64(GBytes *file) {
  g_autofree char *is_wave32 = assembly_directive(file, ".amdhsa_wavefront_size32");
  g_autofree char *size = assembly_directive(file, ".wavefront_size:");
  return g_strcmp0(is_wave32, "0") == 0 || g_strcmp0(size, "64") == 0 ||
         g_strcmp0(size, "0x40") == 0;
}

static void assemble(struct parts *parts, struct origin origin, GBytes *file,
                     const struct target *target, const struct options *options) {
  g_autofree char *triple = triple_of_assembly(file, options);
  g_autofree char *features = target_features_of(origin.target ? origin.target : target->id);
  bool wave64 = asks_for_wave64(file);
  g_autoptr(GPtrArray) command =
      command_new(GCN_LLVM_BINDIR "/llvm-mc", "-filetype=obj", "-save-temp-labels", NULL);
  command_add_joined(command, "-triple=", triple);
  command_add_joined(command, "-mcpu=", target->cpu);
  if (features)
    command_add_joined(command, "-mattr=", features);
  if (wave64)
    command_add(command, "-mattr=+wavefrontsize64", NULL);
  command_add(command, origin.input->path, "-o", NULL);
  g_autofree char *line = command_line(command);
  command_add(command, "-", NULL);

  SCOPED_PROCESS assembler = {0};
  if (process_run(&assembler, command))
    add_object(parts, assembler.output, wave64);
  else
    parts->failure = process_failure(&assembler, "llvm-mc", g_strconcat(line, " /dev/null", NULL));
  process_add_warnings(parts->warnings, &assembler);
}

static void unpack(struct parts *parts, struct origin origin, GBytes *file,
                   const struct target *target, const struct options *options) {
  const char *problem;
  g_autoptr(GArray) found = bundle_unpack(file, &problem);
  if (problem)
    parts->failure = failure_refusal("%s", problem);
  for (unsigned i = 0; i < found->len && !parts->failure; i++) {
    const struct device_code *code = &g_array_index(found, struct device_code, i);
    if (g_strcmp0(code->target, origin.target) != 0)
      continue;
    if (code->is_bitcode)
      add_module(parts, origin.input, code->bytes, target, options);
    else
      add_object(parts, code->bytes, false);
  }
}

void parts_prepare(struct parts *parts, struct origin origin, const struct target *target,
                   const struct options *options) {
  *parts = (struct parts){g_array_new(false, false, sizeof(struct part)), strings_new(), NULL};
  g_array_set_clear_func(parts->list, part_clear);
  const struct input *input = origin.input;
  if (input->failure) {
    parts->failure = failure_copy(input->failure);
    return;
  }
  if (input_is_source(input)) {
    add_module(parts, input, NULL, target, options);
    return;
  }
  g_autofree char *error = NULL;
  g_autoptr(GBytes) file = file_read(input->path, &error);
  if (!file)
    parts->failure = failure_refusal("cannot read it: %s", error);
  else if (input->kind == INPUT_ASSEMBLY)
    assemble(parts, origin, file, target, options);
  else
    unpack(parts, origin, file, target, options);
}

void parts_clear(struct parts *parts) {
  g_clear_pointer(&parts->list, g_array_unref);
  g_clear_pointer(&parts->warnings, g_ptr_array_unref);
  g_clear_pointer(&parts->failure, failure_free);
}
