/* What the files of gcn-shrink-instructions share. */
#ifndef GCN_SHRINK_SHRINK_H
#define GCN_SHRINK_SHRINK_H

#include "passes/driver/edit.h"
#include "passes/driver/liveness.h"
#include "passes/driver/ssa.h"
#include "passes/passes.h"

extern struct rule shrink_scalar_rules[], shrink_vector_rules[], shrink_multiply_add_rules[],
    shrink_literal_rules[], shrink_swap_rules[], shrink_image_rules[];

static inline bool is_allocated(const struct function *fn) {
  return fn->is.no_virtual_registers;
}

static inline unsigned null_mask(const struct function *fn) {
  return fn->wave32 ? SGPR_NULL : SGPR_NULL64;
}

/* ---- hints.c ---- */

/* These two are the tail of a `rewrite` rule, and decline if the allocator has been asked already.
 */

/* Asks for one register for `in->dst` and `src`. */
bool hint_same_register(struct function *fn, const struct instr *in, MIROperand src);
/* Asks for VCC for those of `a` and `b` that are virtual registers. */
bool hint_vcc(struct function *fn, const struct instr *in, MIROperand a, MIROperand b);

/* ---- vector.c ---- */

/* Turns a VOP3 instruction into its VOP1, VOP2 or VOPC form, commuted if need be. */
bool shorten(const struct function *fn, struct instr *in);

/* ---- literals.c ---- */

/* Folds a constant into an instruction that has just taken its short form. */
void fold_into_short_form(struct function *fn, struct instr *in);

#endif
