#include "measure/resources.h"

#include "base/command.h"
#include "base/process.h"
#include "measure/evaluate.h"
#include "model/function.h"

#include <llvm-c/Remarks.h>
#include <string.h>

const char *const resource_suffixes[] = {
    ".num_vgpr",          ".num_agpr", ".private_seg_size", ".numbered_sgpr", ".uses_vcc",
    ".uses_flat_scratch", NULL};

static const struct {
  const char *key;
  enum figure figure;
} kernel_remarks[] = {
    {"NumVGPR", FIGURE_VGPRS},         {"NumAGPR", FIGURE_AGPRS},
    {"NumSGPR", FIGURE_SGPRS},         {"Occupancy", FIGURE_OCCUPANCY},
    {"ScratchSize", FIGURE_SCRATCH},   {"SGPRSpill", FIGURE_SGPR_SPILLS},
    {"VGPRSpill", FIGURE_VGPR_SPILLS},
};

void resources_add_flags(GPtrArray *llc_command) {
  command_add(llc_command, "-save-temp-labels", "-pass-remarks-analysis=kernel-resource-usage",
              "-pass-remarks-filter=kernel-resource-usage|regalloc|^gcn$",
              "-pass-remarks-output=" PROCESS_EXTRA_PATH, NULL);
}

/* The remark parser strips YAML's single quotes, but leaves double quotes and all escapes. */
static char *remark_text(LLVMRemarkStringRef string) {
  GString *text = g_string_new_len(LLVMRemarkStringGetData(string), LLVMRemarkStringGetLen(string));
  g_string_replace(text, "''", "'", 0);
  return g_string_free(text, false);
}

static struct function *find_function(GHashTable *by_name, LLVMRemarkEntryRef remark) {
  g_autofree char *name = remark_text(LLVMRemarkEntryGetFunctionName(remark));
  struct function *function = g_hash_table_lookup(by_name, name);
  size_t length = strlen(name);
  if (function || length < 2 || name[0] != '"')
    return function;
  name[length - 1] = '\0';
  g_autofree char *unescaped = g_strcompress(name + 1);
  return g_hash_table_lookup(by_name, unescaped);
}

/* The register allocator reports on each loop, and then on the whole function. */
static bool covers_function(LLVMRemarkEntryRef remark) {
  g_autofree char *name = remark_text(LLVMRemarkEntryGetRemarkName(remark));
  return g_str_equal(name, "SpillReloadCopies");
}

static void read_remark(LLVMRemarkEntryRef remark, struct function *function,
                        struct evaluation *evaluation) {
  g_autofree char *pass = remark_text(LLVMRemarkEntryGetPassName(remark));
  if (g_str_equal(pass, "gcn")) {
    g_autofree char *rule = remark_text(LLVMRemarkEntryGetRemarkName(remark));
    /* A rewrite that was refused has a remark too. */
    rule_counts_add(&function->rules, rule, LLVMRemarkEntryGetType(remark) == LLVMRemarkTypePassed);
    return;
  }
  for (LLVMRemarkArgRef argument = LLVMRemarkEntryGetFirstArg(remark); argument;
       argument = LLVMRemarkEntryGetNextArg(argument, remark)) {
    g_autofree char *key = remark_text(LLVMRemarkArgGetKey(argument));
    g_autofree char *value = remark_text(LLVMRemarkArgGetValue(argument));
    if (g_str_equal(key, "NumSpills") && covers_function(remark))
      function->figures[FIGURE_SPILL_STORES] += g_ascii_strtoll(value, NULL, 10);
    for (size_t i = 0; i < G_N_ELEMENTS(kernel_remarks); i++) {
      if (g_str_equal(key, kernel_remarks[i].key)) {
        function->is_kernel = true;
        evaluation_add(evaluation, value, &function->figures[kernel_remarks[i].figure]);
      }
    }
  }
}

static void read_remarks(GPtrArray *functions, GBytes *remarks, struct evaluation *evaluation) {
  g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
  for (unsigned i = 0; i < functions->len; i++) {
    struct function *function = functions->pdata[i];
    /* A private function's symbol has a prefix that its IR name lacks. */
    g_hash_table_insert(
        by_name, function->symbol + (g_str_has_prefix(function->symbol, ".L") ? 2 : 0), function);
    function->figures[FIGURE_SPILL_STORES] = 0;
  }
  process_block_forks();
  LLVMRemarkParserRef parser =
      LLVMRemarkParserCreateYAML(process_text(remarks), g_bytes_get_size(remarks));
  for (LLVMRemarkEntryRef remark; (remark = LLVMRemarkParserGetNext(parser));) {
    struct function *function = find_function(by_name, remark);
    if (function)
      read_remark(remark, function, evaluation);
    LLVMRemarkEntryDispose(remark);
  }
  LLVMRemarkParserDispose(parser);
  process_allow_forks();
}

static int64_t resource_symbol(const struct object *object, const struct function *function,
                               const char *suffix) {
  g_autofree char *local = g_strconcat(".L", function->symbol, suffix, NULL);
  void *value;
  if (g_hash_table_lookup_extended(object->constants, local + strlen(".L"), NULL, &value) ||
      g_hash_table_lookup_extended(object->constants, local, NULL, &value))
    return (int64_t)GPOINTER_TO_SIZE(value);
  return NOT_MEASURED;
}

/* Only kernels have remarks. These are the figures of a callable function's assembly comments. */
static void read_symbols(struct function *function, const struct object *object,
                         struct evaluation *evaluation) {
  function->figures[FIGURE_VGPRS] = resource_symbol(object, function, ".num_vgpr");
  function->figures[FIGURE_AGPRS] = resource_symbol(object, function, ".num_agpr");
  function->figures[FIGURE_SCRATCH] = resource_symbol(object, function, ".private_seg_size");
  int64_t numbered = resource_symbol(object, function, ".numbered_sgpr");
  if (numbered == NOT_MEASURED)
    return;
  g_autofree char *total = g_strdup_printf(
      "%d+extrasgprs(%d, %d, %d)", (int)numbered,
      resource_symbol(object, function, ".uses_vcc") > 0,
      resource_symbol(object, function, ".uses_flat_scratch") > 0, elf_may_use_xnack(&object->elf));
  evaluation_add(evaluation, total, &function->figures[FIGURE_SGPRS]);
}

void resources_read(GPtrArray *functions, const struct object *object, GBytes *remarks,
                    const char *cpu) {
  struct evaluation *evaluation = evaluation_new(object, cpu);
  if (remarks)
    read_remarks(functions, remarks, evaluation);
  for (unsigned i = 0; i < functions->len; i++) {
    struct function *function = functions->pdata[i];
    if (!function->is_kernel)
      read_symbols(function, object, evaluation);
    else if (function->figures[FIGURE_AGPRS] == NOT_MEASURED)
      function->figures[FIGURE_AGPRS] = 0; /* a CPU without AGPRs has no remark on them */
  }
  evaluation_finish(evaluation);
}
