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
    return without_literal(code, step, place, &in);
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
  else if (wish->kind == WISH_LITERAL ? without_literal(code, step, place, &in)
                                      : select_from_vgpr(code, step, place, &in))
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
    MIROperand op = MIRGetOperand(step->ref, index_of_role(step->opcode, ROLE_SRC1));
    *value = constant_source((int32_t)op.imm);
    /* A select into a reserved VGPR may run with all lanes on, when no other VGPR is spare. */
    return is_imm(op) && !places_meet(&step->writes, &code->reserved);
  }
  *value = constant_source(step->literal);
  return !vgprs && step->has_literal;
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
      wish->bytes = step->has_literal ? 8 : 4;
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
  /* The trial needs an SGPR that the step does not read, or it would miss a bus read. */
  unsigned trial = 0;
  while (has_place(&step->reads, trial))
    trial++;
  return step->has_literal && can_grant(code, wish, trial);
}

static int compare(int64_t a, int64_t b) {
  return (a > b) - (a < b);
}

static int compare_wishes(const void *left, const void *right) {
  const struct wish *a = left, *b = right;
  if (a->total_bytes != b->total_bytes)
    return compare(b->total_bytes, a->total_bytes);
  if (a->value.place != b->value.place)
    return compare(a->value.place, b->value.place);
  if (a->value.constant != b->value.constant)
    return compare(a->value.constant, b->value.constant);
  return compare(a->step, b->step);
}

/* Weighs the wishes for each value that has several, and returns how many remain. */
static unsigned weigh_all(struct code *code, struct wish *wishes, unsigned count, bool vgprs) {
  unsigned kept = 0;
  for (unsigned first = 0, end; first < count; first = end) {
    for (end = first + 1; end < count && same_source(wishes[end].value, wishes[first].value);)
      end++;
    unsigned start = kept, total = 0;
    for (unsigned i = first; i < end && end - first > 1; i++) {
      if (weigh(code, &wishes[i], vgprs)) {
        total += wishes[i].bytes;
        wishes[kept++] = wishes[i];
      }
    }
    for (unsigned i = start; i < kept; i++)
      wishes[i].total_bytes = total;
  }
  return kept;
}

struct wish *list_wishes(struct code *code, bool vgprs, unsigned *count) {
  struct wish *wishes = allocate(code->step_count, sizeof *wishes);
  *count = 0;
  for (unsigned i = 0; i < code->step_count; i++) {
    wishes[*count].step = i;
    *count += wanted_value(code, &code->steps[i], vgprs, &wishes[*count].value);
  }
  qsort(wishes, *count, sizeof *wishes, compare_wishes);
  *count = weigh_all(code, wishes, *count, vgprs);
  qsort(wishes, *count, sizeof *wishes, compare_wishes);
  return wishes;
}
