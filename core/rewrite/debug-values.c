/* Before an edit is applied: debug values follow what they name, or let go of it. */
#include "core/rewrite/change.h"
#include "shim/mutators.h"

/* How far behind a def a debug value may name its physical register. */
enum { REACH = 256 };

/* The part of `value` that a debug operand with this subregister index describes. */
static MIROperand debug_part(const struct function *fn, MIROperand value, unsigned subreg) {
  struct subreg_info part = subreg_table[subreg];
  if (is_virtual(value))
    value = subreg ? part_of(fn, value, part.offset, part.bits) : value;
  else if (!is_imm(value) || subreg)
    value = NO_OPERAND;
  return is_present(value) ? as_source(value) : reg_operand(0);
}

void redirect_debug_values(const struct function *fn, unsigned reg, MIROperand value) {
  for (MIRUse use; MIRGetDebugUses(fn->ref, reg, &use, 1);)
    MIRSetOperand(use.instr, use.index,
                  debug_part(fn, value, MIRGetOperand(use.instr, use.index).subreg));
}

/* The survey reads the whole function, which most modules can be spared. */
static bool has_debug_values(struct function *fn) {
  LLVMModuleRef module = LLVMGetGlobalParent(MIRGetIRFunction(fn->ref));
  return (fn->survey || LLVMGetNamedMetadataNumOperands(module, "llvm.dbg.cu")) &&
         survey_of(fn)->has_debug_values;
}

/* From `start` to the next write of `reg`. A register stands in only until its own next write. */
static void redirect_physical(struct function *fn, MIRInstrRef start, MIROperand reg,
                              MIROperand value) {
  MIRInstrRef ref = has_debug_values(fn) ? start : NULL;
  for (unsigned distance = 0; ref && distance < REACH; ref = MIRGetNextInstr(ref), distance++) {
    if (ref != start && writes(ref, reg))
      return;
    if (ref != start && is_reg(value) && writes(ref, value))
      value = NO_OPERAND;
    for (MIRInstrRef debug = ref; (debug = MIRGetNextDebugInstr(debug));) {
      for (unsigned i = MIRGetNumOperands(debug); i-- > 0;) {
        MIROperand op = MIRGetOperand(debug, i);
        if (operands_overlap(op, reg))
          MIRSetOperand(debug, i,
                        op.reg == reg.reg && is_present(value) ? as_source(value) : reg_operand(0));
      }
    }
  }
}

/* Where the value of a lost def can still be found: in the instruction's new result, or in what an
 * erased move copied. */
static MIROperand successor_of(const struct proposal *edit, const struct difference *loss) {
  const struct change *change = loss->change;
  FOR_EACH(const struct difference, gain, edit->differences) {
    if (gain->is_gained && gain->op.def && gain->op.reg == loss->op.reg)
      return is_virtual(loss->op) ? loss->op : NO_OPERAND;
  }
  FOR_EACH(const struct difference, gain, edit->differences) {
    if (gain->change == change && gain->is_gained && gain->op.def && !gain->op.dead &&
        bits_of(edit->fn, gain->op) == bits_of(edit->fn, loss->op) &&
        !find_adjustment(edit, CHANGES_VALUE, loss->op.reg))
      return gain->op;
  }
  MIROperand moved = change->anchor || loss->op.implicit ? NO_OPERAND : moved_value(change->old);
  return is_imm(moved) || is_reg(moved) ? moved : NO_OPERAND;
}

static void let_go(struct function *fn, MIRInstrRef def, MIROperand op, MIROperand value) {
  if (is_physical(op) && def)
    redirect_physical(fn, def, op, value);
  else if (op.reg != value.reg)
    redirect_debug_values(fn, op.reg, value);
}

void update_debug_values(const struct proposal *edit) {
  struct function *fn = edit->fn;
  FOR_EACH(const struct adjustment, adjustment, edit->adjustments) {
    if (adjustment->kind == CHANGES_VALUE)
      let_go(fn, adjustment->ref, reg_operand(adjustment->reg), NO_OPERAND);
  }
  /* First what named the old contents of a register that is now written. */
  for (unsigned round = 0; round < 2; round++) {
    FOR_EACH(const struct difference, difference, edit->differences) {
      MIROperand op = difference->op;
      MIRUse use;
      if (difference->is_gained == round || !(difference->effect & WRITES) || op.reg == SCC ||
          !difference->is_alone || is_kept(edit, units_of(op)) ||
          (is_virtual(op) && (!round || !MIRGetDebugUses(fn->ref, op.reg, &use, 1) ||
                              find_adjustment(edit, REPLACE_USES, op.reg))))
        continue;
      if (round)
        let_go(fn, difference->change->old, op, successor_of(edit, difference));
      else
        let_go(fn, difference->change->anchor, op, NO_OPERAND);
    }
  }
}
