/* What the files of gcn-shrink-late share. */
#ifndef GCN_LATE_LATE_H
#define GCN_LATE_LATE_H

#include "core/rewrite/edit.h"

extern struct rule loop_mask_rules[], loop_counter_rules[], mask_logic_rules[], exec_mask_rules[],
    known_value_rules[], compare_rules[], move_pair_rules[], clause_rules[], sharing_rules[],
    spelling_rules[];

/* These rules need a walk of their own. */
void simplify_loop_masks(struct function *fn);
void simplify_exec_masks(struct function *fn);
void reuse_known_values(struct function *fn);
void share_constants(struct function *fn);
void spell_constants(struct function *fn);

/* Reads the compare, or v_cmp_class, that makes `mask` for `user` in the same lanes. */
bool read_compare(struct function *fn, MIRInstrRef user, MIROperand mask, struct instr *compare);
/* Tries compare-into-exec on an s_and_saveexec whose result holds EXEC already. */
bool compare_without_save(struct function *fn, MIRInstrRef ref);

#endif
