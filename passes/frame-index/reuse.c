/* v_lshrrev_b32 v1, 6, s32        v_lshrrev_b32 v1, 6, s32
 * ds_write_b32 v0, v1             ds_write_b32 v0, v1
 * v_lshrrev_b32 v1, 6, s32    ->  v_add_u32 v1, 32, v1
 * v_add_u32 v1, 32, v1
 *
 * The register may be dead by now. It has its value all the same, until something writes it. */
#include "passes/frame-index/reuse.h"

#include <stdlib.h>

struct rule reuse_rules[] = {
    {"reuse-frame-address", "Derive a stack address from one that a register still holds",
     .group = EXTRA},
    END_OF_RULES,
};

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

bool reuse(struct site *site, struct holder holder) {
  if (!involve_rule(site->edit, reuse_rules))
    return false;
  add_register(&site->live, holder.reg);
  return true;
}
