/* gcn-shrink-late: rewrites that need final registers and a final schedule.
 *
 *   llc -load-pass-plugin=libgcnpasses.so -mtriple=amdgcn -mcpu=gfx1100 \
 *       -run-pass=gcn-shrink-late kernel.mir -o - */
#include "passes/late/stages.h"
#include "passes/passes.h"

static void shrink_late(struct function *fn) {
  struct code code;
  if (open_code(fn, &code)) {
    simplify_exec_masks(&code);
    simplify_compares(&code);
    reuse_known_values(&code);
    pair_moves(&code);
    separate_stores_from_loads(&code);
    share_registers(&code);
    publish_liveness(&code);
  }
  close_code(&code);
}

const struct pass shrink_late_pass = {
    .name = "gcn-shrink-late",
    .title = "GCN Shrink Late",
    .rules =
        (struct rule *const[]){exec_mask_rules, compare_rules, known_value_rules, move_pair_rules,
                               clause_rules, sharing_rules, shrink_constant_rules, NULL},
    .run = shrink_late,
    .optional = true,
};
