/* gcn-shrink-late: rewrites that need final registers and a final schedule.
 *
 *   llc -load-pass-plugin=libgcnpasses.so -mtriple=amdgcn -mcpu=gfx1100 \
 *       -run-pass=gcn-shrink-late kernel.mir -o - */
#include "core/analysis/lane-sets.h"
#include "passes/late/late.h"
#include "passes/passes.h"

static void shrink_late(struct function *fn) {
  if (!fn->is.no_virtual_registers || !fn->is.tracks_liveness || survey_of(fn)->hides_effects)
    return;
  ignore_live_ins(fn);
  trace_lanes(fn);
  simplify_loop_masks(fn);
  simplify_exec_masks(fn);
  reuse_known_values(fn);
  apply_rules(fn);
  share_constants(fn);
  spell_constants(fn);
}

const struct pass shrink_late_pass = {
    .name = "gcn-shrink-late",
    .title = "GCN Shrink Late",
    .rules =
        (struct rule *const[]){loop_mask_rules, exec_mask_rules, compare_rules, mask_logic_rules,
                               loop_counter_rules, known_value_rules, move_pair_rules, clause_rules,
                               sharing_rules, spelling_rules, NULL},
    .run = shrink_late,
    .optional = true,
};
