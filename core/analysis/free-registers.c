#include "core/analysis/free-registers.h"
#include "core/analysis/budget.h"
#include "core/analysis/lanes.h"
#include "core/analysis/liveness.h"

static void add_whole_wave(struct function *fn, MIRBlockRef block, struct reg_set *busy) {
  if (enables_whole_wave(fn, block))
    for (unsigned reg = VGPR0; reg <= VGPR255; reg++)
      add_register(busy, reg);
}

void add_busy_inside(struct function *fn, MIRInstrRef first, MIRInstrRef last,
                     struct reg_set *busy) {
  struct reg_set live = live_after(fn, first), ignored = {{0}};
  add_registers(busy, &live);
  for (MIRInstrRef ref = first; ref != last; ref = MIRGetNextInstr(ref))
    add_effects(ref, &ignored, busy);
  add_whole_wave(fn, MIRGetInstrBlock(first), busy);
}

void add_busy_between(struct function *fn, MIRInstrRef first, MIRInstrRef last,
                      struct reg_set *busy) {
  add_busy_inside(fn, first, last, busy);
  add_effects(first, busy, busy);
  add_effects(last, busy, busy);
}

void add_busy_in_loop(struct function *fn, const struct loop *loop, struct reg_set *busy) {
  for (unsigned i = 0; i < loop->count; i++) {
    MIRBlockRef block = loop->blocks[i]->ref;
    struct reg_set live = live_in(fn, block);
    add_registers(busy, &live);
    add_registers(busy, written_in(fn, block));
    add_whole_wave(fn, block, busy);
  }
}

static unsigned tuple_from(const struct function *fn, unsigned low,
                           struct register_request request) {
  int tuples = request.bits == 64 ? RC_SGPR_64 : request.bits == 96 ? RC_SGPR_96 : RC_SGPR_128;
  return MIRGetSuperRegister(fn->ref, low, SUB0,
                             request.bank == BANK_SGPR ? tuples
                                                       : class_in_bank(fn, tuples, request.bank));
}

unsigned find_free_register(struct function *fn, const struct reg_set *busy,
                            struct register_request request) {
  bool is_scalar = request.bank == BANK_SGPR;
  unsigned dwords = request.bits / 32, free_count = 0;
  for (unsigned high = is_scalar ? SGPR0 : VGPR0; high <= (is_scalar ? SGPR105 : VGPR255); high++) {
    free_count = has_named(busy, high) ? 0 : free_count + 1;
    if (free_count < dwords)
      continue;
    unsigned reg = dwords == 1 ? high : tuple_from(fn, high + 1 - dwords, request);
    if (reg && (request.ignores_budget ? !MIRIsReserved(fn->ref, reg) : is_affordable(fn, reg)) &&
        (!request.accepts || request.accepts(reg, request.context)))
      return reg;
  }
  return 0;
}
