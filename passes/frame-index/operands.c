/* The addresses are placed one by one. Meanwhile, those that are still to come are stood in for by
 * a register of the kind that restricts the other operands least. */
#include "passes/frame-index/operands.h"
#include "passes/frame-index/borrow.h"
#include "passes/frame-index/build.h"
#include "passes/frame-index/reuse.h"
#include "shim/host.h"

/* The operand that is being filled. */
struct place {
  struct site *site;
  struct instr *in;
  unsigned index;
  struct address address;
  bool is_last;
  /* False for hand-written MIR that the verifier accepts, but that has no encoding whatever the
   * addresses are. Each then goes where its stand-in is. */
  bool is_encodable;
};

void report_no_register(const struct site *site) {
  MIREmitError(site->fn->ref, "no register is left to build a stack address in");
}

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

static bool accepts(const struct place *place, MIROperand value) {
  const struct function *fn = place->site->fn;
  if (!place->is_encodable)
    return banks_of(fn, value) == banks_of(fn, stand_in(fn, place->in, place->index));
  struct instr trial;
  copy_instr(&trial, place->in);
  set_operand_at(&trial, place->index, in_slot(fn, &trial, place->index, value));
  return encode_somehow(fn, &trial);
}

/* Asks with a register that the instruction does not read yet, as a new one would be. */
static bool accepts_bank(const struct place *place, enum bank bank) {
  return accepts(place, reg_operand(bank == BANK_VGPR ? VGPR0 : TTMP0));
}

/* ---- The ways to supply an address. Each returns NO_OPERAND if it does not apply. ---- */

/* v_or_b32 v0, 0x80, v1     in a kernel
 * v_or_b32 v0, s32, v1      at offset 0 in flat scratch */
static MIROperand as_it_is(const struct place *place) {
  struct address address = place->address;
  if (address.base && (address.shift || address.offset))
    return NO_OPERAND;
  MIROperand value = address.base ? reg_operand(address.base) : imm_operand(address.offset);
  return accepts(place, value) ? value : NO_OPERAND;
}

static MIROperand from_holder(const struct place *place, enum bank bank) {
  struct site *site = place->site;
  struct holder holder = nearest_holder(site, place->address, bank);
  MIROperand value = reg_operand(holder.reg), dst = place->in->dst;
  if (!holder.reg || distance_from(holder, place->address) != 0 ||
      (dst.early_clobber && operands_overlap(dst, value)) || !accepts(place, value) ||
      !reuse(site, holder))
    return NO_OPERAND;
  return take(site, holder.reg);
}

static MIROperand built_in(const struct place *place, unsigned reg) {
  if (!reg)
    return NO_OPERAND;
  build_address(place->site, reg, place->address);
  return reg_operand(reg);
}

static MIROperand in_free_register(const struct place *place, enum bank bank) {
  unsigned reg = find_free(place->site, bank);
  return reg && accepts(place, reg_operand(reg)) ? built_in(place, reg) : NO_OPERAND;
}

static bool names_register(const struct instr *in, MIROperand reg) {
  for (unsigned i = 0; i < layout_of(in->opcode)->slot_count; i++)
    if (operands_overlap(operand_at(in, i), reg))
      return true;
  return false;
}

static MIROperand in_frame_register(const struct place *place) {
  struct site *site = place->site;
  MIROperand reg = reg_operand(place->is_last ? frame_register_for(site, place->address) : 0);
  if (!reg.reg || names_register(place->in, reg) || !accepts(place, reg))
    return NO_OPERAND;
  borrow_frame_register(site, place->address);
  return built_in(place, reg.reg);
}

static MIROperand in_borrowed_register(const struct place *place) {
  MIROperand value = in_frame_register(place);
  if (!is_present(value) && accepts_bank(place, BANK_VGPR))
    value = built_in(place, borrow_vgpr(place->site));
  if (!is_present(value) && accepts_bank(place, BANK_SGPR))
    value = built_in(place, borrow_sgpr(place->site));
  return value;
}

/* A flat-scratch address or a constant is one scalar instruction. A wave-scaled address is built
 * with vector instructions, which take no SGPR and leave SCC alone. */
static enum bank preferred_bank(const struct place *place) {
  if (uses_flat_scratch(place->site->fn))
    return BANK_SGPR;
  return !place->address.base && find_idle(place->site, BANK_SGPR) ? BANK_SGPR : BANK_VGPR;
}

static MIROperand supply(const struct place *place) {
  enum bank first = preferred_bank(place);
  enum bank second = first == BANK_VGPR ? BANK_SGPR : BANK_VGPR;
  MIROperand value = as_it_is(place);
  if (!is_present(value))
    value = from_holder(place, first);
  if (!is_present(value))
    value = from_holder(place, second);
  if (!is_present(value))
    value = in_free_register(place, first);
  if (!is_present(value))
    value = in_free_register(place, second);
  return is_present(value) ? value : in_borrowed_register(place);
}

void place_addresses(struct site *site, struct instr *in, const struct pending *pending,
                     unsigned count) {
  const struct function *fn = site->fn;
  for (unsigned i = 0; i < count; i++)
    set_operand_at(in, pending[i].index, stand_in(fn, in, pending[i].index));
  if (in->dst.early_clobber)
    take(site, in->dst.reg);

  struct place place = {site, in, .is_encodable = has_encoding(fn, in)};
  for (unsigned i = 0; i < count; i++) {
    place.index = pending[i].index;
    place.address = pending[i].address;
    place.is_last = i + 1 == count;
    MIROperand value = supply(&place);
    if (!is_present(value)) {
      report_no_register(site);
      value = operand_at(in, place.index);
      value.undef = is_reg(value);
    }
    set_operand_at(in, place.index, in_slot(fn, in, place.index, value));
  }
  encode_somehow(fn, in);
  commit_user(site, in);
  repay_loans(site);
}

bool fold_scratch_address(const struct function *fn, struct instr *access,
                          struct address *address) {
  MIROperand *offset = named_operand(access, NAME_offset);
  if (scratch_offset_fits(fn, offset->imm + address->offset)) {
    offset->imm += address->offset;
    address->offset = 0;
  }
  if (address->offset)
    return false;
  if (address->base) {
    set_named_operand(access, NAME_saddr, reg_operand(address->base));
    return true;
  }
  unsigned without_saddr = related_opcode(access->opcode, SCRATCH_DROP_SADDR);
  if (!has_opcode(fn, without_saddr))
    return false;
  access->opcode = without_saddr;
  set_named_operand(access, NAME_saddr, NO_OPERAND);
  return true;
}
