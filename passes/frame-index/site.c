#include "passes/frame-index/site.h"
#include "shim/host.h"

enum { SGPR_COUNT = SGPR105 - SGPR0 + 1, VGPR_COUNT = VGPR255 - VGPR0 + 1 };

/* Register `n` of a bank in the order of preference, or 0 after the last. */
static unsigned candidate(enum bank bank, unsigned n) {
  if (bank == BANK_VGPR)
    return n < VGPR_COUNT ? VGPR0 + n : 0;
  if (n < SGPR_COUNT)
    return SGPR0 + n;
  return n == SGPR_COUNT ? VCC_LO : n == SGPR_COUNT + 1 ? VCC_HI : 0;
}

static bool is_available(const struct site *site, unsigned reg) {
  return !has_register(&site->taken, reg) && !MIRIsReserved(site->fn->ref, reg);
}

static bool user_writes(const struct site *site, unsigned reg) {
  return !site->past_user && writes(site->user, reg_operand(reg));
}

bool is_free(const struct site *site, unsigned reg) {
  if (has_register(&site->live, reg) || !is_available(site, reg))
    return false;
  /* A dead VGPR is dead only in the lanes that were active before the whole wave was enabled. */
  return !site->whole_wave || register_table[reg].bank != BANK_VGPR || user_writes(site, reg);
}

static unsigned first_free(const struct site *site, enum bank bank, bool written_by_user) {
  for (unsigned n = 0, reg; (reg = candidate(bank, n)); n++)
    if (is_free(site, reg) && user_writes(site, reg) == written_by_user)
      return reg;
  return 0;
}

unsigned find_spare(const struct site *site, enum bank bank) {
  return first_free(site, bank, false);
}

unsigned find_idle(const struct site *site, enum bank bank) {
  unsigned reg = find_spare(site, bank);
  return reg && (has_register(&site->written, reg) || MIRIsRegisterUsed(site->fn->ref, reg)) ? reg
                                                                                             : 0;
}

/* An idle register comes before the user's result, because it keeps its value for later users. */
unsigned find_free(const struct site *site, enum bank bank) {
  unsigned reg = find_idle(site, bank);
  if (!reg)
    reg = first_free(site, bank, true);
  return reg ? reg : find_spare(site, bank);
}

unsigned find_carry(const struct site *site) {
  if (is_free(site, VCC))
    return VCC;
  for (unsigned low = SGPR0; low < SGPR105; low += 2)
    if (is_free(site, low) && is_free(site, low + 1))
      return MIRGetSuperRegister(site->fn->ref, low, SUB0, RC_SGPR_64);
  return 0;
}

unsigned find_bystander(const struct site *site, enum bank bank) {
  for (unsigned n = 0, reg; (reg = candidate(bank, n)); n++)
    if (is_available(site, reg) && !reads(site->user, reg_operand(reg)) && !user_writes(site, reg))
      return reg;
  return 0;
}

void flush(struct site *site) {
  if (site->has_last)
    (site->past_user ? insert_after : insert_before)(site->edit, site->user, &site->last);
  site->has_last = false;
}

void emit_instr(struct site *site, const struct instr *in) {
  flush(site);
  copy_instr(&site->last, in);
  site->has_last = true;
  add_register(&site->written, in->dst.reg);
  forget_results(site->holders, in);
}

void emit(struct site *site, unsigned opcode, MIROperand dst, MIROperand src0, MIROperand src1) {
  emit_instr(site, &(struct instr){
                       .opcode = opcode,
                       .dst = dst,
                       .src = {src0, src1},
                       .scc_dead = !scc_is_live(site),
                   });
}

void replace_user(struct site *site, const struct instr *in) {
  flush(site);
  replace(site->edit, in);
  forget_overwritten(site->holders, site->user);
  forget_results(site->holders, in);
  site->past_user = true;
  site->live = site->live_after;
  site->taken = (struct reg_set){{0}};
}

void report_no_register(const struct site *site) {
  MIREmitError(site->fn->ref, "no register is left to build a stack address in");
}
