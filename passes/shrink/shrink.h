/* What the files of gcn-shrink-instructions share. */
#ifndef GCN_SHRINK_SHRINK_H
#define GCN_SHRINK_SHRINK_H

#include "core/rewrite/edit.h"

extern struct rule shrink_scalar_rules[], shrink_vector_rules[], shrink_multiply_add_rules[],
    shrink_constant_rules[], shrink_literal_rules[], shrink_swap_rules[], shrink_image_rules[],
    shrink_neighbour_rules[], shrink_vcc_rules[], shrink_serialize_rules[],
    shrink_long_mask_rules[], shrink_opcode_rules[], shrink_repair_rules[];

/* These rules need a walk of their own. */
void unhint_long_masks(struct function *fn);
void serialize_masks(struct function *fn);
void reassign_vcc(struct function *fn);

static inline bool is_ssa(const struct function *fn) {
  return fn->is.ssa;
}

static inline bool is_allocated(const struct function *fn) {
  return fn->is.no_virtual_registers;
}

static inline bool is_unallocated(const struct function *fn) {
  return !is_allocated(fn);
}

static inline unsigned null_mask(const struct function *fn) {
  return fn->wave32 ? SGPR_NULL : SGPR_NULL64;
}

/* A prefilter: whether a source is an immediate that may need a literal. */
static inline bool may_have_literal(struct function *fn, MIRInstrRef ref) {
  (void)fn;
  for (unsigned n = 0; n < 3; n++) {
    int index = index_of_role(MIRGetOpcode(ref), ROLE_SRC0 + n);
    MIRGlance op = index < 0 ? (MIRGlance){0} : MIRGlanceAtOperand(ref, index);
    if (op.is_immediate && !is_inline_integer(op.value))
      return true;
  }
  return false;
}

/* Asks the allocator for one register for `in->dst` and `src`, unless it has been asked. */
bool hint_same_register(struct edit *edit, const struct instr *in, MIROperand src);

/* Turns a VOP3 instruction into its VOP1, VOP2 or VOPC form, commuted if need be. */
bool shorten(const struct function *fn, struct instr *in);

/* The masks that a VOP3 instruction writes and reads, if it can take its short form once they are
 * in VCC. Otherwise both are 0. */
struct masks {
  unsigned out, in;
};
struct masks masks_of(const struct function *fn, MIRInstrRef ref);

/* From gfx11 on, a select in wave32 can be half of a dual-issue pair while its mask is in VCC. */
static inline bool may_pair_in_vcc(const struct function *fn, struct masks masks) {
  return masks.in && !masks.out && fn->generation >= GFX11 && fn->wave32;
}

#endif
