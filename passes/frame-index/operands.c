/* The addresses are placed one by one. Meanwhile, those that are still to come are stood in for by
 * a register of the kind that restricts the other operands least. */
#include "passes/frame-index/operands.h"
#include "passes/frame-index/borrow.h"
#include "passes/frame-index/build.h"
#include "passes/frame-index/reuse.h"

/* The operand that is being filled. */
struct target {
  struct site *site;
  struct instr *in;
  unsigned index;
  struct address address;
  bool is_last;
  /* False for hand-written MIR that the verifier accepts, but that has no encoding whatever the
   * addresses are. Each then goes where its stand-in is. */
  bool is_encodable;
};

/* ---- What the instruction accepts ---- */

/* A true16 slot names half of a VGPR. */
static MIROperand in_slot(const struct function *fn, const struct instr *in, unsigned index,
                          MIROperand value) {
  int wanted = MIRGetOperandClass(fn->ref, in->opcode, index);
  bool is_half = wanted != MIRNoClass && class_table[wanted].bits == 16 && is_vgpr(fn, value);
  return is_half ? part_of(fn, value, 0, 16) : value;
}

static MIROperand stand_in(const struct function *fn, const struct instr *in, unsigned index) {
  int wanted = MIRGetOperandClass(fn->ref, in->opcode, index);
  if (wanted == MIRNoClass)
    return imm_operand(0);
  return in_slot(fn, in, index,
                 reg_operand(class_table[wanted].banks & BANK_VGPR ? VGPR0 : SGPR105));
}

static bool has_encoding(const struct function *fn, const struct instr *in) {
  struct instr trial;
  copy_instr(&trial, in);
  return encode_somehow(fn, &trial);
}

static bool accepts(const struct target *target, MIROperand value) {
  const struct function *fn = target->site->fn;
  if (!target->is_encodable)
    return banks_of(fn, value) == banks_of(fn, stand_in(fn, target->in, target->index));
  struct instr trial;
  copy_instr(&trial, target->in);
  set_operand_at(&trial, target->index, in_slot(fn, &trial, target->index, value));
  return encode_somehow(fn, &trial);
}

/* Asks with a register that the instruction does not read yet, as a new one would be. */
static bool accepts_bank(const struct target *target, enum bank bank) {
  return accepts(target, reg_operand(bank == BANK_VGPR ? VGPR0 : TTMP0));
}

/* ---- The ways to supply an address. Each returns NO_OPERAND if it does not apply. ---- */

/* v_or_b32 v0, 0x80, v1     in a kernel
 * v_or_b32 v0, s32, v1      at offset 0 in flat scratch */
static MIROperand as_it_is(const struct target *target) {
  struct address address = target->address;
  if (address.base && (address.shift || address.offset))
    return NO_OPERAND;
  MIROperand value = address.base ? reg_operand(address.base) : imm_operand(address.offset);
  return accepts(target, value) ? value : NO_OPERAND;
}

static MIROperand from_holder(const struct target *target, enum bank bank) {
  struct site *site = target->site;
  struct holder holder = nearest_holder(site, target->address, bank);
  MIROperand value = reg_operand(holder.reg), dst = target->in->dst;
  if (shortcut(!holder.reg) || distance_from(holder, target->address) != 0 ||
      (dst.early_clobber && operands_overlap(dst, value)) || !accepts(target, value) ||
      !reuse(site, holder))
    return NO_OPERAND;
  return take(site, holder.reg);
}

static MIROperand built_in(const struct target *target, unsigned reg) {
  if (!reg)
    return NO_OPERAND;
  build_address(target->site, reg, target->address);
  return reg_operand(reg);
}

static MIROperand in_free_register(const struct target *target, enum bank bank) {
  unsigned reg = find_free(target->site, bank);
  return reg && accepts(target, reg_operand(reg)) ? built_in(target, reg) : NO_OPERAND;
}

static bool names_register(const struct instr *in, MIROperand reg) {
  for (unsigned i = 0; i < layout_of(in->opcode)->slot_count; i++)
    if (operands_overlap(operand_at(in, i), reg))
      return true;
  return false;
}

static MIROperand in_frame_register(const struct target *target) {
  struct site *site = target->site;
  MIROperand reg = reg_operand(target->is_last ? frame_register_for(site, target->address) : 0);
  if (shortcut(!reg.reg) || names_register(target->in, reg) || !accepts(target, reg))
    return NO_OPERAND;
  borrow_frame_register(site, target->address);
  return built_in(target, reg.reg);
}

static MIROperand in_borrowed_register(const struct target *target) {
  MIROperand value = in_frame_register(target);
  if (!is_present(value) && accepts_bank(target, BANK_VGPR))
    value = built_in(target, borrow_vgpr(target->site));
  if (!is_present(value) && accepts_bank(target, BANK_SGPR))
    value = built_in(target, borrow_sgpr(target->site));
  return value;
}

/* A flat-scratch address or a constant is one scalar instruction. A wave-scaled address is built
 * with vector instructions, which take no SGPR and leave SCC alone. */
static enum bank preferred_bank(const struct target *target) {
  if (uses_flat_scratch(target->site->fn))
    return BANK_SGPR;
  return !target->address.base && find_idle(target->site, BANK_SGPR) ? BANK_SGPR : BANK_VGPR;
}

static MIROperand supply(const struct target *target) {
  enum bank first = preferred_bank(target);
  enum bank second = first == BANK_VGPR ? BANK_SGPR : BANK_VGPR;
  MIROperand value = as_it_is(target);
  if (!is_present(value))
    value = from_holder(target, first);
  if (!is_present(value))
    value = from_holder(target, second);
  if (!is_present(value))
    value = in_free_register(target, first);
  if (!is_present(value))
    value = in_free_register(target, second);
  return is_present(value) ? value : in_borrowed_register(target);
}

void place_addresses(struct site *site, struct instr *in, const struct pending *pending,
                     unsigned count) {
  const struct function *fn = site->fn;
  for (unsigned i = 0; i < count; i++)
    set_operand_at(in, pending[i].index, stand_in(fn, in, pending[i].index));
  if (in->dst.early_clobber)
    take(site, in->dst.reg);

  struct target target = {site, in, .is_encodable = has_encoding(fn, in)};
  for (unsigned i = 0; i < count; i++) {
    target.index = pending[i].index;
    target.address = pending[i].address;
    target.is_last = i + 1 == count;
    MIROperand value = supply(&target);
    if (!is_present(value)) {
      report_no_register(site);
      value = operand_at(in, target.index);
      value.undef = is_reg(value);
    }
    set_operand_at(in, target.index, in_slot(fn, in, target.index, value));
  }
  encode_somehow(fn, in);
  replace_user(site, in);
  repay_loans(site);
}
