/* The stages of gcn-shrink-late, each with its rules. */
#ifndef GCN_LATE_STAGES_H
#define GCN_LATE_STAGES_H

#include "passes/late/code.h"

extern struct rule exec_mask_rules[], compare_rules[], clause_rules[], known_value_rules[],
    move_pair_rules[], sharing_rules[];

/* Leaves `lanes` set in every step, for the later stages. */
void simplify_exec_masks(struct code *code);
void simplify_compares(struct code *code);
void reuse_known_values(struct code *code);
void pair_moves(struct code *code);
void separate_stores_from_loads(struct code *code);
/* Adds instructions that have no step of their own, so it comes last. */
void share_registers(struct code *code);

#endif
