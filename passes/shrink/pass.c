/* gcn-shrink-instructions: gives each instruction its shortest encoding.
 *
 *   llc -load-pass-plugin=libgcnpasses.so -mtriple=amdgcn -mcpu=gfx1030 \
 *       -run-pass=gcn-shrink-instructions test/shrink/short-form.mir -o -
 *
 * Most short encodings name a register twice, or imply VCC. So the pass runs before register
 * allocation, to ask for such registers, and after it, to use them. */
#include "passes/passes.h"
#include "passes/shrink/shrink.h"

static void shrink_instructions(struct function *fn) {
  if (is_allocated(fn) && fn->is.tracks_liveness) {
    serialize_masks(fn);
    reassign_vcc(fn);
  }
  apply_rules(fn);
  if (fn->is.ssa)
    unhint_long_masks(fn);
}

const struct pass shrink_instructions_pass = {
    .name = "gcn-shrink-instructions",
    .title = "GCN Shrink Instructions",
    .rules =
        (struct rule *const[]){shrink_repair_rules, shrink_serialize_rules, shrink_vcc_rules,
                               shrink_long_mask_rules, shrink_literal_rules, shrink_opcode_rules,
                               shrink_scalar_rules, shrink_constant_rules, shrink_neighbour_rules,
                               shrink_swap_rules, shrink_multiply_add_rules, shrink_vector_rules,
                               shrink_image_rules, NULL},
    .run = shrink_instructions,
    .optional = true,
};
