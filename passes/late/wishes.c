#include "passes/late/wishes.h"
#include "passes/late/substitute.h"

#include <stdlib.h>

/* v_cndmask_b32_e64 v0, 0, K, vcc  ->  v_cndmask_b32_e32 v0, 0, v4, vcc */
static bool select_from_vgpr(const struct code *code, const struct step *step, unsigned place,
                             struct instr *in) {
  read_instr(code->fn, step->ref, in);
  if (!is_imm(in->src[1]) || in->src[1].reg)
    return false;
  in->opcode = V_CNDMASK_B32_e32;
  in->src[1] = register_in(place);
  return encodes(code->fn, in);
}

bool can_grant(const struct code *code, const struct wish *wish, unsigned place) {
  const struct step *step = &code->steps[wish->step];
  struct instr in;
  switch (wish->kind) {
  case WISH_LITERAL:
    return can_replace_literal(code, step, place);
  case WISH_SELECT:
    return step->opcode == V_CNDMASK_B32_e64 && select_from_vgpr(code, step, place, &in);
  default:
    return can_redirect_readers(code, step, &code->steps[wish->last_step], place);
  }
}

void grant(struct code *code, const struct wish *wish, unsigned place) {
  struct step *step = &code->steps[wish->step];
  struct instr in;
  add_place(&code->prolonged, place);
  if (wish->kind == WISH_TEMPORARY)
    redirect_readers(code, step, &code->steps[wish->last_step], place);
  else if (wish->kind == WISH_LITERAL)
    replace_literal(code, step, place);
  else if (select_from_vgpr(code, step, place, &in))
    commit_step(code, step, &in);
}

/* ---- Listing ---- */

/* The value that the step may wish for, told at a glance. */
static bool wanted_value(const struct code *code, const struct step *step, bool vgprs,
                         struct source *value) {
  if (step->move_width == 1 && is_vgpr_place(step->move_to) == vgprs) {
    *value = step->moved[0];
    return value->place == NO_PLACE || (vgprs && !is_vgpr_place(value->place));
  }
  if (vgprs && step->opcode == V_CNDMASK_B32_e64 && has_place(&step->reads, VCC_PLACE)) {
    MIRGlance op = MIRGlanceAtOperand(step->ref, index_of_role(step->opcode, ROLE_SRC1));
    *value = constant_source((int32_t)op.value);
    /* A select into a reserved VGPR may run with all lanes on, when no other VGPR is spare. */
    return op.is_immediate && !places_meet(&step->writes, &code->reserved);
  }
  *value = constant_source(step->literal);
  return !vgprs && step->literal_operands;
}

/* Works out the kind of the wish and its saving. Returns false if it cannot be granted. */
static bool weigh(struct code *code, struct wish *wish, bool vgprs) {
  struct step *step = &code->steps[wish->step];
  wish->last_step = wish->step;
  if (step->move_width == 1 && is_vgpr_place(step->move_to) == vgprs) {
    struct step *last = last_reader_of_temporary(step, code);
    if (last && !decides_branch(code, step) &&
        can_redirect_readers(code, step, last, step->move_to)) {
      wish->kind = WISH_TEMPORARY;
      wish->last_step = last - code->steps;
      wish->bytes = step->literal_operands ? 8 : 4;
      return true;
    }
  }
  if (vgprs) {
    wish->kind = WISH_SELECT;
    wish->bytes = is_inline_value(code->fn, wish->value.constant, TYPE_I32) ? 4 : 8;
    return can_grant(code, wish, FIRST_VGPR_PLACE);
  }
  wish->kind = WISH_LITERAL;
  wish->bytes = 4;
  /* A move such as s_pack may make another value than its literal. */
  return wish->value.constant == step->literal && can_grant(code, wish, 0);
}

/* The wishes for one value, as a list through `next`. */
struct value_group {
  unsigned first, last, count, moves, bytes;
};

static int compare(int64_t a, int64_t b) {
  return (a > b) - (a < b);
}

static int compare_savings(const void *left, const void *right) {
  const struct value_group *a = left, *b = right;
  return a->bytes != b->bytes ? compare(b->bytes, a->bytes) : compare(a->first, b->first);
}

/* The entry for `value` in an open hash table whose size is a power of two. */
static struct value_group *group_for(struct value_group *table, unsigned size,
                                     const struct wish *wishes, struct source value) {
  unsigned hash = ((uint32_t)value.constant + value.place) * 0x9e3779b1U;
  for (unsigned i = hash >> (32 - __builtin_ctz(size));; i = (i + 1) & (size - 1))
    if (!table[i].count || same_source(wishes[table[i].first].value, value))
      return &table[i];
}

/* Groups the wishes by value, and moves the groups of two or more to the start of the table. */
static struct value_group *group_by_value(const struct code *code, struct wish *wishes,
                                          unsigned count, unsigned *group_count) {
  unsigned size = 2;
  while (size < 2 * count)
    size *= 2;
  struct value_group *table = allocate(size, sizeof *table);
  for (unsigned i = 0; i < count; i++) {
    struct value_group *group = group_for(table, size, wishes, wishes[i].value);
    if (group->count++)
      wishes[group->last].next = i;
    else
      group->first = i;
    group->last = i;
    group->moves += code->steps[wishes[i].step].move_width != 0;
  }
  *group_count = 0;
  for (unsigned i = 0; i < size; i++)
    if (table[i].count > 1)
      table[(*group_count)++] = table[i];
  return table;
}

static void weigh_group(struct code *code, struct wish *wishes, struct value_group *group,
                        bool vgprs) {
  /* Selects alone would need one more VALU instruction. */
  if (vgprs && !group->moves && !optimizes_for_size(code->fn))
    return;
  for (unsigned i = group->first; i != NO_INDEX; i = wishes[i].next) {
    if (!weigh(code, &wishes[i], vgprs))
      wishes[i].bytes = 0;
    group->bytes += wishes[i].bytes;
  }
}

struct wish *list_wishes(struct code *code, bool vgprs, unsigned *count) {
  struct wish *found = allocate_raw(code->step_count, sizeof *found);
  unsigned found_count = 0, group_count;
  for (unsigned i = 0; i < code->step_count; i++) {
    struct source value;
    if (wanted_value(code, &code->steps[i], vgprs, &value))
      found[found_count++] = (struct wish){.value = value, .step = i, .next = NO_INDEX};
  }
  struct value_group *groups = group_by_value(code, found, found_count, &group_count);
  for (unsigned g = 0; g < group_count; g++)
    weigh_group(code, found, &groups[g], vgprs);
  qsort(groups, group_count, sizeof *groups, compare_savings);

  struct wish *wishes = allocate_raw(found_count, sizeof *wishes);
  *count = 0;
  for (unsigned g = 0; g < group_count; g++)
    for (unsigned i = groups[g].first; i != NO_INDEX; i = found[i].next)
      if (found[i].bytes)
        wishes[(*count)++] = found[i];
  free(groups);
  free(found);
  return wishes;
}
