#include "passes/frame-index/holders.h"

#include <string.h>

static void drop(struct holders *holders, unsigned i) {
  holders->count--;
  memmove(&holders->list[i], &holders->list[i + 1], (holders->count - i) * sizeof *holders->list);
}

void remember(const struct function *fn, struct holders *holders, unsigned reg,
              struct address address) {
  if (!address.base || MIRIsReserved(fn->ref, reg))
    return;
  for (unsigned i = holders->count; i-- > 0;)
    if (holders->list[i].reg == reg)
      drop(holders, i);
  if (holders->count == MAX_HOLDERS)
    drop(holders, 0);
  holders->list[holders->count++] = (struct holder){reg, address};
}

/* A VGPR has the address only in the lanes that were active when it was written. */
void forget_overwritten(struct holders *holders, MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref);
  if (MIRIsBundled(ref) || is_assembly(opcode) || has_trait(opcode, IS_CALL) ||
      opcode == EXIT_STRICT_WWM || opcode == EXIT_STRICT_WQM)
    holders->count = 0;
  for (unsigned i = holders->count; i-- > 0;) {
    struct holder holder = holders->list[i];
    if (writes(ref, reg_operand(holder.reg)) || writes(ref, reg_operand(holder.address.base)) ||
        (register_table[holder.reg].bank == BANK_VGPR && writes(ref, reg_operand(EXEC))))
      drop(holders, i);
  }
}

void forget_results(struct holders *holders, const struct instr *in) {
  for (unsigned i = holders->count; i-- > 0;) {
    MIROperand reg = reg_operand(holders->list[i].reg);
    MIROperand base = reg_operand(holders->list[i].address.base);
    if (operands_overlap(in->dst, reg) || operands_overlap(in->sdst, reg) ||
        operands_overlap(in->dst, base))
      drop(holders, i);
  }
}
