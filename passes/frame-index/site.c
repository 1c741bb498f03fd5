#include "passes/frame-index/site.h"
#include "core/analysis/free-registers.h"
#include "shim/host.h"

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

/* The halves of VCC come last. */
static unsigned search(const struct site *site, const struct reg_set *busy, enum bank bank,
                       bool (*accepts)(unsigned reg, const void *site)) {
  unsigned reg = find_free_register(site->fn, busy,
                                    (struct register_request){bank, 32, .ignores_budget = true,
                                                              .accepts = accepts, .context = site});
  if (reg || bank != BANK_SGPR)
    return reg;
  return accepts(VCC_LO, site) ? VCC_LO : accepts(VCC_HI, site) ? VCC_HI : 0;
}

static bool is_spare(unsigned reg, const void *site) {
  return is_free(site, reg) && !user_writes(site, reg);
}

static bool is_free_result(unsigned reg, const void *site) {
  return is_free(site, reg) && user_writes(site, reg);
}

static bool is_free_pair(unsigned reg, const void *site) {
  return is_free(site, reg);
}

static bool is_bystander(unsigned reg, const void *context) {
  const struct site *site = context;
  return is_available(site, reg) && !reads(site->user, reg_operand(reg)) && !user_writes(site, reg);
}

unsigned find_spare(const struct site *site, enum bank bank) {
  return search(site, &site->live, bank, is_spare);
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
    reg = search(site, &site->live, bank, is_free_result);
  return reg ? reg : find_spare(site, bank);
}

unsigned find_carry(const struct site *site) {
  if (is_free(site, VCC))
    return VCC;
  return find_free_register(site->fn, &site->live,
                            (struct register_request){BANK_SGPR, .bits = 64, .ignores_budget = true,
                                                      .accepts = is_free_pair, .context = site});
}

unsigned find_bystander(const struct site *site, enum bank bank) {
  return search(site, &site->taken, bank, is_bystander);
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
