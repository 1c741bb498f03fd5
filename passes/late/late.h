/* What the files of gcn-shrink-late share. */
#ifndef GCN_LATE_LATE_H
#define GCN_LATE_LATE_H

#include "core/rewrite/edit.h"

extern struct rule exec_mask_rules[], known_value_rules[], compare_rules[], move_pair_rules[],
    clause_rules[], sharing_rules[], spelling_rules[];

/* These rules need a walk of their own. */
void simplify_exec_masks(struct function *fn);
void reuse_known_values(struct function *fn);
void share_constants(struct function *fn);
void spell_constants(struct function *fn);

#endif
