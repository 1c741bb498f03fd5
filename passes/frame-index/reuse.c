/* v_lshrrev_b32 v1, 6, s32        v_lshrrev_b32 v1, 6, s32
 * ds_write_b32 v0, v1             ds_write_b32 v0, v1
 * v_lshrrev_b32 v1, 6, s32    ->  v_add_u32 v1, 32, v1
 * v_add_u32 v1, 32, v1
 *
 * The register may be dead by now. It has its value all the same, until something writes it. */
#include "passes/frame-index/reuse.h"

#include <stdlib.h>
#include <string.h>

struct rule reuse_rules[] = {
    {"reuse-frame-address", "Derive a stack address from one that a register still holds",
     .group = EXTRA},
    END_OF_RULES,
};

static void drop(struct holders *holders, unsigned i) {
  holders->count--;
  memmove(&holders->list[i], &holders->list[i + 1], (holders->count - i) * sizeof *holders->list);
}

void remember(struct site *site, unsigned reg, struct address address) {
  struct holders *holders = site->holders;
  if (!address.base || MIRIsReserved(site->fn->ref, reg))
    return;
  for (unsigned i = holders->count; i-- > 0;)
    if (holders->list[i].reg == reg)
      drop(holders, i);
  if (holders->count == MAX_HOLDERS)
    drop(holders, 0);
  holders->list[holders->count++] = (struct holder){reg, address};
}

/* A VGPR has the address only in the lanes that were active when it was written. */
static bool is_lost_by(struct holder holder, MIROperand def) {
  return registers_overlap(def.reg, holder.reg) ||
         registers_overlap(def.reg, holder.address.base) ||
         (register_table[holder.reg].bank == BANK_VGPR && registers_overlap(def.reg, EXEC));
}

/* A bundle hides its members' kill flags, and the others do more than their operands say. */
static bool is_opaque(MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref);
  return MIRIsBundled(ref) || has_trait(opcode, IS_CALL) ||
         opcode_in(opcode, OPCODES(INLINEASM, INLINEASM_BR, EXIT_STRICT_WWM, EXIT_STRICT_WQM));
}

void forget_overwritten(struct holders *holders, MIRInstrRef ref) {
  if (holders->count && is_opaque(ref))
    holders->count = 0;
  for (unsigned n = 0; holders->count && n < MIRGetNumOperands(ref); n++) {
    MIROperand op = MIRGetOperand(ref, n);
    for (unsigned i = op.def ? holders->count : 0; i-- > 0;)
      if (is_lost_by(holders->list[i], op))
        drop(holders, i);
  }
}

static unsigned add_bytes(const struct site *site, int32_t addend) {
  return addend == 0 ? 0 : is_inline_value(site->fn, addend, TYPE_I32) ? 4 : 8;
}

/* All inline distances are equally near, so the oldest of those holders wins, and several addresses
 * in a row do not each wait for the one before. */
static int64_t remoteness(const struct site *site, int32_t distance) {
  return add_bytes(site, distance) == 4 ? 1 : llabs(distance);
}

struct holder nearest_holder(const struct site *site, struct address address, enum bank bank) {
  struct holder best = {0};
  for (unsigned i = 0; i < site->holders->count && !site->past_user; i++) {
    struct holder holder = site->holders->list[i];
    if (register_table[holder.reg].bank != bank || holder.address.base != address.base ||
        holder.address.shift != address.shift)
      continue;
    if (!best.reg || remoteness(site, distance_from(holder, address)) <
                         remoteness(site, distance_from(best, address)))
      best = holder;
  }
  return best;
}

bool is_shorter_from(const struct site *site, struct holder holder, struct address address) {
  if (!holder.reg)
    return false;
  unsigned afresh = add_bytes(site, address.offset);
  /* After s_lshr_b32, the add is in place and becomes s_addk_i32. */
  if (address.shift)
    afresh = register_table[holder.reg].bank == BANK_VGPR ? afresh + 8 : afresh ? 8 : 4;
  return add_bytes(site, distance_from(holder, address)) < afresh;
}

/* Clears the flags by which `ref` ends the life of `reg`. Returns whether all of `reg` was live at
 * `ref`, so that no earlier instruction has such a flag. A read of a tuple does not show that: it
 * may be live in part. */
static bool prolong_past(MIRInstrRef ref, unsigned reg) {
  bool was_live = false;
  for (unsigned i = 0; i < MIRGetNumOperands(ref); i++) {
    MIROperand op = MIRGetOperand(ref, i);
    if (!is_physical(op) || !registers_overlap(op.reg, reg))
      continue;
    was_live |= op.def || (!op.undef && op.reg == reg);
    op.kill = op.dead = false;
    MIRSetOperand(ref, i, op);
  }
  return was_live;
}

bool reuse(struct site *site, struct holder holder) {
  if (!rule_fires(site->fn, reuse_rules, site->user))
    return false;
  MIRInstrRef ref = MIRGetPreviousInstr(site->user);
  while (!prolong_past(ref, holder.reg))
    ref = MIRGetPreviousInstr(ref);
  add_register(&site->live, holder.reg);
  return true;
}
