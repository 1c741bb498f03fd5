/* The rules of gcn-fold-operands. */
#ifndef GCN_FOLD_RULES_H
#define GCN_FOLD_RULES_H

#include "core/rewrite/rule.h"

/* These are asked about one candidate; see candidates.h. */
extern struct rule move_rules[], packed_rules[], stack_operand_rules[], operand_rules[];
/* These look at a whole instruction, after its operands have folded. */
extern struct rule high_half_rules[], arithmetic_rules[], output_modifier_rules[];
extern struct rule plain_move_rules[], agpr_rules[];
/* For the phis of a block that is done, and for the copies that are left at the end. */
extern struct rule merged_phi_rules[], stack_sum_rules[];

/* Whether `ref` is scalar arithmetic on a frame index that has a vector form. */
bool is_stack_sum(const struct function *fn, MIRInstrRef ref);

#endif
