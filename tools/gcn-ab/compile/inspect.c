#include "compile/inspect.h"

#include "base/process.h"
#include "measure/resources.h"

#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Support.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct request {
  const char *path;
  const char *cpu;
  bool triple_is_overridden;
};

/* The child answers with these words on its extra stream, and with the module on stdout. */
#define FACT_TRIPLE "triple "
#define FACT_WAVE64 "wave64 "
#define FACT_REFUSAL "refusal "

static char *string_attribute(LLVMValueRef function, const char *key) {
  LLVMAttributeRef attribute =
      LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, strlen(key));
  unsigned length = 0;
  const char *value = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
  return length ? g_strndup(value, length) : g_strdup("");
}

static const char *name_of(LLVMValueRef function) {
  size_t length;
  return LLVMGetValueName2(function, &length);
}

static bool makes_calls(LLVMValueRef function) {
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;
         instruction = LLVMGetNextInstruction(instruction))
      if (LLVMIsACallInst(instruction) && !LLVMIsAIntrinsicInst(instruction))
        return true;
  return false;
}

/* llc computes each function's registers and scratch as assembler symbols, but writes to the object
 * only those that something mentions. A directive that mentions them changes no code, and saves
 * compiling the module a second time for its assembly comments. A kernel without calls needs none,
 * since its remarks hold plain numbers. */
static void mention_resource_symbols(GString *assembly, LLVMValueRef function) {
  LLVMLinkage linkage = LLVMGetLinkage(function);
  const char *prefix = linkage == LLVMPrivateLinkage    ? ".L.L"
                       : linkage == LLVMInternalLinkage ? ".L"
                                                        : "";
  const char *name = name_of(function);
  g_autoptr(GString) escaped = g_string_new(name + (name[0] == '\1'));
  g_string_replace(escaped, "\\", "\\\\", 0);
  g_string_replace(escaped, "\"", "\\\"", 0);
  for (const char *const *suffix = resource_suffixes; *suffix; suffix++)
    g_string_append_printf(assembly, ".local \"%s%s%s\"\n", prefix, escaped->str, *suffix);
}

/* Text stays text, so that an llc of another release can read it. */
static int write_text(const char *text, size_t size, const GString *assembly) {
  g_autoptr(GString) copy = g_string_new_len(text, (gssize)size);
  g_string_append(copy, "\nmodule asm \"");
  for (size_t i = 0; i < assembly->len; i++)
    g_string_append_printf(copy, "\\%02X", (unsigned char)assembly->str[i]);
  g_string_append(copy, "\"\n");
  return write(STDOUT_FILENO, copy->str, copy->len) != (ssize_t)copy->len;
}

static int write_bitcode(LLVMModuleRef module, const GString *assembly) {
  /* The order of a value's uses can sway code generation. */
  LLVMParseCommandLineOptions(2, (const char *[]){"gcn-ab", "-preserve-bc-uselistorder"}, NULL);
  LLVMAppendModuleInlineAsm(module, assembly->str, assembly->len);
  return LLVMWriteBitcodeToFD(module, STDOUT_FILENO, false, false);
}

static bool check_triple(LLVMModuleRef module, const struct request *request) {
  const char *triple = LLVMGetTarget(module);
  if (request->triple_is_overridden || !*triple)
    return true;
  bool is_amdgcn = g_str_has_prefix(triple, "amdgcn");
  if (is_amdgcn)
    dprintf(PROCESS_EXTRA_FD, FACT_TRIPLE);
  else
    dprintf(PROCESS_EXTRA_FD, FACT_REFUSAL "its triple is %s, not amdgcn; --mtriple overrides it",
            triple);
  return is_amdgcn;
}

/* A function's own CPU wins over -mcpu, so its figures would stand under the wrong target. */
static bool check_cpu(LLVMValueRef function, const struct request *request) {
  g_autofree char *cpu = string_attribute(function, "target-cpu");
  if (!*cpu || g_str_equal(cpu, request->cpu))
    return true;
  dprintf(PROCESS_EXTRA_FD,
          FACT_REFUSAL "the function %s has \"target-cpu\"=\"%s\", which overrides --mcpu %s; "
                       "use --mcpu %s or remove the attribute",
          name_of(function), cpu, request->cpu, cpu);
  return false;
}

static int inspect_in_child(const void *argument) {
  const struct request *request = argument;
  LLVMMemoryBufferRef file;
  LLVMModuleRef module;
  char *message;
  if (LLVMCreateMemoryBufferWithContentsOfFile(request->path, &file, &message) ||
      LLVMParseIRInContext2(LLVMContextCreate(), file, &module, &message))
    return EXIT_FAILURE;
  if (!check_triple(module, request))
    return EXIT_SUCCESS;

  g_autoptr(GString) assembly = g_string_new(NULL);
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function)) {
    if (LLVMIsDeclaration(function))
      continue;
    if (!check_cpu(function, request))
      return EXIT_SUCCESS;
    g_autofree char *features = string_attribute(function, "target-features");
    if (strstr(features, "+wavefrontsize64"))
      dprintf(PROCESS_EXTRA_FD, FACT_WAVE64);
    if (LLVMGetFunctionCallConv(function) != LLVMAMDGPUKERNELCallConv || makes_calls(function))
      mention_resource_symbols(assembly, function);
  }
  if (assembly->len == 0)
    return EXIT_SUCCESS;

  const char *start = LLVMGetBufferStart(file);
  bool is_bitcode = g_str_has_prefix(start, "BC\xC0\xDE") || g_str_has_prefix(start, "\xDE\xC0");
  return is_bitcode ? write_bitcode(module, assembly)
                    : write_text(start, LLVMGetBufferSize(file), assembly);
}

struct inspection inspect_module(const char *path, GBytes *module, const char *cpu,
                                 bool triple_is_overridden) {
  SCOPED_PROCESS process = {.input = module};
  struct request request = {module ? "/dev/stdin" : path, cpu, triple_is_overridden};
  if (!process_call(&process, inspect_in_child, &request))
    return (struct inspection){0};
  const char *facts = process_text(process.extra_output);
  const char *refusal = strstr(facts, FACT_REFUSAL);
  if (refusal)
    return (struct inspection){.refusal = g_strdup(refusal + strlen(FACT_REFUSAL))};
  return (struct inspection){
      .module = g_bytes_get_size(process.output) ? g_bytes_ref(process.output) : NULL,
      .has_triple = strstr(facts, FACT_TRIPLE) != NULL,
      .wave64 = strstr(facts, FACT_WAVE64) != NULL};
}
