/* The passes and their places in llc's pipeline. */
#include "plugin/plugin.h"

#include <string.h>

static const struct placement {
  const struct pass *pass;
  enum alternative alternative;
  const char *after;    /* it runs after every instance of this stock pass */
  const char *at_O0;    /* or after this one, at -O0 */
  const char *prepares; /* the stock pass that comes next and that it belongs with */
  bool replaces;        /* the pass in `after` does not run */
} placements[] = {
    {&lower_vector_carry_pass, CARRY, .after = "amdgpu-isel", .prepares = "si-fix-sgpr-copies"},
    {&lower_scalar_carry_pass, CARRY, .after = "si-i1-copies", .prepares = "finalize-isel"},
    {&lower_scalar_carry_pass, CARRY, .after = "instruction-select"},

    {&fold_operands_pass, FOLD, .after = "si-fold-operands", .replaces = true},

    {&shrink_instructions_pass, SHRINK, .after = "si-shrink-instructions", .replaces = true},
    {&shrink_late_pass, SHRINK, .after = "gcn-create-vopd"},

    {&park_frame_index_pass, FRAME_INDEX, .after = "shrink-wrap",
     .at_O0 = "fixup-statepoint-caller-saved", .prepares = "prologepilog"},
    {&lower_frame_index_pass, FRAME_INDEX, .after = "prologepilog"},
};

static const struct placement *const placements_end =
    placements + sizeof placements / sizeof *placements;

static bool is_first_of_its_pass(const struct placement *place) {
  return place == placements || place[-1].pass != place->pass;
}

/* ---- Rules ---- */

static bool listed_earlier(const struct placement *place, const struct rule *table) {
  for (const struct placement *earlier = placements; earlier < place; earlier++)
    for (struct rule *const *other = earlier->pass->rules; *other; other++)
      if (*other == table)
        return true;
  return false;
}

void for_each_rule(void (*visit)(struct rule *rule, const struct pass *pass, void *context),
                   void *context) {
  for (const struct placement *place = placements; place < placements_end; place++)
    for (struct rule *const *table = place->pass->rules; *table; table++)
      if (!listed_earlier(place, *table))
        for (struct rule *rule = *table; rule->name; rule++)
          visit(rule, place->pass, context);
}

/* ---- Registering ---- */

static bool run(const void *pass, MIRFunctionRef function) {
  if (MIRGetNumOpcodes(function) == OPCODE_COUNT && MIRGetNumRegisters(function) == REGISTER_COUNT)
    return run_pass(pass, function);
  MIREmitError(function, "gcnpasses has no tables for this target: it works on amdgcn, in the "
                         "LLVM that it was built against");
  return false;
}

static void finish(const void *pass) {
  (void)pass;
  report_stats();
}

void register_passes(void) {
  for (const struct placement *place = placements; place < placements_end; place++) {
    const struct pass *pass = place->pass;
    if (is_first_of_its_pass(place))
      MIRRegisterPass((MIRPass){.name = pass->name,
                                .title = pass->title,
                                .optional = pass->optional,
                                .preserves_cfg = !pass->changes_cfg,
                                .run = run,
                                .finish = finish,
                                .data = pass});
  }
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

static bool is_replaced(const char *name, size_t length) {
  for (const struct placement *place = placements; place < placements_end; place++)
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

void place_passes(MIRPipelineRef pipeline) {
  bool amdgcn = strcmp(MIRGetPipelineArch(pipeline), "amdgcn") == 0;
  for (const struct placement *place = placements; place < placements_end; place++) {
    const char *anchor =
        place->at_O0 && !MIRPipelineOptimizes(pipeline) ? place->at_O0 : place->after;
    check_start(place, anchor);
    if (amdgcn && is_on(place->alternative))
      place_pass(pipeline, place, anchor);
  }
  if (amdgcn && is_on(FOLD | SHRINK))
    MIRRefusePasses(pipeline, is_replaced);
}
