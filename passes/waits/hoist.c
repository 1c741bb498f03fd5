/* Moving instructions up, with another result where the old one is in use on the way. */
#include "passes/waits/rules.h"

MIROperand result_of(const struct function *fn, const struct line *line) {
  struct instr in;
  read_instr(fn, line->ref, &in);
  return is_present(in.sdst) && units_of(in.sdst).count          ? in.sdst
         : is_present(in.dst) || !named_operand(&in, NAME_vdata) ? in.dst
                                                                 : *named_operand(&in, NAME_vdata);
}

bool plan_hoist(struct order *order, struct line *line, struct line *place, enum naming naming,
                unsigned taken, struct hoist *hoist) {
  hoist->line = line;
  hoist->stays = line == place;
  hoist->plan.def = NULL;
  struct line *highest = highest_place(line, place, 0);
  if (naming == KEEP_NAME || (highest == place && naming != RENAME))
    return highest == place;
  MIROperand result = result_of(order->fn, line);
  struct renaming plan;
  if (is_dual_issue(line->opcode) || highest_place(line, place, result.reg) != place ||
      !plan_renaming(order, line, result, &plan) ||
      !choose_register(order, &plan, place, ANY_BANK, taken))
    return false;
  hoist->plan = plan;
  return true;
}

bool can_be_replayed(const struct order *order, const struct line *access,
                     const struct hoist *joining, unsigned count) {
  if (!has_feature(order->fn, FEATURE_xnack_support))
    return true;
  struct reg_set read = {{0}}, written = {{0}};
  while (accesses_memory(access->previous->opcode))
    access = access->previous;
  for (; accesses_memory(access->opcode); access = access->next) {
    add_touches(&read, access, READS);
    add_touches(&written, access, WRITES);
  }
  for (unsigned i = 0; i < count; i++) {
    add_touches(&read, joining[i].line, READS);
    add_touches(&written, joining[i].line, joining[i].plan.def ? 0 : WRITES);
  }
  return !share_units(&read, &written);
}

bool is_quicker(struct order *order, struct span span, int limit, const struct hoist *hoists,
                unsigned count, struct line *place) {
  struct line *followers[count];
  for (unsigned i = 0; i < count; i++) {
    followers[i] = hoists[i].line->next;
    move_line(hoists[i].line, hoists[i].stays ? followers[i] : place);
  }
  int time = time_of(order, span);
  while (count--)
    move_line(hoists[count].line, followers[count]);
  return time < limit;
}

bool commit_hoists(struct order *order, struct rule *rule, const struct hoist *hoists,
                   unsigned count, struct line *place, int saved) {
  enum { WAIT_BYTES = 4 };
  struct edit *edit = begin_edit(order->fn, rule, hoists->line->ref);
  for (const struct hoist *hoist = hoists; hoist < hoists + count; hoist++) {
    if (hoist->plan.def && !describe_renaming(edit, &hoist->plan))
      return false;
    if (!hoist->stays)
      move_before(edit, hoist->line->ref, place->ref);
  }
  add_cost(edit, place->ref, (struct cost){0, -saved, -WAIT_BYTES});
  if (!commit(edit))
    return false;
  for (const struct hoist *hoist = hoists; hoist < hoists + count; hoist++) {
    if (!hoist->stays)
      move_line(hoist->line, place);
    if (hoist->plan.def)
      finish_renaming(order, &hoist->plan);
  }
  return true;
}
