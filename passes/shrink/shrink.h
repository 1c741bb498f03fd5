/* What the files of gcn-shrink-instructions share. */
#ifndef GCN_SHRINK_SHRINK_H
#define GCN_SHRINK_SHRINK_H

#include "core/rewrite/old-edit.h"
#include "core/rewrite/liveness.h"
#include "core/rewrite/ssa.h"
#include "passes/passes.h"

extern struct rule shrink_scalar_rules[], shrink_vector_rules[], shrink_multiply_add_rules[],
    shrink_literal_rules[], shrink_swap_rules[], shrink_image_rules[], shrink_neighbour_rules[],
    shrink_vcc_rules[], shrink_serialize_rules[], shrink_hint_rules[];

static inline bool is_allocated(const struct function *fn) {
  return fn->is.no_virtual_registers;
}

static inline bool is_unallocated(const struct function *fn) {
  return !is_allocated(fn);
}

static inline unsigned null_mask(const struct function *fn) {
  return fn->wave32 ? SGPR_NULL : SGPR_NULL64;
}

/* Before gfx10, the first use of VCC adds two SGPRs to a function, which can cost a wave. */
static inline bool vcc_is_affordable(const struct function *fn) {
  return fn->generation >= GFX10 || MIRIsRegisterUsed(fn->ref, VCC);
}

/* Whether a later pass pairs VALU instructions into VOPD, which few opcodes can be part of. */
static inline bool may_dual_issue(const struct function *fn) {
  return fn->generation >= GFX11 && fn->wave32;
}

/* ---- hints.c ---- */

/* These two are the tail of a `rewrite` rule, and decline if the allocator has been asked already.
 */

/* Asks for one register for `in->dst` and `src`. */
bool hint_same_register(struct function *fn, const struct instr *in, MIROperand src);
/* Asks for VCC for those of `a` and `b` that are virtual registers. */
bool hint_vcc(struct function *fn, const struct instr *in, MIROperand a, MIROperand b);

void unhint_long_masks(struct function *fn);

/* ---- vector.c ---- */

/* Turns a VOP3 instruction into its VOP1, VOP2 or VOPC form, commuted if need be. */
bool shorten(const struct function *fn, struct instr *in);

/* The registers of the masks that keep an instruction from its short form, or would if they left
 * VCC. Both are 0 if something else does. */
struct wish {
  unsigned out, in;
};
struct wish wish_of(const struct function *fn, MIRInstrRef ref);

/* A select can be half of a VOPD pair only while its mask is in VCC. */
static inline bool may_pair_in_vcc(const struct function *fn, struct wish wish) {
  return wish.in && !wish.out && may_dual_issue(fn);
}

/* ---- vcc.c and serialize.c: after and before register allocation ---- */

void reassign_vcc(struct function *fn);
void serialize_masks(struct function *fn);

/* ---- literals.c ---- */

/* Folds a constant into an instruction that has just taken its short form. */
void fold_into_short_form(struct function *fn, struct instr *in);

#endif
