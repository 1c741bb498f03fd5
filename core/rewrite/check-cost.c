/* Whether an edit pays. */
#include "core/analysis/cfg.h"
#include "core/analysis/lanes.h"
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

static bool lowers_cost(const struct proposal *edit) {
  struct cost more = edit->added_cost;
  int loop_slots = edit->added_loop_slots;
  FOR_EACH(const struct change, change, edit->changes) {
    if (is_unchanged(change))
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
  FOR_EACH(const struct transfer, transfer, edit->transfers) {
    if (transfer->to == gain->change && transfer->takes_result &&
        access_in(&transfer->from->was, units_of(gain->op)).written)
      return true;
  }
  return false;
}

/* A register that the edit starts to use at some place. */
static const char *check_new_register(const struct proposal *edit, const struct difference *gain) {
  if (!is_sgpr(edit->fn, gain->op) &&
      enables_whole_wave(edit->fn, MIRGetInstrBlock(gain->change->anchor)))
    return "a VGPR may be live in lanes that are switched on there";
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
