#include "core/isa/operand.h"

static bool runs_overlap(unsigned a, unsigned a_length, unsigned b, unsigned b_length) {
  return a < b + b_length && b < a + a_length;
}

bool registers_overlap(unsigned a, unsigned b) {
  struct register_info x = register_table[a], y = register_table[b];
  return runs_overlap(x.first_unit, x.unit_count, y.first_unit, y.unit_count);
}

bool operands_overlap(MIROperand a, MIROperand b) {
  if (is_physical(a) && is_physical(b))
    return registers_overlap(a.reg, b.reg);
  if (!is_virtual(a) || !is_virtual(b) || a.reg != b.reg)
    return false;
  struct subreg_info x = subreg_table[a.subreg], y = subreg_table[b.subreg];
  return !a.subreg || !b.subreg || runs_overlap(x.offset, x.bits, y.offset, y.bits);
}

unsigned banks_of(const struct function *fn, MIROperand op) {
  if (!is_virtual(op))
    return is_reg(op) ? register_table[op.reg].bank : 0;
  int reg_class = MIRGetRegisterClass(fn->ref, op.reg);
  return reg_class == MIRNoClass ? 0 : class_table[reg_class].banks;
}

unsigned bits_of(const struct function *fn, MIROperand op) {
  if (!is_virtual(op))
    return is_reg(op) ? 16 * register_table[op.reg].unit_count : 0;
  if (op.subreg)
    return subreg_table[op.subreg].bits;
  int reg_class = MIRGetRegisterClass(fn->ref, op.reg);
  return reg_class == MIRNoClass ? 0 : class_table[reg_class].bits;
}

unsigned subreg_at(unsigned offset, unsigned bits) {
  for (unsigned index = 1; index < SUBREG_COUNT; index++)
    if (subreg_table[index].offset == offset && subreg_table[index].bits == bits)
      return index;
  return 0;
}

MIROperand part_of(const struct function *fn, MIROperand op, unsigned offset, unsigned bits) {
  unsigned whole = bits_of(fn, op);
  if (offset == 0 && bits == whole)
    return op;
  unsigned index = subreg_at(subreg_table[op.subreg].offset + offset, bits);
  if (offset + bits > whole || !index)
    return NO_OPERAND;
  op.kill = false;
  if (is_virtual(op))
    op.subreg = index;
  else
    op.reg = MIRGetSubRegister(fn->ref, op.reg, index);
  return op.reg ? op : NO_OPERAND;
}

int class_of(const struct function *fn, MIROperand op) {
  int whole = MIRGetRegisterClass(fn->ref, op.reg);
  if (!op.subreg || whole == MIRNoClass)
    return whole;
  return MIRGetSubRegisterClass(fn->ref, whole, op.subreg);
}

int class_in_bank(const struct function *fn, int reg_class, enum bank bank) {
  const struct class_info *info = &class_table[reg_class];
  return (bank == BANK_AGPR ? info->agprs : info->vgprs)[has_feature(fn, FEATURE_vgpr_align2)];
}

int lane_mask_class(const struct function *fn) {
  return fn->wave32 ? RC_SReg_32_XM0_XEXEC : RC_SReg_64_XEXEC;
}

int narrowed_class(const struct function *fn, MIROperand op, int wanted) {
  int whole = MIRGetRegisterClass(fn->ref, op.reg);
  if (whole == MIRNoClass)
    return MIRNoClass;
  if (op.subreg)
    return MIRGetMatchingSuperClass(fn->ref, whole, wanted, op.subreg);
  return MIRGetCommonSubClass(fn->ref, whole, wanted);
}
