/* From the plain copy to the operands of Machine IR. */
#include "core/isa/instr.h"

#include <string.h>

/* Explicit operand `index`, with the flags that its slot demands. */
static void write_explicit(const struct instr *in, const struct slot *slot, unsigned index,
                           MIROperand *op) {
  *op = slot->role < ROLE_MODS0 ? in->by_role[slot->role] : operand_at(in, index);
  if (op->kind != MIRRegister)
    return;
  op->implicit = false;
  if (slot->is_def) {
    op->def = true;
    op->kill = false;
  } else {
    op->def = op->dead = false;
  }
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

bool declare_the_same(unsigned first, unsigned second) {
  const struct layout *a = layout_of(first), *b = layout_of(second);
  return !has_trait(first, IS_VARIADIC) &&
         !memcmp(a->implicit_defs, b->implicit_defs, sizeof a->implicit_defs) &&
         !memcmp(a->implicit_uses, b->implicit_uses, sizeof a->implicit_uses);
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

unsigned list_operands(const struct function *fn, const struct instr *in, unsigned old_opcode,
                       const MIROperand *old, unsigned old_count, MIROperand *operands) {
  unsigned explicit_count = layout_of(in->opcode)->slot_count, count = explicit_count;
  const struct slot *slots = slot_at(in->opcode, 0);
  for (unsigned i = 0; i < explicit_count; i++)
    write_explicit(in, &slots[i], i, &operands[i]);
  if (old_count && (old_opcode == in->opcode || declare_the_same(old_opcode, in->opcode))) {
    for (unsigned i = layout_of(old_opcode)->slot_count; i < old_count; i++) {
      operands[count] = old[i];
      if (is_reg(old[i]))
        apply_flags(fn, in, &operands[count]);
      count += old[i].kind != MIRSymbol;
    }
    return count;
  }

  struct declared before = declared_by(old_opcode), after = declared_by(in->opcode);
  count += after.count;
  for (unsigned i = has_trait(old_opcode, IS_VARIADIC) ? old_count
                                                       : layout_of(old_opcode)->slot_count;
       i < old_count; i++) {
    bool was_declared = claim(&before, old[i]);
    /* A COPY may carry the read of EXEC that the new opcode declares. */
    MIROperand *successor = was_declared || old[i].reg == EXEC ? claim(&after, old[i]) : NULL;
    if (successor)
      *successor = old[i];
    else if (!was_declared && old[i].kind != MIRSymbol)
      operands[count++] = old[i];
  }
  for (unsigned i = 0; i < after.count; i++) {
    apply_flags(fn, in, &after.operands[i]);
    operands[explicit_count + i] = after.operands[i];
  }
  return count;
}
