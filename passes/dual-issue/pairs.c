/* Bringing two instructions together. */
#include "passes/dual-issue/pairs.h"

#include <limits.h>

/* Other waves fill a stall, but none can use a slot that this one takes. A stall costs the
 * bytes of an s_delay_alu. */
enum { HIDDEN_STALL = 2 };

/* The second stays in the list, and takes no slot of its own. */
static void put_together(struct line *first, struct line *second, struct line *place) {
  move_line(first, place);
  move_line(second, first->next);
}

static int time_together(struct order *order, struct span span, struct line *first,
                         struct line *second, struct line *place) {
  struct line *first_next = first->next, *second_next = second->next;
  MIRInstrRef ref = second->ref;
  put_together(first, second, place);
  second->ref = NULL;
  int time = time_of(order, span);
  second->ref = ref;
  move_line(second, second_next);
  move_line(first, first_next);
  return time;
}

static bool is_possible(const struct order *order, const struct line *first,
                        const struct line *second, const struct line *place) {
  return place == first          ? may_leave(order, second) && !follows_store(order, first)
         : place == second->next ? may_leave(order, first)
                                 : may_leave(order, first) && may_leave(order, second) &&
                                       may_arrive_before(order, place);
}

static struct line *top_for(const struct line *first, struct line *second, bool renamed) {
  return highest_place(second, first->next,
                       renamed ? register_at(second->touches->units.first) : 0);
}

bool can_meet(const struct line *first, struct line *second, bool renamed) {
  if (units_touched(second, first->touches->units, renamed ? READS : READS | WRITES))
    return false;
  const struct line *top = top_for(first, second, renamed);
  return lowest_place(first, top) == top;
}

struct line *meeting_place(struct order *order, struct line *first, struct line *second,
                           bool renamed) {
  if (!can_meet(first, second, renamed))
    return NULL;
  struct line *top = top_for(first, second, renamed), *bottom = lowest_place(first, second);
  struct line *places[] = {top == first->next ? first
                           : top == second    ? second->next
                                              : top,
                           bottom == first->next ? first
                           : bottom == second    ? second->next
                                                 : bottom};
  struct span span = span_around(order, first, second);
  struct line *best = NULL;
  int limit = time_of(order, span) + (order->fn->generation < GFX10   ? 0
                                      : optimizes_for_size(order->fn) ? 1
                                                                      : 1 + HIDDEN_STALL);
  for (unsigned i = 0; i < 2 && (!i || places[0] != places[1]); i++) {
    int time = is_possible(order, first, second, places[i])
                   ? time_together(order, span, first, second, places[i])
                   : INT_MAX;
    if (time < limit) {
      best = places[i];
      limit = time;
    }
  }
  return best;
}

/* A move of a part of a tuple also names the whole, to keep it live. */
static void take_extra_operands(struct edit *edit, MIRInstrRef ref) {
  const struct layout *layout = layout_of(MIRGetOpcode(ref));
  for (unsigned i = layout->slot_count; i < MIRGetNumOperands(ref); i++) {
    MIROperand op = MIRGetOperand(ref, i);
    op.kill = false;
    if (units_of(op).count > 2 && op.reg != EXEC)
      add_operand(edit, op);
  }
}

bool join_lines(struct order *order, struct rule *rule, struct line *first, struct line *second,
                struct line *place, struct instr *pair) {
  struct edit *edit = begin_edit(order->fn, rule, first->ref);
  MIRInstrRef at = place == second->next ? second->ref : place->ref;
  pair->ref = at == second->ref ? at : first->ref;
  MIRInstrRef gone = pair->ref == first->ref ? second->ref : first->ref;
  if (at != pair->ref)
    move_before(edit, pair->ref, at);
  erase(edit, gone);
  replace(edit, pair);
  take_extra_operands(edit, gone);
  if (!commit(edit))
    return false;
  put_together(first, second, place);
  first->ref = pair->ref;
  reread_line(order, first);
  first->waits |= second->waits;
  first->data = second->data = NULL;
  second->ref = NULL;
  second->waits = false;
  second->touch_count = second->reads = second->writes = 0;
  return true;
}
