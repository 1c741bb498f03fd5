#include "plugin/pipeline.h"
#include "core/isa/opt-out.h"
#include "plugin/messages.h"
#include "plugin/options.h"
#include "plugin/placements.h"

#include <stdlib.h>
#include <string.h>

/* ---- Registering ---- */

/* What one instance of a pass keeps from one function to the next. */
struct instance {
  struct rule_index *added_rules, *own_rules;
};

static bool run(const void *pass, void **state, MIRFunctionRef function) {
  settle_options();
  if (MIRGetNumOpcodes(function) != OPCODE_COUNT ||
      MIRGetNumRegisters(function) != REGISTER_COUNT) {
    MIREmitError(function, "gcnpasses has no tables for this target: it works on amdgcn, in the "
                           "LLVM that it was built against");
    return false;
  }
  const struct placement *place = placements;
  while (place->pass != pass)
    place++;
  struct instance *instance = *state = *state ? *state : calloc(1, sizeof *instance);
  if (!instance)
    abort();
  bool changed = place->additions && run_pass(place->additions, function, &instance->added_rules);
  return run_pass(pass, function, &instance->own_rules) || changed;
}

static void finish(void *state) {
  struct instance *instance = state;
  if (instance) {
    free(instance->added_rules);
    free(instance->own_rules);
  }
  free(instance);
  report_stats();
}

_Static_assert((int)MAX_PLACES <= MIRMaxPasses, "each place may have a pass of its own");

void register_pass(const struct pass *pass) {
  MIRRegisterPass((MIRPass){.name = pass->name,
                            .title = pass->title,
                            .optional = pass->optional,
                            .preserves_cfg = !pass->changes_cfg,
                            .run = run,
                            .finish = finish,
                            .data = pass});
}

void register_passes(void) {
  for (const struct placement *place = placements; place->pass; place++)
    if (is_first_of_its_pass(place))
      register_pass(place->pass);
}

/* ---- Placing ---- */

/* If an option such as -stop-before names this pass, its instance suffix (",1" or ""). Else NULL.
 */
static const char *option_names(const char *option, const char *pass) {
  const char *value = MIRGetOptionText(MIRFindOption(option));
  size_t length = strcspn(value, ",");
  return length == strlen(pass) && strncmp(value, pass, length) == 0 ? value + length : NULL;
}

/* LLVM looks for its starting point only among its own passes, and crashes if it finds none. */
static void check_start(const struct placement *place, const char *anchor) {
#define CANNOT "LLVM cannot start at a plugin's pass: "
  const char *name = place->pass->name;
  const char *before = option_names("start-before", name);
  const char *after = option_names("start-after", name);
  if (before && (place->prepares || place->replaces))
    refuse(CANNOT "for -start-before=%s%s use -start-before=%s%s", name, before,
           place->prepares ? place->prepares : anchor, before);
  if (before)
    refuse(CANNOT "for -start-before=%s%s use -run-pass=%s, and on its output -start-after=%s%s",
           name, before, name, anchor, before);
  if (after && place->prepares)
    refuse(CANNOT "for -start-after=%s%s use -start-before=%s%s, which repeats the pass", name,
           after, place->prepares, after);
  if (after)
    refuse(CANNOT "for -start-after=%s%s use -start-after=%s%s", name, after, anchor, after);
#undef CANNOT
}

/* The gate asks this of every optional pass, for every function. */
static bool is_replaced(const char *name, size_t length) {
  bool is_of_backend = length > 3 && memcmp(name, "si-", 3) == 0;
  for (const struct placement *place = placements; is_of_backend && place->pass; place++)
    if (place->replaces && strlen(place->after) == length &&
        memcmp(place->after, name, length) == 0)
      return is_on(place->alternative);
  return false;
}

/* A pass that prepares for a stock pass runs exactly when that one does, wherever a partial
 * pipeline starts or stops. */
static void place_pass(MIRPipelineRef pipeline, const struct placement *place, const char *anchor) {
  if (place->prepares) {
    if (option_names("stop-before", place->prepares) || option_names("stop-after", anchor))
      return;
    if (option_names("start-before", place->prepares) || option_names("start-after", anchor)) {
      MIRInsertPassFirst(pipeline, place->pass->name);
      return;
    }
  }
  MIRInsertPassAfter(pipeline, anchor, place->pass->name);
}

/* The mark is an entry of llvm.ident, which the printer of assembly and objects puts in .comment.
 */
static void add_mark(LLVMModuleRef module) {
  char *text = NULL;
  append(&text, "gcnpasses %s", GCN_VERSION);
  append_options(&text);
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMMetadataRef string = LLVMMDStringInContext2(context, text, strlen(text));
  LLVMAddNamedMetadataOperand(
      module, "llvm.ident",
      LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, &string, 1)));
  free(text);
}

static void start_module(LLVMModuleRef module) {
  read_opt_out_annotations(module);
  if (wants_mark())
    add_mark(module);
}

void place_passes(MIRPipelineRef pipeline) {
  settle_options();
  bool amdgcn = strcmp(MIRGetPipelineArch(pipeline), "amdgcn") == 0;
  for (const struct placement *place = placements; place->pass; place++) {
    const char *anchor =
        place->at_O0 && !MIRPipelineOptimizes(pipeline) ? place->at_O0 : place->after;
    check_start(place, anchor);
    bool is_wanted = (place->alternative & ~NOT_AT_O0) || MIRPipelineOptimizes(pipeline);
    if (amdgcn && is_wanted && is_on(place->alternative))
      place_pass(pipeline, place, anchor);
  }
  if (amdgcn && (is_on(ALL_ALTERNATIVES) || wants_mark()))
    MIRWatchModules(pipeline, start_module, is_on(FOLD | SHRINK) ? is_replaced : NULL);
}
