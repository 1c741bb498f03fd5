#include "core/rewrite/old-edit.h"
#include "core/rewrite/liveness.h"

#include <stdlib.h>

void write_instr(const struct function *fn, const struct instr *in) {
  unsigned old_count = MIRGetNumOperands(in->ref);
  MIROperand old[old_count + 1], operands[old_count + most_operands(in->opcode)];
  for (unsigned i = 0; i < old_count; i++)
    old[i] = MIRGetOperand(in->ref, i);
  unsigned count = list_operands(fn, in, MIRGetOpcode(in->ref), old, old_count, operands);
  for (unsigned i = 0; i < layout_of(in->opcode)->slot_count; i++) {
    int wanted = is_virtual(operands[i]) ? MIRGetOperandClass(fn->ref, in->opcode, i) : MIRNoClass;
    int narrowed = wanted == MIRNoClass ? MIRNoClass : narrowed_class(fn, operands[i], wanted);
    if (narrowed != MIRNoClass)
      MIRSetRegisterClass(fn->ref, operands[i].reg, narrowed);
  }
  if (count != old_count || in->opcode != MIRGetOpcode(in->ref)) {
    MIRSetInstr(in->ref, in->opcode, operands, count);
    return;
  }
  for (unsigned i = 0; i < count; i++)
    if (is_reg(operands[i]) || !same_operand(old[i], operands[i]))
      MIRSetOperand(in->ref, i, operands[i]);
}

void commit(struct function *fn, const struct instr *in) {
  write_instr(fn, in);
  note_change(fn, NULL);
}

static MIRInstrRef insert(struct function *fn, MIRInstrRef origin, MIRInstrRef before,
                          const struct instr *in) {
  struct instr placed;
  copy_instr(&placed, in);
  placed.ref = MIRCreateInstr(MIRGetInstrBlock(origin), before, in->opcode, origin);
  commit(fn, &placed);
  return placed.ref;
}

MIRInstrRef insert_before(struct function *fn, MIRInstrRef at, const struct instr *in) {
  return insert(fn, at, at, in);
}

MIRInstrRef insert_after(struct function *fn, MIRInstrRef at, const struct instr *in) {
  MIRInstrRef last = at, next;
  while ((next = MIRGetNextInstr(last)) && MIRGetOpcode(next) == PHI)
    last = next;
  /* A debug value that follows may name what the new instruction defines. */
  MIRInstrRef debug = MIRGetNextDebugInstr(last);
  return insert(fn, at, debug ? debug : next, in);
}

MIRInstrRef insert_copy(struct function *fn, MIRInstrRef at, MIROperand dst, MIROperand src) {
  return insert_before(fn, at, &(struct instr){.opcode = COPY, .dst = dst, .src = {src}});
}

void set_reg_sequence(struct function *fn, MIRInstrRef ref, MIROperand dst, const MIROperand *parts,
                      const unsigned *subregs, unsigned count) {
  unsigned length = 1 + 2 * count;
  MIROperand *operands = allocate(length, sizeof *operands);
  operands[0] = dst;
  operands[0].def = true;
  for (unsigned i = 1; i < length; i++)
    operands[i] = i % 2 ? as_source(parts[i / 2]) : imm_operand(subregs[i / 2 - 1]);
  MIRSetInstr(ref, REG_SEQUENCE, operands, length);
  free(operands);
  note_change(fn, NULL);
}

void add_implicit_use(struct function *fn, MIRInstrRef ref, MIROperand op) {
  unsigned count = MIRGetNumOperands(ref);
  MIROperand *operands = allocate((size_t)count + 1, sizeof *operands);
  for (unsigned i = 0; i < count; i++)
    operands[i] = MIRGetOperand(ref, i);
  operands[count] = op;
  operands[count].implicit = true;
  MIRSetInstr(ref, MIRGetOpcode(ref), operands, count + 1);
  free(operands);
  note_change(fn, NULL);
}

void erase(struct function *fn, MIRInstrRef ref) {
  note_change(fn, ref);
  MIREraseInstr(ref);
}

/* The part of `value` that a debug operand with this subregister index describes. */
static MIROperand debug_part(const struct function *fn, MIROperand value, unsigned subreg) {
  struct subreg_info part = subreg_table[subreg];
  if (is_virtual(value))
    value = subreg ? part_of(fn, value, part.offset, part.bits) : value;
  else if (!is_imm(value) || subreg)
    value = NO_OPERAND;
  return is_present(value) ? as_source(value) : reg_operand(0);
}

void move_debug_values(struct function *fn, unsigned reg, MIROperand value) {
  for (MIRUse use; MIRGetDebugUses(fn->ref, reg, &use, 1);) {
    unsigned subreg = MIRGetOperand(use.instr, use.index).subreg;
    MIRSetOperand(use.instr, use.index, debug_part(fn, value, subreg));
  }
}

static void move_debug_values_after(MIRInstrRef ref, unsigned reg, MIROperand value) {
  while ((ref = MIRGetNextDebugInstr(ref))) {
    for (unsigned i = 0; i < MIRGetNumOperands(ref); i++) {
      MIROperand op = MIRGetOperand(ref, i);
      if (is_physical(op) && registers_overlap(op.reg, reg))
        MIRSetOperand(ref, i, op.reg == reg && is_present(value) ? value : reg_operand(0));
    }
  }
}

void move_physical_debug_values(MIRInstrRef def, MIRInstrRef last_use, unsigned reg,
                                MIROperand value) {
  for (MIRInstrRef ref = def; ref != last_use; ref = MIRGetNextInstr(ref))
    move_debug_values_after(ref, reg, value);
  if (def == last_use || !writes(last_use, reg_operand(reg)))
    move_debug_values_after(last_use, reg, value);
}

void *allocate(size_t count, size_t size) {
  void *memory = calloc(count ? count : 1, size);
  if (!memory)
    abort();
  return memory;
}
