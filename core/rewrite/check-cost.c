/* Whether an edit pays. */
#include "core/analysis/budget.h"
#include "core/analysis/cfg.h"
#include "core/analysis/lanes.h"
#include "core/analysis/waits.h"
#include "core/rewrite/change.h"

static struct cost old_cost(const struct proposal *edit, MIRInstrRef ref) {
  if (ref == edit->at && edit->original)
    return cost_of(edit->fn, edit->original);
  struct instr in;
  read_instr(edit->fn, ref, &in);
  return cost_of(edit->fn, &in);
}

static int slots_in_loop(struct function *fn, MIRInstrRef at, int slots) {
  return slots && at && loop_of(fn, at) ? slots : 0;
}

static bool causes_waits(const struct proposal *edit, const struct change *change) {
  FOR_EACH(const struct difference, gain, edit->differences) {
    if (gain->is_gained && gain->is_alone && (!change || gain->change == change) &&
        is_physical(gain->op) && may_cause_wait(edit->fn, gain->change->is.opcode, gain->op))
      return true;
  }
  return false;
}

static struct added_waits waits_of_edit(const struct proposal *edit) {
  if (!edit->fn->is.no_virtual_registers || edit->rule->prices_waits || !causes_waits(edit, NULL))
    return (struct added_waits){0, 0};
  struct new_code code[2 * edit->changes.count];
  unsigned count = 0;
  FOR_EACH(const struct change, change, edit->changes) {
    if (change->anchor != change->old)
      code[count++] = (struct new_code){.at = change->old};
    int side = change->anchor == change->old ? 0 : change->is_after ? 1 : -1;
    if (!is_unchanged(change))
      code[count++] =
          (struct new_code){change->anchor, side, &change->is, causes_waits(edit, change)};
  }
  return added_waits(edit->fn, code, count);
}

static bool lowers_cost(const struct proposal *edit) {
  enum { WAIT_BYTES = 4 };
  struct added_waits waits = waits_of_edit(edit);
  struct cost more = add_costs(edit->added_cost, (struct cost){0, 1, WAIT_BYTES}, waits.slots);
  int loop_slots = edit->added_loop_slots + waits.loop_slots;
  FOR_EACH(const struct change, change, edit->changes) {
    if (shortcut(is_unchanged(change)))
      continue;
    struct cost old = change->old ? old_cost(edit, change->old) : (struct cost){0};
    struct cost new = change->is_rewritten ? change->cost : old;
    int old_slots = old.vector_slots + old.other_slots,
        new_slots = new.vector_slots + new.other_slots;
    more = add_costs(add_costs(more, new, 1), old, -1);
    if (change->anchor == change->old)
      loop_slots += slots_in_loop(edit->fn, change->old, new_slots - old_slots);
    else
      loop_slots += slots_in_loop(edit->fn, change->anchor, new_slots) -
                    slots_in_loop(edit->fn, change->old, old_slots);
  }
  return is_improvement(edit->fn, more, loop_slots);
}

static bool takes_over_result(const struct proposal *edit, const struct difference *gain) {
  struct reg_units units = units_of(gain->op);
  uint64_t own = access_of_identity(edit, gain->change->identity, false, units).written;
  return (own | gain->taken_over) == all_units(units);
}

/* A register that the edit starts to use at some place. */
static const char *check_new_register(const struct proposal *edit, const struct difference *gain) {
  if (!is_sgpr(edit->fn, gain->op) &&
      enables_whole_wave(edit->fn, MIRGetInstrBlock(gain->change->anchor)))
    return "a VGPR may be live in lanes that are switched on there";
  bool is_allocatable = register_at(units_of(gain->op).first) && gain->op.reg != SCC &&
                        !MIRIsReserved(edit->fn->ref, gain->op.reg);
  if (is_allocatable && edit->fn->is.no_virtual_registers && gain->op.reg != M0 &&
      !is_affordable(edit->fn, gain->op.reg))
    return "a register lies beyond the budget";
  return NULL;
}

const char *check_cost(const struct proposal *edit) {
  if (edit->rule->group == REQUIRED)
    return NULL;
  FOR_EACH(const struct difference, gain, edit->differences) {
    bool is_new = gain->is_gained && gain->is_alone && (gain->effect & WRITES) &&
                  is_physical(gain->op) && !takes_over_result(edit, gain);
    const char *refusal = is_new ? check_new_register(edit, gain) : NULL;
    if (refusal)
      return refusal;
  }
  return !must_lower_cost(edit->rule) || lowers_cost(edit) ? NULL : "the code would be no cheaper";
}
