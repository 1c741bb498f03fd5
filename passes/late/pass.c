/* Two passes over allocated code. gcn-hoist-and-rename runs while copies are still whole, before
 * clauses, the last schedule and dual issue. gcn-shrink-late needs all of those to be final.
 *
 *   llc -load-pass-plugin=libgcnpasses.so -mtriple=amdgcn -mcpu=gfx1100 \
 *       -run-pass=gcn-shrink-late kernel.mir -o - */
#include "passes/late/late.h"
#include "passes/passes.h"

static bool open_allocated(struct function *fn) {
  ignore_live_ins(fn);
  return fn->is.no_virtual_registers && fn->is.tracks_liveness && !survey_of(fn)->hides_effects;
}

static void hoist_and_rename(struct function *fn) {
  if (!open_allocated(fn))
    return;
  apply_rules(fn);
  simplify_loop_masks(fn);
  hoist_invariants(fn);
}

const struct pass hoist_and_rename_pass = {
    .name = "gcn-hoist-and-rename",
    .title = "GCN Hoist and Rename",
    .rules =
        (struct rule *const[]){copy_rules, shared_pc_rules, loop_mask_rules, invariant_rules, NULL},
    .run = hoist_and_rename,
    .optional = true,
};

static void shrink_late(struct function *fn) {
  if (!open_allocated(fn))
    return;
  simplify_exec_masks(fn);
  drop_repeated_maskings(fn);
  reuse_known_values(fn);
  apply_rules(fn);
  share_constants(fn);
  spell_constants(fn);
}

const struct pass shrink_late_pass = {
    .name = "gcn-shrink-late",
    .title = "GCN Shrink Late",
    .rules =
        (struct rule *const[]){exec_mask_rules, mask_bound_rules, compare_rules, mask_logic_rules,
                               loop_counter_rules, known_value_rules, move_pair_rules,
                               half_pair_rules, clause_rules, sharing_rules, spelling_rules, NULL},
    .run = shrink_late,
    .optional = true,
};
