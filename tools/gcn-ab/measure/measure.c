#include "measure/measure.h"

#include "measure/addresses.h"
#include "measure/counts.h"
#include "measure/cycles.h"
#include "measure/listing.h"
#include "measure/loops.h"
#include "measure/metadata.h"
#include "measure/resources.h"
#include "measure/source-lines.h"

#include <string.h>

static struct function *measure_code(struct decoder *decoder, const struct object *object,
                                     const struct symbol *symbol, bool wave64) {
  struct function *function = function_new(symbol->name);
  struct code code = decode_function(decoder, symbol, wave64);
  if (code.has_targets)
    addresses_resolve(code.instructions, object, symbol);
  function->listing = listing_write(code.instructions, symbol->size);
  function->code = code_hash(function->listing);
  if (code.is_decoded) {
    counts_start(function->figures);
    for (unsigned i = 0; i < code.instructions->len; i++)
      counts_add(function->figures, &g_array_index(code.instructions, struct instruction, i));
  }
  function->figures[FIGURE_BYTES] = (int64_t)symbol->size;
  if (code.has_targets)
    loops_find(function, code.instructions);
  g_array_unref(code.instructions);
  return function;
}

/* A kernel body is unused if the object has its kernel, and no listing mentions it. */
static void find_unused_kernel_bodies(GPtrArray *functions) {
  g_autoptr(GHashTable) symbols = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) called = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (unsigned i = 0; i < functions->len; i++) {
    const struct function *function = functions->pdata[i];
    g_hash_table_add(symbols, function->symbol);
    for (const char *name = function->listing; (name = strstr(name, KERNEL_BODY_PREFIX)); name++)
      g_hash_table_add(called, g_strndup(name, strcspn(name, "\"@\n")));
  }
  for (unsigned i = 0; i < functions->len; i++) {
    struct function *function = functions->pdata[i];
    if (!g_str_has_prefix(function->symbol, KERNEL_BODY_PREFIX) ||
        function->figures[FIGURE_INSTRUCTIONS] == NOT_MEASURED ||
        !g_hash_table_contains(symbols, function->symbol + strlen(KERNEL_BODY_PREFIX)))
      continue;
    g_autofree char *as_listed = g_strescape(function->symbol, NULL);
    function->use = g_hash_table_contains(called, as_listed) ? USE_CALLED : USE_NONE;
  }
}

static struct failure *measure_functions(GPtrArray *functions, const struct object *object,
                                         const struct measurement *measurement) {
  const struct target *target = measurement->target;
  json_auto_t *kernels = metadata_kernels(object);
  const char *mark = object_mark(object);
  struct decoder *decoder = decoder_new(object, target);
  for (unsigned i = 0; i < object->functions->len; i++) {
    const struct symbol *symbol = &g_array_index(object->functions, struct symbol, i);
    bool wave64 = measurement->wave64 || metadata_says_wave64(kernels, symbol->name);
    struct function *function = measure_code(decoder, object, symbol, wave64);
    function->mark = mark;
    g_ptr_array_add(functions, function);
  }
  decoder_free(decoder);

  find_unused_kernel_bodies(functions);
  source_lines_find(functions, object, measurement->object);
  resources_read(functions, object, measurement->remarks, target->cpu);
  if (measurement->reads_metadata)
    metadata_read(functions, kernels, target);
  if (!measurement->wants_cycles)
    return NULL;
  return cycles_estimate(functions, target,
                         measurement->wave64 || metadata_says_wave64(kernels, NULL));
}

GPtrArray *measure_object(const struct measurement *measurement, struct failure **failure) {
  GPtrArray *functions = functions_new();
  struct object object;
  const char *problem = object_read(&object, measurement->object);
  if (problem)
    *failure = failure_refusal("%s%s", measurement->remarks ? "llc's output: " : "", problem);
  else
    *failure = measure_functions(functions, &object, measurement);
  object_clear(&object);
  return functions;
}
