/* gcn-shrink-instructions: gives each instruction its shortest encoding.
 *
 *   llc -load-pass-plugin=libgcnpasses.so -mtriple=amdgcn -mcpu=gfx1030 \
 *       -run-pass=gcn-shrink-instructions test/shrink/short-form.mir -o -
 *
 * Most short encodings name a register twice, or imply VCC. So the pass runs before register
 * allocation, to ask for such registers, and after it, to use them.
 *
 * The cost that each rule lowers is the code's size in bytes, then the number of instructions and
 * live results, then the number of wishes that the allocator has not been told. */
#include "passes/passes.h"
#include "passes/shrink/shrink.h"

static struct rule *const rules[] = {
    shrink_serialize_rules,    shrink_vcc_rules,      shrink_hint_rules,      shrink_literal_rules,
    shrink_scalar_rules,       shrink_constant_rules, shrink_neighbour_rules, shrink_swap_rules,
    shrink_multiply_add_rules, shrink_vector_rules,   shrink_image_rules,     NULL,
};

static void run(struct function *fn) {
  if (is_allocated(fn)) {
    reassign_vcc(fn);
    apply_rules(fn);
  } else {
    apply_rules(fn);
    serialize_masks(fn);
    unhint_long_masks(fn);
  }
}

const struct pass shrink_instructions_pass = {
    .name = "gcn-shrink-instructions",
    .title = "GCN Shrink Instructions",
    .rules = rules,
    .run = run,
    .optional = true,
};
