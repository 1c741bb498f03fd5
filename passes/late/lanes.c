#include "passes/late/lanes.h"

#include <stdlib.h>

enum { MAX_SAVED = 16, MAX_NESTING = 64 };

unsigned mask_opcode(const struct function *fn, enum mask_operation operation) {
  static const uint16_t opcodes[MASK_OTHER][2] = {
      [MASK_MOVE] = {S_MOV_B64, S_MOV_B32},
      [MASK_AND] = {S_AND_B64, S_AND_B32},
      [MASK_OR] = {S_OR_B64, S_OR_B32},
      [MASK_XOR] = {S_XOR_B64, S_XOR_B32},
      [MASK_AND_NOT] = {S_ANDN2_B64, S_ANDN2_B32},
      [MASK_AND_SAVEEXEC] = {S_AND_SAVEEXEC_B64, S_AND_SAVEEXEC_B32},
      [MASK_OR_SAVEEXEC] = {S_OR_SAVEEXEC_B64, S_OR_SAVEEXEC_B32},
      [MASK_AND_NOT_SAVEEXEC] = {S_ANDN2_SAVEEXEC_B64, S_ANDN2_SAVEEXEC_B32}};
  return opcodes[operation][fn->wave32];
}

struct saved_mask {
  unsigned place, event;
};

struct masks {
  unsigned exec, count;
  struct saved_mask saved[MAX_SAVED];
};

struct tracer {
  struct code *code;
  unsigned width; /* of a mask, in dwords */
  unsigned pair_count;
  struct mask_events events;
  struct masks now;
  struct places watched; /* at least the places in `now` */
  struct masks *at_start, *at_end;
};

/* ---- Sets of lanes ---- */

/* Some of the lanes of `outer`. */
static unsigned some_of(struct tracer *tracer, unsigned outer) {
  tracer->code->outer_lanes[++tracer->pair_count] = outer;
  return 2 * tracer->pair_count;
}

bool lanes_within(const struct code *code, unsigned inner, unsigned outer) {
  for (unsigned depth = 0; inner > outer && depth < MAX_NESTING; depth++)
    inner = outer_lanes(code, inner);
  return inner == outer && outer != UNKNOWN_LANES;
}

/* The smallest known set around both. An outer set has a lower number than its halves. */
static unsigned around(const struct code *code, unsigned a, unsigned b) {
  for (unsigned depth = 0; a != b && depth < MAX_NESTING; depth++) {
    if (a > b)
      a = outer_lanes(code, a);
    else
      b = outer_lanes(code, b);
  }
  return a == b ? a : UNKNOWN_LANES;
}

static bool is_half_of(const struct code *code, unsigned half, unsigned outer) {
  return outer != UNKNOWN_LANES && outer_lanes(code, half) == outer;
}

static unsigned join(struct tracer *tracer, unsigned a, unsigned b) {
  unsigned outer = around(tracer->code, a, b);
  if (outer == UNKNOWN_LANES || outer == a || outer == b || a == (b ^ 1))
    return outer;
  return some_of(tracer, outer);
}

static unsigned evaluate(struct tracer *tracer, enum mask_operation operation, unsigned a,
                         unsigned b) {
  const struct code *code = tracer->code;
  switch (operation) {
  case MASK_MOVE:
    return a;
  case MASK_AND:
  case MASK_AND_SAVEEXEC:
    return a || b ? some_of(tracer, a > b ? a : b) : UNKNOWN_LANES;
  case MASK_OR:
  case MASK_OR_SAVEEXEC:
    return join(tracer, a, b);
  case MASK_XOR:
    if (is_half_of(code, a, b))
      return a ^ 1;
    return is_half_of(code, b, a) ? b ^ 1 : UNKNOWN_LANES;
  default:
    if (a == UNKNOWN_LANES || a == (b ^ 1))
      return a;
    return is_half_of(code, b, a) ? b ^ 1 : some_of(tracer, a);
  }
}

/* ---- The saved masks ---- */

static struct run run_at(const struct tracer *tracer, struct saved_mask mask) {
  return (struct run){mask.place, tracer->width};
}

static unsigned event_in(const struct masks *masks, unsigned place) {
  for (unsigned i = 0; i < masks->count; i++)
    if (masks->saved[i].place == place)
      return masks->saved[i].event;
  return NO_INDEX;
}

static unsigned lanes_in(const struct tracer *tracer, unsigned place) {
  if (place == EXEC_PLACE)
    return tracer->now.exec;
  unsigned event = event_in(&tracer->now, place);
  return event == NO_INDEX ? UNKNOWN_LANES : tracer->events.list[event].result;
}

/* Stops tracking the masks that `writes` reaches. What remains of one may still be read. */
static void forget(struct tracer *tracer, const struct places *writes, bool in_whole) {
  struct masks *now = &tracer->now;
  for (unsigned i = now->count; i-- > 0;) {
    struct saved_mask mask = now->saved[i];
    bool low = has_place(writes, mask.place);
    bool high = has_place(writes, mask.place + tracer->width - 1);
    if (!low && !high)
      continue;
    tracer->events.list[mask.event].must_be_exact |= in_whole && low != high;
    now->saved[i] = now->saved[--now->count];
  }
}

static void remember(struct tracer *tracer, const struct step *step, unsigned event) {
  struct masks *now = &tracer->now;
  unsigned i = now->count;
  if (i == MAX_SAVED)
    for (i = 0; i < MAX_SAVED && has_any_of(&step->live_after, run_at(tracer, now->saved[i]));)
      i++;
  if (i == MAX_SAVED) {
    tracer->events.list[event].must_be_exact = true;
    return;
  }
  now->count += i == now->count;
  now->saved[i] = (struct saved_mask){tracer->events.list[event].to, event};
  add_run(&tracer->watched, run_at(tracer, now->saved[i]));
}

/* ---- One step ---- */

static unsigned mask_place(const struct tracer *tracer, const struct step *step, unsigned index) {
  MIRGlance op = MIRGlanceAtOperand(step->ref, index);
  if (!op.is_def && !op.is_use)
    return NO_PLACE;
  return op.value == tracer->code->fn->exec ? EXEC_PLACE
                                            : place_of(reg_operand(op.value), tracer->width);
}

static bool saves_exec(enum mask_operation operation) {
  return operation >= MASK_AND_SAVEEXEC && operation < MASK_OTHER;
}

static struct mask_event read_event(const struct tracer *tracer, const struct step *step) {
  struct mask_event event = {.step = step - tracer->code->steps, .from = {NO_PLACE, NO_PLACE}};
  event.operation = has_trait(step->opcode, IS_SALU) ? MASK_MOVE : MASK_OTHER;
  while (event.operation < MASK_OTHER &&
         mask_opcode(tracer->code->fn, event.operation) != step->opcode)
    event.operation++;
  if (event.operation == MASK_OTHER)
    return event;
  event.to = mask_place(tracer, step, 0);
  event.from[0] = mask_place(tracer, step, 1);
  if (event.operation != MASK_MOVE)
    event.from[1] = saves_exec(event.operation) ? EXEC_PLACE : mask_place(tracer, step, 2);
  for (unsigned n = 0; n < 2; n++) {
    event.inputs[n] = lanes_in(tracer, event.from[n]);
    event.origins[n] = event_in(&tracer->now, event.from[n]);
  }
  return event;
}

/* Whether the event acts the same if the lanes of EXEC are added to the mask in `place`. */
static bool ignores_active_lanes(const struct mask_event *event, unsigned place) {
  bool is_first = event->from[0] == place && event->from[1] == EXEC_PLACE;
  switch (event->operation) {
  case MASK_OR:
    return is_first || (event->from[0] == EXEC_PLACE && event->from[1] == place);
  case MASK_AND_NOT:
  case MASK_OR_SAVEEXEC:
  case MASK_AND_NOT_SAVEEXEC:
    return is_first;
  default:
    return false;
  }
}

static void note_reads(struct tracer *tracer, const struct step *step,
                       const struct mask_event *event) {
  for (unsigned i = 0; i < tracer->now.count; i++) {
    struct saved_mask mask = tracer->now.saved[i];
    struct mask_event *origin = &tracer->events.list[mask.event];
    if (has_any_of(&step->reads, run_at(tracer, mask)))
      origin->must_be_exact |=
          tracer->now.exec != (origin->result ^ 1) || !ignores_active_lanes(event, mask.place);
  }
}

/* v_cmpx clears the bits of inactive lanes, and a callee wakes none. */
static bool narrows_exec(unsigned opcode) {
  if (has_trait(opcode, IS_CALL))
    return true;
  for (const uint16_t *reg = layout_of(opcode)->implicit_defs; *reg; reg++)
    if (*reg == EXEC)
      return has_trait(opcode, IS_VALU);
  return false;
}

static void trace_step(struct tracer *tracer, const struct step *step) {
  struct masks *now = &tracer->now;
  struct mask_event event = read_event(tracer, step);
  note_reads(tracer, step, &event);
  unsigned value = UNKNOWN_LANES;
  if (event.operation != MASK_OTHER) {
    value = evaluate(tracer, event.operation, event.inputs[0], event.inputs[1]);
    event.result = saves_exec(event.operation) ? now->exec : value;
    event.changes_nothing = event.result == lanes_in(tracer, event.to);
    if (saves_exec(event.operation) == (event.to == EXEC_PLACE))
      value = UNKNOWN_LANES; /* not what EXEC gets */
  }
  forget(tracer, &step->writes, true);
  if (has_place(&step->writes, EXEC_PLACE))
    now->exec =
        value ? value : some_of(tracer, narrows_exec(step->opcode) ? now->exec : UNKNOWN_LANES);
  if (event.result == UNKNOWN_LANES || event.to == NO_PLACE)
    return;
  tracer->events.list[tracer->events.count++] = event;
  if (event.to != EXEC_PLACE)
    remember(tracer, step, tracer->events.count - 1);
}

/* ---- Blocks ---- */

static void merge(struct tracer *tracer, const struct masks *other) {
  struct masks *now = &tracer->now;
  if (now->exec != other->exec)
    now->exec = some_of(tracer, around(tracer->code, now->exec, other->exec));
  for (unsigned i = now->count; i-- > 0;)
    if (event_in(other, now->saved[i].place) != now->saved[i].event)
      now->saved[i] = now->saved[--now->count];
}

static void enter_block(struct tracer *tracer, unsigned index) {
  const struct block *block = &tracer->code->blocks[index];
  struct masks *now = &tracer->now;
  *now = (struct masks){.exec = UNKNOWN_LANES};
  for (unsigned i = 0; i < block->predecessor_count; i++) {
    unsigned from = block->predecessors[i];
    if (from < index && now->exec == UNKNOWN_LANES)
      *now = tracer->at_end[from];
    else if (from < index)
      merge(tracer, &tracer->at_end[from]);
  }
  if (block->is_loop_header) {
    const struct places *writes = loop_writes(tracer->code, block);
    forget(tracer, writes, false);
    now->exec = has_place(writes, EXEC_PLACE) ? UNKNOWN_LANES : now->exec;
  }
  if (now->exec == UNKNOWN_LANES)
    now->exec = some_of(tracer, UNKNOWN_LANES);
  tracer->at_start[index] = *now;
  tracer->watched = (struct places){{0}};
  for (unsigned i = 0; i < now->count; i++)
    add_run(&tracer->watched, run_at(tracer, now->saved[i]));
}

/* Masks are in the scalar places, which fill the first two words of a set. */
static bool is_of_interest(const struct tracer *tracer, const struct step *step) {
  const uint64_t *reads = step->reads.words, *writes = step->writes.words;
  const uint64_t *watched = tracer->watched.words;
  return ((reads[0] | writes[0]) & watched[0]) || ((reads[1] | writes[1]) & watched[1]) ||
         has_place(&step->writes, EXEC_PLACE) ||
         (has_place(&step->reads, EXEC_PLACE) && has_trait(step->opcode, IS_SALU));
}

/* A mask that is live where the trace loses it has readers that were not seen. */
static void note_lost_masks(struct tracer *tracer, unsigned from, unsigned to) {
  const struct masks *masks = &tracer->at_end[from];
  for (unsigned i = 0; i < masks->count; i++) {
    struct saved_mask mask = masks->saved[i];
    if (has_any_of(&tracer->code->blocks[to].live_in, run_at(tracer, mask)) &&
        event_in(&tracer->at_start[to], mask.place) != mask.event)
      tracer->events.list[mask.event].must_be_exact = true;
  }
}

struct mask_events trace_lanes(struct code *code) {
  update_liveness(code);
  struct tracer tracer = {.code = code, .width = code->fn->wave32 ? 1 : 2};
  unsigned pairs = 1 + 2 * code->step_count;
  for (unsigned b = 0; b < code->block_count; b++)
    pairs += 1 + code->blocks[b].predecessor_count;
  free(code->outer_lanes);
  code->outer_lanes = allocate_raw(pairs, sizeof *code->outer_lanes);
  code->outer_lanes[0] = UNKNOWN_LANES;
  tracer.events.list = allocate_raw(code->step_count, sizeof *tracer.events.list);
  tracer.at_start = allocate_raw(code->block_count, 2 * sizeof *tracer.at_start);
  tracer.at_end = tracer.at_start + code->block_count;

  for (unsigned b = 0; b < code->block_count; b++) {
    enter_block(&tracer, b);
    for (unsigned i = code->blocks[b].first; i < code->blocks[b].end; i++) {
      code->steps[i].lanes = tracer.now.exec;
      if (is_of_interest(&tracer, &code->steps[i]))
        trace_step(&tracer, &code->steps[i]);
    }
    tracer.at_end[b] = tracer.now;
  }
  for (unsigned b = 0; b < code->block_count; b++)
    for (unsigned i = 0; i < code->blocks[b].successor_count; i++)
      note_lost_masks(&tracer, b, code->blocks[b].successors[i]);
  free(tracer.at_start);
  return tracer.events;
}
