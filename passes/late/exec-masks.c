/* Fewer scalar instructions around divergent branches.
 *
 * LLVM saves the lanes that wait while a branch runs. Saving all the lanes that reached the branch
 * is cheaper, and right wherever no lane is lost before the saved mask is read. */
#include "passes/late/lanes.h"
#include "passes/late/stages.h"

#include <stdlib.h>

enum { WHOLE_MASK_AT_IF, WHOLE_MASK_AT_ELSE, DROP_INNER_RESTORE, DROP_REPEATED_SAVE };

struct rule exec_mask_rules[] = {
    {"whole-mask-at-if", "An if saves all of EXEC, and needs no s_xor", .group = EXTRA},
    {"whole-mask-at-else", "An else leaves the whole saved mask in its register", .group = EXTRA},
    {"drop-inner-restore", "A write of EXEC goes if a wider restore follows", .group = EXTRA},
    {"drop-repeated-save", "A lane mask is not written where it already is", .group = EXTRA},
    END_OF_RULES};

enum { REACH = 8 };

/* The step that wrote source `n` of the event, if it can write the event's result instead. */
static struct step *movable_origin(struct code *code, const struct mask_events *events,
                                   const struct mask_event *event, unsigned n) {
  struct step *user = &code->steps[event->step];
  struct run from = mask_run(code, event->from[n]), to = mask_run(code, event->to);
  if (event->origins[n] == NO_INDEX || has_any_of(&user->live_after, from))
    return NULL;
  struct step *origin = &code->steps[events->list[event->origins[n]].step];
  if (!origin->ref || origin->block != user->block || user - origin > REACH ||
      event->from[1 - n] != EXEC_PLACE || has_extra_operands(origin->ref))
    return NULL;
  for (const struct step *between = origin + 1; between < user; between++)
    if (touches(between, from) || touches(between, to))
      return NULL;
  return origin;
}

/* s_and_saveexec_b64 s[2:3], vcc      ->  s_and_saveexec_b64 s[4:5], vcc
 * s_xor_b64 s[4:5], exec, s[2:3]          ...
 * ...                                     s_andn2_saveexec_b64 s[4:5], s[4:5]
 * s_andn2_saveexec_b64 s[4:5], s[4:5] */
static bool whole_mask_at_if(struct code *code, const struct mask_events *events,
                             const struct mask_event *event) {
  struct step *step = &code->steps[event->step];
  unsigned n = event->inputs[1] == outer_lanes(code, event->result);
  if (event->from[n] == EXEC_PLACE || !leaves_scc_unread(step))
    return false;
  struct step *origin = NULL;
  struct instr save;
  if (event->from[n] != event->to) {
    origin = movable_origin(code, events, event, n);
    if (!origin)
      return false;
    read_instr(code->fn, origin->ref, &save);
    save.dst = MIRGetOperand(step->ref, 0);
    if (!encodes(code->fn, &save))
      return false;
  }
  if (!rule_fires(code->fn, &exec_mask_rules[WHOLE_MASK_AT_IF], step->ref))
    return false;
  if (origin)
    commit_step(code, origin, &save);
  erase_step(code, step);
  add_run(&code->prolonged, mask_run(code, event->to));
  return true;
}

/* s_andn2_saveexec_b64 s[4:5], s[4:5]  ->  s_andn2_b64 exec, s[4:5], exec
 * It saves nothing by itself, but lets the next two rules fire. */
static void whole_mask_at_else(struct code *code, const struct mask_event *event) {
  struct step *step = &code->steps[event->step];
  struct instr in;
  read_instr(code->fn, step->ref, &in);
  become(&in, mask_opcode(code->fn, MASK_AND_NOT), as_source(in.src[0]),
         reg_operand(code->fn->exec));
  in.dst = reg_operand(code->fn->exec);
  in.scc_dead = leaves_scc_unread(step);
  if (event->to == event->from[0] && !has_extra_operands(step->ref) && encodes(code->fn, &in) &&
      rule_fires(code->fn, &exec_mask_rules[WHOLE_MASK_AT_ELSE], step->ref)) {
    commit_step(code, step, &in);
    add_run(&code->prolonged, mask_run(code, event->to));
  }
}

/* Returns whether anything changed. */
static bool widen_masks(struct code *code, const struct mask_events *events) {
  bool *widened = allocate(events->count, sizeof *widened);
  for (unsigned i = 0; i < events->count; i++) {
    const struct mask_event *event = &events->list[i];
    if (event->must_be_exact || event->to == EXEC_PLACE)
      continue;
    if (event->operation == MASK_XOR)
      widened[i] = whole_mask_at_if(code, events, event);
    else if (event->operation == MASK_AND_NOT_SAVEEXEC && event->origins[0] != NO_INDEX &&
             widened[event->origins[0]])
      whole_mask_at_else(code, event);
  }
  free(widened);
  return !code->liveness_is_current;
}

static bool ignores_exec(const struct step *step) {
  if (step->opcode == S_BRANCH || !step->ref)
    return true;
  return has_trait(step->opcode, IS_SALU | IS_META) &&
         !has_trait(step->opcode, HAS_SIDE_EFFECTS | IS_CALL | IS_TERMINATOR | IS_CONVERGENT) &&
         !touches(step, (struct run){EXEC_PLACE, 1});
}

/* The first step after `index` that EXEC matters to, if it is near and on every path. */
static unsigned next_exec_user(const struct code *code, unsigned index) {
  const struct block *block = &code->blocks[code->steps[index++].block];
  for (unsigned distance = 0; distance < REACH; distance++) {
    if (index < block->end && !ignores_exec(&code->steps[index]))
      return index;
    if (index++ < block->end)
      continue;
    /* Round a loop, the same number may stand for other lanes. */
    if (block->successor_count != 1 || code->blocks[block->successors[0]].is_loop_header)
      break;
    block = &code->blocks[block->successors[0]];
    index = block->first;
  }
  return NO_INDEX;
}

static int compare_with_step(const void *index, const void *event) {
  unsigned a = *(const unsigned *)index, b = ((const struct mask_event *)event)->step;
  return (a > b) - (a < b);
}

/* s_or_b64 exec, exec, s[6:7]  ->  s_or_b64 exec, exec, s[4:5]
 * s_or_b64 exec, exec, s[4:5] */
static void drop_inner_restore(struct code *code, const struct mask_events *events,
                               const struct mask_event *inner) {
  struct step *step = &code->steps[inner->step];
  unsigned next = next_exec_user(code, inner->step);
  const struct mask_event *outer =
      bsearch(&next, events->list, events->count, sizeof *outer, compare_with_step);
  if (!outer || outer->operation != MASK_OR || outer->to != EXEC_PLACE ||
      outer->from[0] != EXEC_PLACE || outer->from[1] == EXEC_PLACE)
    return;
  /* With or without the inner write, the outer one then gives exactly its saved mask. */
  if (lanes_within(code, step->lanes, outer->inputs[1]) &&
      lanes_within(code, inner->result, outer->inputs[1]) &&
      rule_fires(code->fn, &exec_mask_rules[DROP_INNER_RESTORE], step->ref))
    erase_step(code, step);
}

/* s_or_b32 exec_lo, exec_lo, s4  ->  s_or_b32 exec_lo, exec_lo, s4
 * s_mov_b32 s4, exec_lo */
static void drop_repeated_save(struct code *code, const struct mask_event *event) {
  struct step *step = &code->steps[event->step];
  if (event->changes_nothing &&
      rule_fires(code->fn, &exec_mask_rules[DROP_REPEATED_SAVE], step->ref)) {
    erase_step(code, step);
    add_run(&code->prolonged, mask_run(code, event->to));
  }
}

void simplify_exec_masks(struct code *code) {
  struct mask_events events = trace_lanes(code);
  if (widen_masks(code, &events)) {
    free(events.list);
    events = trace_lanes(code);
  }
  for (unsigned i = 0; i < events.count; i++) {
    const struct mask_event *event = &events.list[i];
    if (event->operation >= MASK_AND_SAVEEXEC || !leaves_scc_unread(&code->steps[event->step]))
      continue;
    if (event->to == EXEC_PLACE)
      drop_inner_restore(code, &events, event);
    else
      drop_repeated_save(code, event);
  }
  free(events.list);
}
