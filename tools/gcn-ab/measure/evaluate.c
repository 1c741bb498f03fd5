#include "measure/evaluate.h"

#include "base/process.h"
#include "model/target.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <string.h>

#define RESULT_SYMBOL "gcn_ab_result%u"

struct evaluation {
  const struct object *object;
  const char *cpu;
  GString *assembly;
  GPtrArray *results;
};

struct evaluation *evaluation_new(const struct object *object, const char *cpu) {
  struct evaluation *evaluation = g_new(struct evaluation, 1);
  *evaluation = (struct evaluation){object, cpu, g_string_new(NULL), g_ptr_array_new()};
  return evaluation;
}

static const char *end_of_quoted(const char *text) {
  for (text++; *text && *text != '"'; text++)
    text += text[0] == '\\' && text[1];
  return text + (*text == '"');
}

/* Copies the expression with each known symbol replaced by its value. */
static void append_substituted(GString *assembly, const char *expression, GHashTable *constants) {
  while (*expression) {
    bool is_quoted = *expression == '"';
    size_t length = is_quoted ? (size_t)(end_of_quoted(expression) - expression)
                              : strspn(expression, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.$@");
    length = MAX(length, 1);
    g_autofree char *token = g_strndup(expression + is_quoted, MAX(length - 2 * is_quoted, 1));
    g_autofree char *name = is_quoted ? g_strcompress(token) : g_strdup(token);
    void *value;
    if (g_hash_table_lookup_extended(constants, name, NULL, &value))
      g_string_append_printf(assembly, "%zu", GPOINTER_TO_SIZE(value));
    else
      g_string_append_len(assembly, expression, (gssize)length);
    expression += length;
  }
}

void evaluation_add(struct evaluation *evaluation, const char *expression, int64_t *result) {
  if (g_ascii_string_to_signed(expression, 10, 0, G_MAXINT64, result, NULL))
    return;
  g_string_append_printf(evaluation->assembly, ".set " RESULT_SYMBOL ", ",
                         evaluation->results->len);
  append_substituted(evaluation->assembly, expression, evaluation->object->constants);
  g_string_append_c(evaluation->assembly, '\n');
  g_ptr_array_add(evaluation->results, result);
}

/* LLVM-C reaches the assembler only through a module's inline assembly. An expression without a
 * value is a fatal error there, so this runs in a child process. */
static int assemble_to_stdout(const void *argument) {
  const struct evaluation *evaluation = argument;
  LLVMModuleRef module = LLVMModuleCreateWithNameInContext("expressions", LLVMContextCreate());
  LLVMSetTarget(module, DEFAULT_TRIPLE);
  LLVMSetModuleInlineAsm2(module, evaluation->assembly->str, evaluation->assembly->len);
  LLVMTargetMachineRef machine =
      LLVMCreateTargetMachine(LLVMGetTargetFromName("amdgcn"), DEFAULT_TRIPLE, evaluation->cpu, "",
                              LLVMCodeGenLevelNone, LLVMRelocDefault, LLVMCodeModelDefault);
  char *message;
  return LLVMTargetMachineEmitToFile(machine, module, "/dev/stdout", LLVMObjectFile, &message);
}

static void store_results(const struct evaluation *evaluation) {
  SCOPED_PROCESS assembler = {0};
  if (!process_call(&assembler, assemble_to_stdout, evaluation))
    return;
  struct object object;
  object_read(&object, assembler.output);
  for (unsigned i = 0; i < evaluation->results->len; i++) {
    g_autofree char *name = g_strdup_printf(RESULT_SYMBOL, i);
    void *value;
    if (g_hash_table_lookup_extended(object.constants, name, NULL, &value))
      *(int64_t *)evaluation->results->pdata[i] = (int64_t)GPOINTER_TO_SIZE(value);
  }
  object_clear(&object);
}

void evaluation_finish(struct evaluation *evaluation) {
  if (evaluation->results->len)
    store_results(evaluation);
  g_string_free(evaluation->assembly, true);
  g_ptr_array_unref(evaluation->results);
  g_free(evaluation);
}
