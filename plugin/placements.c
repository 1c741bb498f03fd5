#include "plugin/placements.h"

struct placement placements[MAX_PLACES + 1] = {
    {&lower_vector_carry_pass, CARRY, .after = "amdgpu-isel", .prepares = "si-fix-sgpr-copies"},
    {&lower_scalar_carry_pass, CARRY, .after = "si-i1-copies", .prepares = "finalize-isel"},
    {&lower_scalar_carry_pass, CARRY, .after = "instruction-select"},

    {&repair_high_halves_pass, FOLD, .after = "finalize-isel"},
    {&repair_signed_zeros_pass, FOLD, .after = "finalize-isel"},
    {&fold_operands_pass, FOLD, .after = "si-fold-operands", .replaces = true},

    {&combine_pass, COMBINE, .after = "si-load-store-opt"},

    {&shrink_instructions_pass, SHRINK, .after = "si-shrink-instructions", .replaces = true},
    {&hoist_and_rename_pass, LATE, .after = "tailduplication"},
    {&shrink_late_pass, LATE, .after = "gcn-create-vopd"},

    {&park_frame_index_pass, FRAME_INDEX, .after = "shrink-wrap",
     .at_O0 = "fixup-statepoint-caller-saved", .prepares = "prologepilog"},
    {&lower_frame_index_pass, FRAME_INDEX, .after = "prologepilog"},

    {&avoid_waits_pass, WAITS, .after = "si-memory-legalizer"},
    {&dual_issue_pass, DUAL_ISSUE, .after = "si-memory-legalizer"},

    {&repair_hazards_pass, ALL_ALTERNATIVES, .after = "post-RA-hazard-rec"},
};

bool add_placement(struct placement place) {
  unsigned count = 0;
  while (placements[count].pass)
    count++;
  if (count < MAX_PLACES)
    placements[count] = place;
  return count < MAX_PLACES;
}

static bool listed_earlier(const struct placement *place, const struct rule *table) {
  for (const struct placement *earlier = placements; earlier < place; earlier++)
    for (struct rule *const *other = earlier->pass->rules; *other; other++)
      if (*other == table)
        return true;
  return false;
}

void for_each_rule(void (*visit)(struct rule *rule, const struct pass *pass, void *context),
                   void *context) {
  for (const struct placement *place = placements; place->pass; place++) {
    const struct pass *parts[] = {place->additions, place->pass, NULL};
    for (const struct pass **part = parts + !place->additions; *part; part++)
      for (struct rule *const *table = (*part)->rules; *table; table++)
        for (struct rule *rule = *table; rule->name && !listed_earlier(place, *table); rule++)
          visit(rule, place->pass, context);
  }
}
