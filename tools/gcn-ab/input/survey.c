#include "input/survey.h"

#include "base/process.h"
#include "base/text.h"
#include "input/bundle.h"

#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *assembly_directive(GBytes *file, const char *directive) {
  size_t size;
  const char *text = g_bytes_get_data(file, &size);
  const char *start = size ? memmem(text, size, directive, strlen(directive)) : NULL;
  if (!start)
    return NULL;
  start += strlen(directive);
  const char *end = memchr(start, '\n', text + size - start);
  return g_strstrip(g_strndup(start, (end ? end : text + size) - start));
}

char *assembly_target_name(GBytes *file) {
  char *name = assembly_directive(file, ".amdgcn_target");
  return name ? name : assembly_directive(file, ".amd_amdgpu_isa");
}

static void survey_assembly(struct input *input, GBytes *file) {
  g_autofree char *value = assembly_target_name(file);
  const char *start = value ? target_id_in(value) : NULL;
  /* Code object version 3 wrote gfx900+xnack. */
  g_autofree char *name =
      start ? g_strndup(start, strcspn(start, strchr(start, ':') ? "\"" : "\"+")) : NULL;
  char *id = name ? target_id_checked(name) : NULL;
  if (id)
    g_ptr_array_add(input->targets, id);
}

/* The assembler would take it, and the missing code would pass for a win. */
static bool ends_inside_function(GBytes *file) {
  size_t size;
  const char *text = g_bytes_get_data(file, &size);
  const char *last = g_strrstr_len(text, (gssize)size, "; -- Begin function");
  return last && !g_strstr_len(last, text + size - last, "; -- End function");
}

static void survey_binary(struct input *input, GBytes *file) {
  const char *problem;
  g_autoptr(GArray) found = bundle_unpack(file, &problem);
  for (unsigned i = 0; i < found->len; i++) {
    strings_add_once(input->targets, g_array_index(found, struct device_code, i).target);
    input->holds_bitcode |= g_array_index(found, struct device_code, i).is_bitcode;
  }
  if (problem)
    input->failure = failure_refusal("%s", problem);
  else if (found->len == 0 && input->is_named)
    input->failure = failure_refusal("it holds no AMDGPU code");
}

/* In a child process, since bad bitcode can crash LLVM. */
static int print_cpu(const void *path) {
  LLVMMemoryBufferRef file;
  LLVMModuleRef module;
  char *message;
  if (LLVMCreateMemoryBufferWithContentsOfFile(path, &file, &message) ||
      LLVMParseIRInContext2(LLVMContextCreate(), file, &module, &message)) {
    dprintf(STDERR_FILENO, "%s", message);
    return EXIT_FAILURE;
  }
  static const char key[] = "target-cpu";
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function)) {
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, strlen(key));
    unsigned length = 0;
    const char *cpu = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
    if (length && !LLVMIsDeclaration(function))
      return dprintf(STDOUT_FILENO, "%.*s", (int)length, cpu) < 0;
  }
  return EXIT_SUCCESS;
}

/* Triton's IR names no CPU, but the assembly that it writes beside it does. */
static void survey_triton_assembly(struct input *input) {
  g_autofree char *path =
      g_strdup_printf("%.*s.amdgcn", (int)(strlen(input->path) - strlen(".llir")), input->path);
  g_autofree char *error = NULL;
  g_autoptr(GBytes) file = file_read(path, &error);
  if (file)
    survey_assembly(input, file);
}

static void survey_module(struct input *input) {
  SCOPED_PROCESS parser = {0};
  if (!process_call(&parser, print_cpu, input->path))
    input->failure = process_failure(&parser, "LLVM's parser", NULL);
  else if (*process_text(parser.output))
    strings_add_once(input->targets, process_text(parser.output));
  else if (g_str_has_suffix(input->path, ".llir"))
    survey_triton_assembly(input);
}

static void survey(void *data, void *context) {
  struct input *input = data;
  const struct options *options = context;
  if (input->failure || input->database)
    return;
  g_autofree char *error = NULL;
  g_autoptr(GBytes) file = file_read(input->path, &error);
  if (file && input->kind == INPUT_BINARY && is_bitcode(file))
    input->kind = INPUT_IR; /* as after -flto */
  bool goes_to_llvm_as_text = input->kind == INPUT_IR || input->kind == INPUT_ASSEMBLY;

  if (!file)
    input->failure = failure_refusal("cannot read it: %s", error);
  else if (g_bytes_get_size(file) == 0) /* LLVM would take it, and hide the export that failed */
    input->failure = failure_refusal("the file is empty");
  else if (goes_to_llvm_as_text && text_encoding_problem(file))
    input->failure = failure_refusal("%s", text_encoding_problem(file));
  else if (input->kind == INPUT_ASSEMBLY && ends_inside_function(file))
    input->failure = failure_refusal("it is cut short: its last function does not end");
  else if (input->kind == INPUT_ASSEMBLY)
    survey_assembly(input, file);
  else if (input->kind == INPUT_BINARY)
    survey_binary(input, file);
  else if (input->kind == INPUT_IR && options->target_ids->len == 0)
    survey_module(input);
}

void survey_inputs(GPtrArray *inputs, const struct options *options) {
  GThreadPool *pool = g_thread_pool_new(survey, (void *)options, options->jobs, false, NULL);
  for (unsigned i = 0; i < inputs->len; i++)
    g_thread_pool_push(pool, inputs->pdata[i], NULL);
  g_thread_pool_free(pool, false, true);
}
