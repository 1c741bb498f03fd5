#include "passes/carry/sources.h"

#include "core/rewrite/edit.h"

enum { MAX_DWORDS = 32 };

/* Until si-i1-copies, a lane mask that crosses blocks has this class, which counts as a VGPR's. */
static bool is_pending_mask(const struct function *fn, MIROperand op) {
  return is_virtual(op) && MIRGetRegisterClass(fn->ref, op.reg) == RC_VReg_1;
}

bool is_vector_data(const struct function *fn, MIROperand op) {
  return (banks_of(fn, op) & (BANK_VGPR | BANK_AGPR)) && !is_pending_mask(fn, op);
}

bool fits_lane_mask(const struct function *fn, MIROperand op) {
  return is_virtual(op) && narrowed_class(fn, op, lane_mask_class(fn)) != MIRNoClass;
}

static MIROperand moved_to(struct function *fn, MIRInstrRef at, MIROperand op, int reg_class,
                           unsigned constant_move) {
  MIROperand dst = new_register(fn, reg_class);
  if (is_reg(op))
    insert_copy(fn, at, dst, op);
  else
    insert_before(fn, at, &(struct instr){.opcode = constant_move, .dst = dst, .src = {op}});
  return dst;
}

MIROperand in_vgpr(struct function *fn, MIRInstrRef at, MIROperand op, unsigned bits) {
  if (bits == 32)
    return moved_to(fn, at, op, RC_VGPR_32, V_MOV_B32_e32);
  return moved_to(fn, at, op, class_in_bank(fn, RC_SReg_64, BANK_VGPR), V_MOV_B64_PSEUDO);
}

MIROperand in_sgpr(struct function *fn, MIRInstrRef at, MIROperand op, unsigned bits) {
  if (bits == 32)
    return moved_to(fn, at, op, RC_SReg_32, S_MOV_B32);
  return moved_to(fn, at, op, RC_SReg_64, S_MOV_B64_IMM_PSEUDO);
}

void insert_reg_sequence(struct function *fn, MIRInstrRef at, MIROperand dst,
                         const MIROperand *dwords, unsigned count) {
  unsigned subregs[MAX_DWORDS];
  for (unsigned i = 0; i < count; i++)
    subregs[i] = subreg_at(32 * i, 32);
  MIRInstrRef sequence = MIRCreateInstr(MIRGetInstrBlock(at), at, REG_SEQUENCE, at);
  set_reg_sequence(fn, sequence, dst, dwords, subregs, count);
}

static MIROperand read_dword(struct function *fn, MIRInstrRef at, MIROperand dst,
                             MIROperand value) {
  if (!is_vgpr(fn, value))
    value = in_vgpr(fn, at, value, 32);
  insert_before(fn, at, &(struct instr){.opcode = V_READFIRSTLANE_B32, .dst = dst, .src = {value}});
  return dst;
}

void read_first_lane(struct function *fn, MIRInstrRef at, MIROperand dst, MIROperand value) {
  unsigned count = bits_of(fn, value) / 32;
  value = as_source(value);
  if (count == 1) {
    if (narrowed_class(fn, dst, RC_SReg_32_XM0) != MIRNoClass)
      read_dword(fn, at, dst, value);
    else
      insert_copy(fn, at, dst, read_dword(fn, at, new_register(fn, RC_SReg_32_XM0), value));
    return;
  }
  MIROperand parts[MAX_DWORDS];
  for (unsigned i = 0; i < count; i++) {
    MIROperand part = in_vgpr(fn, at, part_of(fn, value, 32 * i, 32), 32);
    parts[i] = read_dword(fn, at, new_register(fn, RC_SReg_32_XM0), part);
  }
  insert_reg_sequence(fn, at, dst, parts, count);
}

MIROperand as_scalar(struct function *fn, MIRInstrRef at, MIROperand op) {
  if (!is_vector_data(fn, op))
    return op;
  MIROperand scalar = new_register(fn, bits_of(fn, op) == 32 ? RC_SReg_32_XM0 : RC_SReg_64);
  read_first_lane(fn, at, scalar, op);
  return scalar;
}

MIROperand as_lane_mask(struct function *fn, MIRInstrRef at, MIROperand carry) {
  carry = as_source(carry);
  if (fits_lane_mask(fn, carry))
    return carry;
  MIROperand mask = new_register(fn, lane_mask_class(fn));
  insert_copy(fn, at, mask, carry);
  return mask;
}

/* Each term in turn stays where it is if the literal and the constant bus still have room for it.
 * A carry-in claims the bus first, since nothing else can deliver it. */
MIRInstrRef insert_legalized(struct function *fn, MIRInstrRef at, const struct instr *in) {
  bool scalar = has_trait(in->opcode, IS_SALU);
  unsigned terms = in->opcode == V_LSHL_ADD_U64_e64 ? 3 : 2;
  struct instr legal;
  copy_instr(&legal, in);
  for (unsigned n = 0; n < terms; n++)
    legal.src[n] = as_source(in->src[n]);
  if (encodes(fn, &legal))
    return insert_before(fn, at, &legal);

  for (unsigned n = 0; n < terms; n++)
    legal.src[n] = imm_operand(0);
  for (unsigned n = 0; n < terms; n++) {
    legal.src[n] = as_source(scalar ? as_scalar(fn, at, in->src[n]) : in->src[n]);
    if (encodes(fn, &legal))
      continue;
    unsigned bits = type_bits(source_type(in->opcode, n));
    legal.src[n] = (scalar ? in_sgpr : in_vgpr)(fn, at, legal.src[n], bits);
  }
  return insert_before(fn, at, &legal);
}
