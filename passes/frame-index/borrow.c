#include "passes/frame-index/borrow.h"
#include "passes/frame-index/build.h"
#include "shim/frame.h"

struct rule borrow_rules[] = {
    {"frame-borrow-register", "Build a stack address in a live register, and restore that after",
     .group = REQUIRED},
    END_OF_RULES,
};

static void record(struct site *site, struct loan loan) {
  involve_rule(site->edit, borrow_rules);
  keeps_value(site->edit, loan.reg);
  site->loans[site->loan_count++] = loan;
  take(site, loan.reg);
}

/* ---- The frame register, whose value can be computed again ----
 *
 * s_add_i32 s32, s32, 0x2000
 * scratch_load_b32 v0, off, s32
 * s_add_i32 s32, s32, -0x2000
 *
 * A frame without a register lends its stack pointer, which then is a constant. */

unsigned frame_register_for(struct site *site, struct address address) {
  if (address.base)
    return address.base;
  unsigned stack_pointer = function_info(site->fn)->stack_pointer;
  return stack_pointer == SP_REG || MIRGetFrameRegister(site->fn->ref) ? 0 : stack_pointer;
}

void borrow_frame_register(struct site *site, struct address address) {
  record(site,
         (struct loan){FROM_FRAME_REGISTER, frame_register_for(site, address), .address = address});
}

static void restore_frame_register(struct site *site, unsigned reg, struct address held) {
  if (held.base) {
    restore_base(site, held);
    return;
  }
  unsigned shift = uses_flat_scratch(site->fn) ? 0 : wave_shift(site->fn);
  build_address(site, reg, constant_address(MIRGetFrame(site->fn->ref).size << shift));
}

/* ---- A VGPR, which waits in the slot that prologepilog sets aside for emergencies ---- */

static struct address emergency_address(struct site *site) {
  int slot = function_info(site->fn)->emergency_slot;
  return displaced(site->frame->locals, MIRGetFrameObject(site->fn->ref, slot).offset);
}

/* Both of these return false, and store the address, where that must be built in an SGPR. */

static bool make_scratch_access(struct site *site, struct instr *access, struct address *address) {
  set_named_operand(access, NAME_offset, imm_operand(0));
  return fold_scratch_address(site->fn, access, address);
}

static bool make_buffer_access(struct site *site, struct instr *access, struct address *address) {
  int32_t offset = buffer_offset_fits(site->fn, address->offset) ? address->offset : 0;
  set_named_operand(access, NAME_srsrc, reg_operand(function_info(site->fn)->scratch_resource));
  set_named_operand(access, NAME_offset, imm_operand(offset));
  set_named_operand(access, NAME_soffset,
                    address->base ? reg_operand(address->base) : imm_operand(0));
  /* soffset counts the bytes of the whole wave. */
  *address = displaced((struct address){.base = address->base},
                       (int64_t)(address->offset - offset) * (1 << wave_shift(site->fn)));
  return address->offset == 0;
}

/* Returns false, having emitted nothing, if there is no SGPR to address the slot with. */
static bool access_emergency_slot(struct site *site, struct instr *access) {
  bool flat = has_trait(access->opcode, IS_SCRATCH);
  struct address address = emergency_address(site);
  unsigned sgpr = 0, lender = 0;
  if (!(flat ? make_scratch_access : make_buffer_access)(site, access, &address)) {
    sgpr = find_free(site, BANK_SGPR);
    if (!sgpr)
      sgpr = lender = frame_register_for(site, address);
    if (!sgpr)
      return false;
    build_address(site, sgpr, address);
    remove_register(&site->taken, sgpr);
    set_named_operand(access, flat ? NAME_saddr : NAME_soffset, reg_operand(sgpr));
  }
  emit_instr(site, access);
  flush(site);
  add_frame_access(site->edit, function_info(site->fn)->emergency_slot);
  if (lender) {
    restore_frame_register(site, lender, address);
    keeps_value(site->edit, lender);
  }
  return true;
}

static MIROperand current_value(const struct site *site, unsigned reg) {
  MIROperand value = reg_operand(reg);
  value.undef = !has_register(&site->live, reg);
  return value;
}

static bool save_vgpr(struct site *site, unsigned vgpr) {
  struct instr store = {.opcode = uses_flat_scratch(site->fn) ? SCRATCH_STORE_DWORD_SADDR
                                                              : BUFFER_STORE_DWORD_OFFSET};
  set_named_operand(&store, NAME_vdata, current_value(site, vgpr));
  return access_emergency_slot(site, &store);
}

static bool reload_vgpr(struct site *site, unsigned vgpr) {
  struct instr load = {.opcode = uses_flat_scratch(site->fn) ? SCRATCH_LOAD_DWORD_SADDR
                                                             : BUFFER_LOAD_DWORD_OFFSET};
  set_operand_at(&load, 0, reg_operand(vgpr));
  return access_emergency_slot(site, &load);
}

static bool emergency_slot_is_free(struct site *site) {
  for (unsigned i = 0; i < site->loan_count; i++)
    if (site->loans[i].kind == THROUGH_MEMORY)
      return false;
  unsigned slot = function_info(site->fn)->emergency_slot;
  return slot < MIRGetFrame(site->fn->ref).object_count;
}

/* A value comes back only in the lanes that are active after the user. */
static bool user_keeps_exec(const struct site *site) {
  return !writes(site->user, reg_operand(EXEC));
}

unsigned borrow_vgpr(struct site *site) {
  unsigned vgpr = find_bystander(site, BANK_VGPR);
  if (!vgpr || !user_keeps_exec(site) || !emergency_slot_is_free(site) || !save_vgpr(site, vgpr))
    return 0;
  record(site, (struct loan){THROUGH_MEMORY, .reg = vgpr});
  return vgpr;
}

/* ---- An SGPR, which waits in a VGPR ----
 *
 * This needs an active lane, so it is the last resort. LLVM jumps over a block that has a
 * v_readfirstlane_b32 when no lane is active. */

unsigned borrow_sgpr(struct site *site) {
  unsigned sgpr = find_bystander(site, BANK_SGPR), keeper = find_spare(site, BANK_VGPR);
  if (!sgpr || !user_keeps_exec(site))
    return 0;
  if (!keeper)
    keeper = borrow_vgpr(site);
  if (!keeper)
    return 0;
  emit(site, V_MOV_B32_e32, take(site, keeper), current_value(site, sgpr), NO_OPERAND);
  record(site, (struct loan){THROUGH_VGPR, sgpr, .keeper = keeper});
  return sgpr;
}

static void repay(struct site *site, struct loan loan) {
  if (loan.kind == FROM_FRAME_REGISTER)
    restore_frame_register(site, loan.reg, loan.address);
  else if (loan.kind == THROUGH_VGPR)
    emit(site, V_READFIRSTLANE_B32, reg_operand(loan.reg), reg_operand(loan.keeper), NO_OPERAND);
  else if (!reload_vgpr(site, loan.reg))
    report_no_register(site);
}

void repay_loans(struct site *site) {
  while (site->loan_count)
    repay(site, site->loans[--site->loan_count]);
}
