#include "core/rewrite/ssa.h"
#include "core/rewrite/edit.h"

#include <stdlib.h>

MIRInstrRef def_of(const struct function *fn, MIROperand op) {
  return is_virtual(op) ? MIRGetUniqueDef(fn->ref, op.reg) : NULL;
}

bool read_def(const struct function *fn, MIROperand op, struct instr *def) {
  MIRInstrRef ref = def_of(fn, op);
  if (ref)
    read_instr(fn, ref, def);
  return ref;
}

bool is_unused(const struct function *fn, unsigned reg) {
  MIRUse use;
  return MIRGetUses(fn->ref, reg, &use, 1) == 0;
}

MIRUse only_use(const struct function *fn, unsigned reg) {
  MIRUse uses[2];
  return MIRGetUses(fn->ref, reg, uses, 2) == 1 ? uses[0] : (MIRUse){NULL, 0};
}

bool only_user_is(const struct function *fn, unsigned reg, MIRInstrRef user) {
  enum { LIMIT = 8 };
  MIRUse uses[LIMIT];
  unsigned count = MIRGetUses(fn->ref, reg, uses, LIMIT);
  for (unsigned i = 0; i < count; i++)
    if (uses[i].instr != user)
      return false;
  return count > 0 && count < LIMIT;
}

MIRUse *all_uses(const struct function *fn, unsigned reg, unsigned *count) {
  for (unsigned capacity = 16;; capacity *= 4) {
    MIRUse *uses = allocate(capacity, sizeof *uses);
    *count = MIRGetUses(fn->ref, reg, uses, capacity);
    if (*count < capacity)
      return uses;
    free(uses);
  }
}

/* What a move writes to its destination, if that is this part of a register, or for 0 all of it. */
static MIROperand moved_into(MIRInstrRef ref, unsigned subreg) {
  unsigned opcode = MIRGetOpcode(ref);
  if (!has_trait(opcode, IS_MOVE) || MIRGetOperand(ref, 0).subreg != subreg)
    return NO_OPERAND;
  bool has_mods = slot_at(opcode, 1)->role == ROLE_MODS0;
  if (has_mods && MIRGetOperand(ref, 1).imm != 0)
    return NO_OPERAND;
  /* A move that also reads M0 and a whole tuple is an indexed one. */
  for (unsigned i = layout_of(opcode)->slot_count; i < MIRGetNumOperands(ref); i++) {
    MIROperand op = MIRGetOperand(ref, i);
    bool is_harmless = op.def ? subreg && op.reg == MIRGetOperand(ref, 0).reg
                              : op.reg == EXEC || op.reg == EXEC_LO;
    if (!is_harmless)
      return NO_OPERAND;
  }
  return MIRGetOperand(ref, 1 + has_mods);
}

MIROperand moved_value(MIRInstrRef ref) {
  return moved_into(ref, 0);
}

MIROperand constant_in(const struct function *fn, MIROperand op) {
  if (is_constant(op))
    return op;
  MIRInstrRef def = def_of(fn, op);
  if (!def)
    return NO_OPERAND;
  MIROperand value = op.subreg ? moved_into(def, op.subreg) : NO_OPERAND;
  if (is_constant(value))
    return value;
  value = moved_value(def);
  if (!is_constant(value) || (op.subreg && !is_imm(value)))
    return NO_OPERAND;
  if (!op.subreg)
    return value;
  struct subreg_info part = subreg_table[op.subreg];
  if (part.offset + part.bits > 64)
    return NO_OPERAND;
  return imm_operand(sign_extend((uint64_t)value.imm >> part.offset, part.bits));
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
