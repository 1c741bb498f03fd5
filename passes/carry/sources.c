#include "passes/carry/sources.h"

enum { MAX_DWORDS = 32 };

bool is_vector_data(const struct function *fn, MIROperand op) {
  return banks_of(fn, op) & (BANK_VGPR | BANK_AGPR);
}

static MIROperand moved_to(struct edit *edit, MIRInstrRef at, MIROperand op, int reg_class,
                           unsigned constant_move) {
  MIROperand dst = new_register(edit->fn, reg_class);
  if (is_reg(op))
    insert_copy(edit, at, dst, op);
  else
    insert_before(edit, at, &(struct instr){.opcode = constant_move, .dst = dst, .src = {op}});
  return dst;
}

MIROperand in_vgpr(struct edit *edit, MIRInstrRef at, MIROperand op, unsigned bits) {
  if (bits == 32)
    return moved_to(edit, at, op, RC_VGPR_32, V_MOV_B32_e32);
  return moved_to(edit, at, op, class_in_bank(edit->fn, RC_SReg_64, BANK_VGPR), V_MOV_B64_PSEUDO);
}

MIROperand in_sgpr(struct edit *edit, MIRInstrRef at, MIROperand op, unsigned bits) {
  if (bits == 32)
    return moved_to(edit, at, op, RC_SReg_32, S_MOV_B32);
  return moved_to(edit, at, op, RC_SReg_64, S_MOV_B64_IMM_PSEUDO);
}

void insert_tuple(struct edit *edit, MIRInstrRef at, MIROperand dst, const MIROperand *dwords,
                  unsigned count) {
  unsigned subregs[MAX_DWORDS];
  for (unsigned i = 0; i < count; i++)
    subregs[i] = subreg_at(32 * i, 32);
  insert_reg_sequence(edit, at, dst, dwords, subregs, count);
}

static MIROperand read_dword(struct edit *edit, MIRInstrRef at, MIROperand dst, MIROperand value) {
  if (!is_vgpr(edit->fn, value))
    value = in_vgpr(edit, at, value, 32);
  insert_before(edit, at,
                &(struct instr){.opcode = V_READFIRSTLANE_B32, .dst = dst, .src = {value}});
  return dst;
}

void read_first_lane(struct edit *edit, MIRInstrRef at, MIROperand dst, MIROperand value) {
  struct function *fn = edit->fn;
  unsigned count = bits_of(fn, value) / 32;
  value = as_source(value);
  if (count == 1) {
    if (narrowed_class(fn, dst, RC_SReg_32_XM0) != MIRNoClass)
      read_dword(edit, at, dst, value);
    else
      insert_copy(edit, at, dst, read_dword(edit, at, new_register(fn, RC_SReg_32_XM0), value));
    return;
  }
  MIROperand parts[MAX_DWORDS];
  for (unsigned i = 0; i < count; i++) {
    MIROperand part = in_vgpr(edit, at, part_of(fn, value, 32 * i, 32), 32);
    parts[i] = read_dword(edit, at, new_register(fn, RC_SReg_32_XM0), part);
  }
  insert_tuple(edit, at, dst, parts, count);
}

MIROperand as_scalar(struct edit *edit, MIRInstrRef at, MIROperand op) {
  if (!is_vector_data(edit->fn, op))
    return op;
  MIROperand scalar =
      new_register(edit->fn, bits_of(edit->fn, op) == 32 ? RC_SReg_32_XM0 : RC_SReg_64);
  read_first_lane(edit, at, scalar, op);
  return scalar;
}

MIROperand as_lane_mask(struct edit *edit, MIRInstrRef at, MIROperand carry) {
  carry = as_source(carry);
  if (is_virtual(carry))
    return carry;
  MIROperand mask = new_register(edit->fn, lane_mask_class(edit->fn));
  insert_copy(edit, at, mask, carry);
  return mask;
}

/* Each term in turn stays where it is if the literal and the constant bus still have room for it.
 * A carry-in claims the bus first, since nothing else can deliver it. */
bool insert_legalized(struct edit *edit, MIRInstrRef at, const struct instr *in) {
  bool scalar = has_trait(in->opcode, IS_SALU);
  unsigned terms = in->opcode == V_LSHL_ADD_U64_e64 ? 3 : 2;
  struct instr legal;
  copy_instr(&legal, in);
  for (unsigned n = 0; n < terms; n++)
    legal.src[n] = as_source(in->src[n]);
  if (insert_if_it_encodes(edit, at, &legal))
    return true;

  for (unsigned n = 0; n < terms; n++)
    legal.src[n] = imm_operand(0);
  for (unsigned n = 0; n < terms; n++) {
    legal.src[n] = as_source(scalar ? as_scalar(edit, at, in->src[n]) : in->src[n]);
    if (encodes(edit->fn, &legal))
      continue;
    unsigned bits = type_bits(source_type(in->opcode, n));
    legal.src[n] = (scalar ? in_sgpr : in_vgpr)(edit, at, legal.src[n], bits);
  }
  return insert_before(edit, at, &legal);
}
