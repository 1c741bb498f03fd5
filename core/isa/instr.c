/* Reading and editing the plain copy. */
#include "core/isa/instr.h"

#include <stddef.h>
#include <string.h>

static void clear(struct instr *in) {
  memset(in, 0, offsetof(struct instr, other_names));
}

static void set_role(struct instr *in, enum role role, MIROperand op) {
  if (role < ROLE_MODS0)
    in->by_role[role] = op;
  else
    in->modifiers[role - ROLE_MODS0] = op.imm;
}

static void add_other(struct instr *in, unsigned name, MIROperand op) {
  in->other_names[in->other_count] = name;
  in->others[in->other_count++] = op;
}

static void read_implicit_operands(const struct function *fn, struct instr *in) {
  MIROperand *vcc_def = has_trait(in->opcode, VCC_IS_SDST) ? &in->sdst : NULL;
  MIROperand *vcc_use = has_trait(in->opcode, VCC_IS_SRC2) ? &in->src[2] : NULL;
  unsigned count = MIRGetNumOperands(in->ref);
  for (unsigned i = layout_of(in->opcode)->slot_count; i < count; i++) {
    MIROperand op = MIRGetOperand(in->ref, i);
    MIROperand *place = op.def ? vcc_def : vcc_use;
    if (is_reg(op) && op.reg == SCC && op.def) {
      in->scc_dead = op.dead;
    } else if (is_reg(op) && (op.reg == VCC || op.reg == VCC_LO) && place && !is_present(*place)) {
      op.reg = fn->vcc;
      op.implicit = false;
      *place = op;
    }
  }
}

__attribute__((flatten)) void read_instr(const struct function *fn, MIRInstrRef ref,
                                         struct instr *in) {
  clear(in);
  in->ref = ref;
  in->opcode = MIRGetOpcode(ref);
  const struct slot *slots = slot_at(in->opcode, 0);
  unsigned count = layout_of(in->opcode)->slot_count;
  if (has_trait(in->opcode, IS_VARIADIC))
    count = count && slots[0].is_def;
  for (unsigned i = 0; i < count; i++) {
    enum role role = slots[i].role;
    if (role < ROLE_MODS0)
      in->by_role[role] = MIRGetOperand(ref, i);
    else if (role != ROLE_OTHER)
      in->modifiers[role - ROLE_MODS0] = MIRGlanceAtOperand(ref, i).value;
    else
      add_other(in, slots[i].name, MIRGetOperand(ref, i));
  }
  if (has_trait(in->opcode, WRITES_SCC | VCC_IS_SDST | VCC_IS_SRC2))
    read_implicit_operands(fn, in);
}

void copy_instr(struct instr *to, const struct instr *from) {
  memcpy(to, from, offsetof(struct instr, others));
  if (from->other_count)
    memcpy(to->others, from->others, from->other_count * sizeof *from->others);
}

void become(struct instr *in, unsigned opcode, MIROperand src0, MIROperand src1) {
  MIRInstrRef ref = in->ref;
  MIROperand dst = in->dst;
  clear(in);
  in->ref = ref;
  in->opcode = opcode;
  in->dst = dst;
  in->src[0] = src0;
  in->src[1] = src1;
}

/* Where `others` holds the operand of this name that comes after `skip` like it, or -1. */
static int find_other(const struct instr *in, unsigned name, unsigned skip) {
  for (unsigned i = 0; i < in->other_count; i++)
    if (in->other_names[i] == name && skip-- == 0)
      return (int)i;
  return -1;
}

MIROperand *named_operand(struct instr *in, enum operand_name name) {
  int i = find_other(in, name, 0);
  return i < 0 || !is_present(in->others[i]) ? NULL : &in->others[i];
}

void set_named_operand(struct instr *in, enum operand_name name, MIROperand op) {
  int i = find_other(in, name, 0);
  if (i >= 0)
    in->others[i] = op;
  else
    add_other(in, name, op);
}

/* Only operands that LLVM leaves unnamed share a name, and those go by their order. */
static int other_at(const struct instr *in, unsigned index) {
  const struct slot *slots = slot_at(in->opcode, 0);
  unsigned skip = 0;
  if (slots[index].name == NAME_unnamed)
    for (unsigned i = 0; i < index; i++)
      skip += slots[i].role == ROLE_OTHER && slots[i].name == NAME_unnamed;
  return find_other(in, slots[index].name, skip);
}

MIROperand other_operand_at(const struct instr *in, unsigned index) {
  int i = other_at(in, index);
  return i < 0 ? default_operand(slot_at(in->opcode, index)->name) : in->others[i];
}

void set_operand_at(struct instr *in, unsigned index, MIROperand op) {
  const struct slot *slot = slot_at(in->opcode, index);
  if (slot->role != ROLE_OTHER) {
    set_role(in, slot->role, op);
    return;
  }
  int i = other_at(in, index);
  if (i >= 0)
    in->others[i] = op;
  else
    add_other(in, slot->name, op);
}

bool commute(const struct function *fn, struct instr *in) {
  unsigned reversed = opcode_info(in->opcode)->commuted;
  /* SDWA and DPP treat their two sources differently, and v_pk_mov_b32 puts them in different
   * halves, although LLVM calls it commutable. */
  if (!has_opcode(fn, reversed) || has_trait(reversed, IS_SDWA | IS_DPP) ||
      reversed == V_PK_MOV_B32 || !is_present(in->src[1]))
    return false;

  /* Outside VOP3P, this bit of src0's modifiers selects the half of the destination. */
  unsigned fixed = has_trait(reversed, IS_VOP3P) ? 0 : MOD_OP_SEL_HI;
  MIROperand first = in->src[0];
  unsigned first_mods = in->mods[0];
  in->opcode = reversed;
  in->src[0] = in->src[1];
  in->src[1] = first;
  in->mods[0] = (in->mods[1] & ~fixed) | (first_mods & fixed);
  in->mods[1] = (first_mods & ~fixed) | (in->mods[1] & fixed);
  return true;
}
