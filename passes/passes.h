/* The passes that plugin/placements.c places. */
#ifndef GCN_PASSES_H
#define GCN_PASSES_H

#include "core/rewrite/rule.h"

extern const struct pass fold_operands_pass, repair_high_halves_pass, repair_signed_zeros_pass;
extern const struct pass combine_pass;
extern const struct pass shrink_instructions_pass, hoist_and_rename_pass, shrink_late_pass;
extern const struct pass park_frame_index_pass, lower_frame_index_pass;
extern const struct pass lower_vector_carry_pass, lower_scalar_carry_pass;
extern const struct pass avoid_waits_pass, dual_issue_pass, repair_hazards_pass;

#endif
