/* Rewriting a vector compare to suit the readers of its mask. */
#include "passes/late/lanes.h"
#include "passes/late/stages.h"
#include "passes/late/substitute.h"

enum { INVERT_SELECT, COMPARE_INTO_MASK };

struct rule compare_rules[] = {
    {"invert-select", "A compare is inverted where that lets its selects take the short form",
     .group = EXTRA},
    {"compare-into-mask", "A compare's mask needs no AND with EXEC", .group = EXTRA},
    END_OF_RULES};

enum { MAX_SELECTS = 8, REACH = 64 };

static bool is_vector_compare(unsigned opcode) {
  unsigned short_form = opcode_info(opcode)->short_form;
  return has_trait(opcode, IS_VALU) && !has_trait(opcode, IS_DPP | IS_SDWA) &&
         has_trait(short_form == NO_OPCODE ? opcode : short_form, IS_VOPC);
}

/* Finds the readers of the compare's mask, and returns their number: 0 unless all are selects that
 * run under the compare's EXEC. In other lanes the mask is 0 whichever way the compare goes. */
static unsigned find_selects(struct code *code, struct step *compare, struct step **selects) {
  const struct step *end = end_of_block(code, compare);
  struct run vcc = mask_run(code, VCC_PLACE);
  unsigned count = 0;
  for (struct step *step = compare + 1; step < end && step - compare < REACH; step++) {
    if (has_any_of(&step->reads, vcc)) {
      if (count == MAX_SELECTS ||
          (step->opcode != V_CNDMASK_B32_e32 && step->opcode != V_CNDMASK_B32_e64))
        return 0;
      selects[count++] = step;
      if (!has_any_of(&step->live_after, vcc))
        return count;
    }
    /* Behind the last select, the mask would be dead; so what writes it now replaces it. */
    if (has_any_of(&step->writes, vcc) || has_place(&step->writes, EXEC_PLACE))
      return 0;
  }
  return 0;
}

static bool reads_vcc_as_value(const struct instr *select) {
  return operands_overlap(select->src[0], reg_operand(VCC)) ||
         operands_overlap(select->src[1], reg_operand(VCC));
}

/* Swaps the sources, and takes the smallest form that encodes. */
static bool swap_select(const struct function *fn, struct instr *select) {
  MIROperand first = select->src[0];
  unsigned first_mods = select->mods[0];
  select->src[0] = select->src[1];
  select->mods[0] = select->mods[1];
  select->src[1] = first;
  select->mods[1] = first_mods;
  select->opcode = V_CNDMASK_B32_e32;
  if (encodes(fn, select))
    return true;
  select->opcode = V_CNDMASK_B32_e64;
  return encodes(fn, select);
}

/* Twice the size in bytes. Under optsize, a literal is a little better in src1, since selects can
 * share a VGPR for it there. */
static int cost_of(const struct function *fn, const struct instr *select) {
  bool blocks_sharing = is_literal(fn, select->src[0], TYPE_I32) &&
                        is_inline(fn, select->src[1], TYPE_I32) && optimizes_for_size(fn);
  return 2 * (int)instr_size(fn, select) + blocks_sharing;
}

/* A long select gains only if a VGPR, or under optsize a literal, moves to src1. */
static bool may_gain(const struct function *fn, const struct step *select) {
  if (select->opcode != V_CNDMASK_B32_e64)
    return false;
  MIRGlance first = MIRGlanceAtOperand(select->ref, index_of_role(select->opcode, ROLE_SRC0));
  return first.is_use ? is_vgpr_place(run_of(first.value).first)
                      : select->literal_operands && optimizes_for_size(fn);
}

/* v_cmp_lt_f32 vcc, v0, v1            ->  v_cmp_nlt_f32 vcc, v0, v1
 * v_cndmask_b32_e64 v2, v3, 0, vcc        v_cndmask_b32_e32 v2, 0, v3, vcc
 * The inverse of "less" is "not less", which a NaN satisfies, and not "greater or equal". */
static void invert_select(struct code *code, struct step *step) {
  struct function *fn = code->fn;
  struct step *selects[MAX_SELECTS];
  unsigned count = find_selects(code, step, selects), long_forms = 0;
  for (unsigned i = 0; i < count; i++)
    long_forms += may_gain(fn, selects[i]);
  unsigned inverse = long_forms ? related_opcode(step->opcode, TO_INVERSE_COMPARE) : NO_OPCODE;
  if (inverse == NO_OPCODE)
    return;
  struct instr compare, swapped[MAX_SELECTS];
  read_instr(fn, step->ref, &compare);
  compare.opcode = inverse;
  if (!same_register(compare.sdst, reg_operand(fn->vcc)) || !encodes(fn, &compare))
    return;

  int gain = 0;
  for (unsigned i = 0; i < count; i++) {
    read_instr(fn, selects[i]->ref, &swapped[i]);
    gain += cost_of(fn, &swapped[i]);
    if (reads_vcc_as_value(&swapped[i]) || !swap_select(fn, &swapped[i]))
      return;
    gain -= cost_of(fn, &swapped[i]);
  }
  if (gain <= 0 || !rule_fires(fn, &compare_rules[INVERT_SELECT], step->ref))
    return;
  drop_debug_values(step, selects[count - 1], VCC_PLACE);
  commit_step(code, step, &compare);
  for (unsigned i = 0; i < count; i++)
    commit_step(code, selects[i], &swapped[i]);
}

/* The compare, or v_cmp_class, that wrote `mask` for `user` alone, and can write `result`. */
static struct step *find_compare(struct code *code, struct step *user, struct run mask,
                                 struct run result) {
  const struct step *first = start_of_block(code, user);
  if (mask.first != result.first && has_any_of(&user->live_after, mask))
    return NULL;
  for (struct step *step = user; step > first && user - step < REACH;) {
    step--;
    if (has_place(&step->writes, EXEC_PLACE))
      return NULL;
    /* From gfx10 on, wave64 runs in two halves, and the first would overwrite such a source. */
    if (has_any_of(&step->writes, mask))
      return is_vector_compare(step->opcode) && !has_any_of(&step->reads, result) ? step : NULL;
    if (mask.first != result.first && (touches(step, mask) || touches(step, result)))
      return NULL;
  }
  return NULL;
}

/* v_cmp_lt_f32_e64 s[4:5], s6, v0  ->  v_cmp_lt_f32_e32 vcc, s6, v0
 * s_and_b64 vcc, exec, s[4:5]
 * A compare clears the bits of inactive lanes. */
static void compare_into_mask(struct code *code, struct step *step) {
  struct function *fn = code->fn;
  struct instr masking, compare;
  read_instr(fn, step->ref, &masking);
  MIROperand exec = reg_operand(fn->exec), mask = masking.src[same_register(masking.src[0], exec)];
  if (!is_reg(mask) || !leaves_scc_unread(step) || has_place(&step->writes, EXEC_PLACE) ||
      (!same_register(masking.src[0], exec) && !same_register(masking.src[1], exec)))
    return;
  struct run result = run_of(masking.dst.reg);
  struct step *origin = result.count ? find_compare(code, step, run_of(mask.reg), result) : NULL;
  if (!origin)
    return;
  read_instr(fn, origin->ref, &compare);
  if (!same_register(compare.sdst, mask) || has_extra_operands(origin->ref))
    return;
  compare.sdst = masking.dst;
  compare.sdst.dead = false;
  if (!encode_as(fn, &compare, opcode_info(compare.opcode)->short_form) && !encodes(fn, &compare))
    return;
  if (!rule_fires(fn, &compare_rules[COMPARE_INTO_MASK], step->ref))
    return;
  if (!same_register(mask, masking.dst))
    drop_debug_values(origin, step, run_of(mask.reg).first);
  commit_step(code, origin, &compare);
  erase_step(code, step);
  add_run(&code->prolonged, result);
}

void simplify_compares(struct code *code) {
  update_liveness(code);
  unsigned masking = mask_opcode(code->fn, MASK_AND);
  for (struct step *step = code->steps; step < code->steps + code->step_count; step++) {
    if (step->opcode == masking && has_place(&step->reads, EXEC_PLACE))
      compare_into_mask(code, step);
    else if (has_place(&step->writes, VCC_PLACE) && is_vector_compare(step->opcode) &&
             !has_place(&step->writes, EXEC_PLACE))
      invert_select(code, step);
  }
}
