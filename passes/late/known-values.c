/* Using a value that a register still holds from an earlier move, in this block or on every path
 * to it. */
#include "passes/late/lanes.h"
#include "passes/late/stages.h"
#include "passes/late/substitute.h"

#include <stdlib.h>
#include <string.h>

enum { DROP_REPEATED_MOVE, REUSE_TEMPORARY, CONSTANT_FROM_REGISTER };

struct rule known_value_rules[] = {
    {"drop-repeated-move", "A move goes if its destination holds the value already",
     .group = EXTRA},
    {"reuse-temporary", "A move goes if its readers can take the value from another register",
     .group = EXTRA},
    {"constant-from-register", "A literal that a register holds is read from there",
     .group = EXTRA},
    END_OF_RULES};

enum {
  MAX_FACTS = 24,
  /* From gfx10 on, a VGPR that is read sooner than this after its write stalls the reader. */
  VALU_LATENCY = 5
};

struct fact {
  unsigned place;
  struct source value;
  unsigned step; /* the move; a VGPR has the value in the lanes that were active there */
};

struct facts {
  unsigned count;
  struct fact list[MAX_FACTS]; /* the oldest first */
};

struct walk {
  struct code *code;
  struct facts now;
  struct places watched; /* at least the places that `now` names */
};

/* ---- Facts ---- */

static void watch(struct walk *walk, const struct fact *fact) {
  add_place(&walk->watched, fact->place);
  if (fact->value.place != NO_PLACE)
    add_place(&walk->watched, fact->value.place);
}

static void forget(struct walk *walk, const struct places *writes) {
  if (!places_meet(writes, &walk->watched))
    return;
  unsigned kept = 0;
  for (unsigned i = 0; i < walk->now.count; i++) {
    struct fact fact = walk->now.list[i];
    if (!has_place(writes, fact.place) &&
        (fact.value.place == NO_PLACE || !has_place(writes, fact.value.place)))
      walk->now.list[kept++] = fact;
  }
  walk->now.count = kept;
  remove_places(&walk->watched, writes);
}

static void learn(struct walk *walk, struct fact fact) {
  struct facts *now = &walk->now;
  if (now->count == MAX_FACTS)
    memmove(now->list, now->list + 1, --now->count * sizeof *now->list);
  now->list[now->count++] = fact;
  watch(walk, &fact);
}

/* Whether the fact holds in all the lanes that are active at `step`. */
static bool covers(const struct code *code, const struct fact *fact, const struct step *step) {
  return !is_vgpr_place(fact->place) ||
         lanes_within(code, step->lanes, code->steps[fact->step].lanes);
}

static bool holds(const struct walk *walk, const struct step *step, unsigned place,
                  struct source value) {
  if (!has_place(&walk->watched, place))
    return value.place == place;
  for (unsigned i = 0; i < walk->now.count; i++) {
    const struct fact *fact = &walk->now.list[i];
    bool matches = (fact->place == place && same_source(fact->value, value)) ||
                   (fact->place == value.place && fact->value.place == place);
    if (matches && covers(walk->code, fact, step))
      return true;
  }
  return value.place == place;
}

/* Leaves the facts that `other` bears out. */
static void merge(struct walk *walk, const struct facts *other) {
  unsigned kept = 0;
  for (unsigned i = 0; i < walk->now.count; i++) {
    const struct fact *fact = &walk->now.list[i];
    for (unsigned j = 0; j < other->count; j++) {
      const struct fact *twin = &other->list[j];
      if (twin->place != fact->place)
        continue;
      if (same_source(twin->value, fact->value) &&
          covers(walk->code, twin, &walk->code->steps[fact->step]))
        walk->now.list[kept++] = *fact;
      break;
    }
  }
  walk->now.count = kept;
}

/* ---- Rules ---- */

/* v_mov_b32 v1, s4                 ->  v_mov_b32 v1, s4
 * v_addc_u32 v3, vcc, v1, v3, vcc      v_addc_u32 v3, vcc, v1, v3, vcc
 * v_mov_b32 v1, s4 */
static bool drop_repeated_move(struct walk *walk, struct step *move) {
  struct code *code = walk->code;
  for (unsigned i = 0; i < move->move_width; i++)
    if (!holds(walk, move, move->move_to + i, move->moved[i]))
      return false;
  if (decides_branch(code, move) ||
      !rule_fires(code->fn, &known_value_rules[DROP_REPEATED_MOVE], move->ref))
    return false;
  add_places(&code->prolonged, &move->writes);
  erase_step(code, move);
  return true;
}

/* s_mov_b32 s4, 0x800000   ->  s_mov_b32 s4, 0x800000
 * ...                          ...
 * s_mov_b32 s5, 0x800000       v_mul_lo_u32 v0, v0, s4
 * v_mul_lo_u32 v0, v0, s5 */
static bool reuse_temporary(struct walk *walk, struct step *move) {
  struct code *code = walk->code;
  struct step *last = NULL;
  for (unsigned i = walk->now.count; i-- > 0;) {
    const struct fact *fact = &walk->now.list[i];
    if (!same_source(fact->value, move->moved[0]) || fact->place == move->move_to ||
        is_vgpr_place(fact->place) != is_vgpr_place(move->move_to) || !covers(code, fact, move))
      continue;
    last = last ? last : last_reader_of_temporary(move, code);
    if (!last || decides_branch(code, move))
      return false;
    if (can_redirect_readers(code, move, last, fact->place) &&
        rule_fires(code->fn, &known_value_rules[REUSE_TEMPORARY], move->ref)) {
      redirect_readers(code, move, last, fact->place);
      erase_step(code, move);
      return true;
    }
  }
  return false;
}

static bool would_stall(const struct code *code, const struct fact *fact, const struct step *step) {
  return is_vgpr_place(fact->place) && code->fn->generation >= GFX10 &&
         step - &code->steps[fact->step] < VALU_LATENCY;
}

/* Some vector instructions write a part of their result before they have read all of a source:
 * v_mad_u64_u32 on gfx11, and from gfx10 on whatever writes a mask in wave64. */
static bool overwrites_early(const struct step *step, unsigned place) {
  return has_trait(step->opcode, IS_VALU) && has_place(&step->writes, place);
}

/* v_mov_b32 v0, 0x1e240  ->  v_mov_b32 v0, 0x1e240
 * v_mov_b32 v1, 0x1e240      v_mov_b32 v1, v0 */
static void constant_from_register(struct walk *walk, struct step *step) {
  struct code *code = walk->code;
  for (unsigned i = 0; i < walk->now.count; i++) {
    const struct fact *fact = &walk->now.list[i];
    if (!same_source(fact->value, constant_source(step->literal)) || !covers(code, fact, step) ||
        would_stall(code, fact, step) || overwrites_early(step, fact->place))
      continue;
    if (can_replace_literal(code, step, fact->place) &&
        rule_fires(code->fn, &known_value_rules[CONSTANT_FROM_REGISTER], step->ref)) {
      replace_literal(code, step, fact->place);
      return;
    }
  }
}

/* ---- The walk ---- */

static void visit(struct walk *walk, struct step *step) {
  if (step->move_width && (drop_repeated_move(walk, step) || reuse_temporary(walk, step)))
    return;
  /* A move that comes to copy its constant is still known by that constant. */
  unsigned width = step->move_width;
  struct source moved[2];
  memcpy(moved, step->moved, sizeof moved);
  if (step->literal_operands)
    constant_from_register(walk, step);
  forget(walk, &step->writes);
  for (unsigned i = 0; i < width; i++)
    if (moved[i].place == NO_PLACE || !has_place(&step->writes, moved[i].place))
      learn(walk, (struct fact){step->move_to + i, moved[i], step - walk->code->steps});
}

static void enter_block(struct walk *walk, unsigned index, const struct facts *at_end) {
  const struct block *block = &walk->code->blocks[index];
  walk->now.count = 0;
  bool is_first = true;
  for (unsigned i = 0; i < block->predecessor_count; i++) {
    unsigned from = block->predecessors[i];
    if (from >= index)
      continue;
    if (is_first)
      walk->now = at_end[from];
    else
      merge(walk, &at_end[from]);
    is_first = false;
  }
  walk->watched = (struct places){{0}};
  for (unsigned i = 0; i < walk->now.count; i++)
    watch(walk, &walk->now.list[i]);
  if (block->is_loop_header)
    forget(walk, loop_writes(walk->code, block));
}

void reuse_known_values(struct code *code) {
  update_liveness(code);
  struct facts *at_end = allocate_raw(code->block_count, sizeof *at_end);
  struct walk walk = {.code = code};
  for (unsigned b = 0; b < code->block_count; b++) {
    enter_block(&walk, b, at_end);
    for (unsigned i = code->blocks[b].first; i < code->blocks[b].end; i++)
      visit(&walk, &code->steps[i]);
    at_end[b] = walk.now;
  }
  free(at_end);
}
