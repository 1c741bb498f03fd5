#include "core/rewrite/ssa.h"
#include "core/rewrite/old-edit.h"

#include <stdlib.h>

MIRUse *all_uses(const struct function *fn, unsigned reg, unsigned *count) {
  for (unsigned capacity = 16;; capacity *= 4) {
    MIRUse *uses = allocate(capacity, sizeof *uses);
    *count = MIRGetUses(fn->ref, reg, uses, capacity);
    if (*count < capacity)
      return uses;
    free(uses);
  }
}

MIROperand erase_unused_moves(struct function *fn, MIROperand op) {
  for (MIRInstrRef def; (def = def_of(fn, op)) && is_unused(fn, op.reg);) {
    MIROperand source = moved_value(def);
    if (!is_present(source))
      break;
    move_debug_values(fn, op.reg, source);
    erase(fn, def);
    op = source;
  }
  return op;
}
