/* Writing the plain copy back to Machine IR. */
#include "core/isa/instr.h"

static bool same_with_flags(MIROperand a, MIROperand b) {
  return same_operand(a, b) && a.kill == b.kill && a.dead == b.dead && a.undef == b.undef &&
         a.renamable == b.renamable;
}

/* Explicit operand `index`, with the flags that its slot demands. */
static MIROperand explicit_operand(const struct instr *in, unsigned index) {
  MIROperand op = operand_at(in, index);
  op.def = slot_at(in->opcode, index)->is_def;
  op.implicit = false;
  op.kill &= !op.def;
  op.dead &= op.def;
  return op;
}

/* The implicit operands that an opcode declares, each of which one operand can claim. */
struct declared {
  MIROperand operands[2 * MAX_IMPLICIT];
  unsigned count;
  unsigned claimed; /* a bit for each */
};

static struct declared declared_by(unsigned opcode) {
  struct declared list;
  list.count = list.claimed = 0;
  for (const uint16_t *reg = layout_of(opcode)->implicit_defs; *reg; reg++)
    list.operands[list.count++] =
        (MIROperand){.kind = MIRRegister, .reg = *reg, .implicit = true, .def = true};
  for (const uint16_t *reg = layout_of(opcode)->implicit_uses; *reg; reg++)
    list.operands[list.count++] = (MIROperand){.kind = MIRRegister, .reg = *reg, .implicit = true};
  return list;
}

static MIROperand *claim(struct declared *list, MIROperand op) {
  unsigned reg = op.reg == VCC_LO ? VCC : op.reg;
  for (unsigned i = 0; i < list->count && is_reg(op) && op.implicit; i++) {
    if (!(list->claimed >> i & 1) && list->operands[i].reg == reg &&
        list->operands[i].def == op.def) {
      list->claimed |= 1u << i;
      return &list->operands[i];
    }
  }
  return NULL;
}

bool has_extra_operands(MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref);
  struct declared own = declared_by(opcode);
  for (unsigned i = layout_of(opcode)->slot_count; i < MIRGetNumOperands(ref); i++)
    if (!claim(&own, MIRGetOperand(ref, i)))
      return true;
  return false;
}

/* Gives a declared operand the flags that the copy holds for it. */
static void apply_flags(const struct function *fn, const struct instr *in, MIROperand *op) {
  if (op->reg == SCC && op->def) {
    op->dead = in->scc_dead;
  } else if (op->reg == VCC || op->reg == VCC_LO) {
    op->reg = fn->vcc;
    if (op->def && has_trait(in->opcode, VCC_IS_SDST))
      op->dead = in->sdst.dead;
    if (!op->def && has_trait(in->opcode, VCC_IS_SRC2)) {
      op->kill = in->src[2].kill;
      op->undef = in->src[2].undef;
    }
  }
}

static void narrow_class(const struct function *fn, unsigned opcode, unsigned index,
                         MIROperand op) {
  int wanted = is_virtual(op) ? MIRGetOperandClass(fn->ref, opcode, index) : MIRNoClass;
  int narrowed = wanted == MIRNoClass ? MIRNoClass : narrowed_class(fn, op, wanted);
  if (narrowed != MIRNoClass)
    MIRSetRegisterClass(fn->ref, op.reg, narrowed);
}

static void write_same_opcode(const struct function *fn, const struct instr *in) {
  unsigned explicit_count = layout_of(in->opcode)->slot_count;
  bool has_flags = has_trait(in->opcode, WRITES_SCC | VCC_IS_SDST | VCC_IS_SRC2);
  unsigned count = has_flags ? MIRGetNumOperands(in->ref) : explicit_count;
  for (unsigned i = 0; i < count; i++) {
    enum role role = i < explicit_count ? slot_at(in->opcode, i)->role : ROLE_OTHER;
    if (is_modifier(role) &&
        MIRGlanceAtOperand(in->ref, i).value == in->modifiers[role - ROLE_MODS0])
      continue;
    MIROperand old = MIRGetOperand(in->ref, i), op = old;
    if (i < explicit_count)
      op = explicit_operand(in, i);
    else if (is_reg(op))
      apply_flags(fn, in, &op);
    if (same_with_flags(old, op))
      continue;
    MIRSetOperand(in->ref, i, op);
    if (i < explicit_count)
      narrow_class(fn, in->opcode, i, op);
  }
}

/* The new operands are the explicit ones, those that the new opcode declares, and any that the old
 * instruction had beyond its own opcode's. */
static void write_new_opcode(const struct function *fn, const struct instr *in) {
  unsigned old_opcode = MIRGetOpcode(in->ref), old_count = MIRGetNumOperands(in->ref);
  struct declared old = declared_by(old_opcode), new = declared_by(in->opcode);
  unsigned explicit_count = layout_of(in->opcode)->slot_count, count = explicit_count + new.count;
  MIROperand operands[count + old_count + 1];

  unsigned first_implicit =
      has_trait(old_opcode, IS_VARIADIC) ? old_count : layout_of(old_opcode)->slot_count;
  for (unsigned i = first_implicit; i < old_count; i++) {
    MIROperand op = MIRGetOperand(in->ref, i);
    bool was_declared = claim(&old, op);
    /* A COPY may carry the read of EXEC that the new opcode declares. */
    MIROperand *successor = was_declared || op.reg == EXEC ? claim(&new, op) : NULL;
    if (successor)
      *successor = op;
    else if (!was_declared)
      operands[count++] = op;
  }
  for (unsigned i = 0; i < explicit_count; i++) {
    operands[i] = explicit_operand(in, i);
    narrow_class(fn, in->opcode, i, operands[i]);
  }
  for (unsigned i = 0; i < new.count; i++) {
    apply_flags(fn, in, &new.operands[i]);
    operands[explicit_count + i] = new.operands[i];
  }
  MIRSetInstr(in->ref, in->opcode, operands, count);
}

void write_instr(const struct function *fn, const struct instr *in) {
  if (MIRGetOpcode(in->ref) == in->opcode && MIRGetNumOperands(in->ref))
    write_same_opcode(fn, in);
  else
    write_new_opcode(fn, in);
}
