// OLD
#ifndef GCN_DRIVER_SSA_H
#define GCN_DRIVER_SSA_H

#include "core/analysis/values.h"
#include "core/rewrite/rule.h"

#define erase_unused_moves old_erase_unused_moves
MIRUse *all_uses(const struct function *fn, unsigned reg, unsigned *count);
MIROperand erase_unused_moves(struct function *fn, MIROperand op);

#endif
