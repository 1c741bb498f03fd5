#include "core/analysis/values.h"
#include "core/analysis/liveness.h"
#include "core/analysis/memory.h"
#include "core/isa/constants.h"

/* ---- Defs ---- */

bool read_def(const struct function *fn, MIROperand op, struct instr *def) {
  MIRInstrRef ref = def_of(fn, op);
  if (ref)
    read_instr(fn, ref, def);
  return ref;
}

MIRInstrRef reaching_def(const struct function *fn, MIRInstrRef user, MIROperand op) {
  if (!is_physical(op))
    return def_of(fn, op);
  MIRInstrRef ref = user;
  for (unsigned distance = 0; distance < MAX_READER_DISTANCE && (ref = MIRGetPreviousInstr(ref));
       distance++) {
    uint64_t written = units_written(ref, units_of(op));
    if (written)
      return written == all_units(units_of(op)) ? ref : NULL;
  }
  return NULL;
}

/* ---- Uses ---- */

bool is_unused(const struct function *fn, unsigned reg) {
  MIRUse use;
  return MIRGetUses(fn->ref, reg, &use, 1) == 0;
}

MIRUse only_use(const struct function *fn, unsigned reg) {
  MIRUse uses[2];
  return MIRGetUses(fn->ref, reg, uses, 2) == 1 ? uses[0] : (MIRUse){NULL, 0};
}

MIRUse *uses_of(struct function *fn, unsigned reg, unsigned *count) {
  for (unsigned capacity = 8;; capacity *= 4) {
    MIRUse *uses = NEW(fn, MIRUse, capacity);
    *count = MIRGetUses(fn->ref, reg, uses, capacity);
    if (*count < capacity)
      return uses;
  }
}

static unsigned find_users(const struct function *fn, unsigned reg, MIRInstrRef *users,
                           unsigned capacity) {
  unsigned limit = 4 * capacity + 1, count = 0;
  MIRUse uses[limit];
  unsigned use_count = MIRGetUses(fn->ref, reg, uses, limit);
  for (unsigned i = 0; i < use_count; i++) {
    unsigned same = 0;
    while (same < count && users[same] != uses[i].instr)
      same++;
    if (same == capacity)
      return UNKNOWN_READERS;
    count += same == count;
    users[same] = uses[i].instr;
  }
  return use_count == limit ? UNKNOWN_READERS : count;
}

bool only_user_is(const struct function *fn, unsigned reg, MIRInstrRef user) {
  MIRInstrRef users[2];
  return find_users(fn, reg, users, 2) == 1 && users[0] == user;
}

unsigned find_readers(struct function *fn, MIRInstrRef def, MIROperand op, MIRInstrRef *readers,
                      unsigned capacity) {
  if (is_virtual(op))
    return find_users(fn, op.reg, readers, capacity);
  struct reg_units units = units_of(op);
  if (units.count && is_always_live(fn, units.first))
    return UNKNOWN_READERS;
  uint64_t open = all_units(units);
  unsigned count = 0;
  MIRInstrRef ref = MIRGetNextInstr(def);
  for (unsigned distance = 0; ref && open && distance < MAX_READER_DISTANCE; distance++) {
    struct access access = access_by(ref, units);
    if ((access.read & open) && count == capacity)
      return UNKNOWN_READERS;
    if (access.read & open)
      readers[count++] = ref;
    open &= ~access.written;
    ref = MIRGetNextInstr(ref);
  }
  return open && (open & live_units(fn, MIRGetInstrBlock(def), ref, units)) ? UNKNOWN_READERS
                                                                            : count;
}

/* ---- Values ---- */

/* What a move writes to its destination, if that is this part of a register, or for 0 all of it. */
static MIROperand moved_into(MIRInstrRef ref, unsigned subreg) {
  unsigned opcode = MIRGetOpcode(ref);
  if (!has_trait(opcode, IS_MOVE) || MIRGetOperand(ref, 0).subreg != subreg)
    return NO_OPERAND;
  if (moved_index(opcode) > 1 && MIRGetOperand(ref, 1).imm != 0)
    return NO_OPERAND;
  /* A move that also reads M0 and a whole tuple is an indexed one. */
  for (unsigned i = layout_of(opcode)->slot_count; i < MIRGetNumOperands(ref); i++) {
    MIROperand op = MIRGetOperand(ref, i);
    bool is_harmless = op.def ? subreg && op.reg == MIRGetOperand(ref, 0).reg
                              : op.reg == EXEC || op.reg == EXEC_LO;
    if (!is_harmless)
      return NO_OPERAND;
  }
  return MIRGetOperand(ref, moved_index(opcode));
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
