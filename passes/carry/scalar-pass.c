/* gcn-lower-scalar-carry: leaves finalize-isel no carry or 64-bit add pseudo to lower.
 *
 *   llc -load-pass-plugin=libgcnpasses.so -mtriple=amdgcn -run-pass=gcn-lower-scalar-carry in.mir
 *
 * The cost that its rules lower is the number of pseudos, and then the number of instructions. */
#include "passes/carry/carry.h"
#include "passes/passes.h"

static void lower_scalar_carries(struct function *fn) {
  apply_rules(fn);
  expand_final_traps(fn);
}

const struct pass lower_scalar_carry_pass = {
    .name = "gcn-lower-scalar-carry",
    .title = "GCN lower scalar carries",
    .rules =
        (struct rule *const[]){scalar_link_rules, add64_rules, round_trip_rules, trap_rules, NULL},
    .run = lower_scalar_carries,
    .changes_cfg = true,
};
