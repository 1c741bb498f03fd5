/* Testing a counter by the carry of its own step.
 *
 *   s_add_i32 s4, s4, 1    ->  s_add_u32 s4, s4, 1
 *   s_cmp_eq_u32 s4, 0
 *
 *   s_mov_b32 s4, 8            s_mov_b32 s4, 7
 * loop:                      loop:
 *   s_add_i32 s4, s4, -1   ->  s_add_u32 s4, s4, -1
 *   s_cmp_lg_u32 s4, 0
 *
 * Counting down, the carry changes one step later than the compare would, so the counter must start
 * one lower, and nothing else may read it. */
#include "passes/late/late.h"
#include "passes/late/loop-entry.h"

static bool compares_with_zero(struct function *fn, MIRInstrRef ref) {
  (void)fn;
  return same_operand(MIRGetOperand(ref, 1), imm_operand(0));
}

static bool start_one_lower(struct edit *edit, const struct instr *step, MIRInstrRef compare) {
  struct function *fn = edit->fn;
  const struct loop *loop = loop_of(fn, compare);
  MIROperand counter = as_source(step->dst);
  unsigned exits;
  if (!loop || !same_register(step->src[0], counter) ||
      !is_private(fn, loop, counter, step->ref, compare) ||
      is_live_at_exit(fn, loop, counter, &exits))
    return false;
  keeps_value(edit, counter.reg);
  changes_value(edit, step->ref, counter);
  struct start_value start = start_value_of(fn, loop, counter);
  if (start.move && !start.is_shared) {
    MIROperand lower = imm32(start.value - 1);
    bool is_short = is_literal(fn, lower, TYPE_I32) && fits_signed(lower.imm, 16);
    changes_value(edit, start.move, counter);
    return replace(edit, &(struct instr){start.move, is_short ? S_MOVK_I32 : S_MOV_B32,
                                         .dst = counter, .src = {lower}});
  }
  struct instr lower = {
      .opcode = S_ADD_I32, .dst = counter, .src = {counter, imm_operand(-1)}, .scc_dead = true};
  return end_of_entry(loop) && insert_after(edit, end_of_entry(loop), &lower);
}

static bool count_by_carry(struct edit *edit, struct instr *compare) {
  struct instr step = {.opcode = NO_OPCODE};
  read_source(edit, compare, compare->src[0], &step);
  if (step.opcode != S_ADD_I32 || !same_register(step.dst, compare->src[0]) ||
      !(same_operand(step.src[1], imm_operand(1)) || same_operand(step.src[1], imm_operand(-1))))
    return false;
  bool counts_up = step.src[1].imm == 1, wants_zero = compare->opcode == S_CMP_EQ_U32;
  if (!counts_up && !start_one_lower(edit, &step, compare->ref))
    return false;
  erase(edit, step.ref);
  /* To subtract the negated step borrows exactly where to add the step does not carry. */
  bool adds = counts_up == wants_zero;
  compare->dst = step.dst;
  become(compare, adds ? S_ADD_U32 : S_SUB_U32, as_source(step.src[0]),
         imm_operand(adds ? step.src[1].imm : -step.src[1].imm));
  return replace(edit, compare);
}

struct rule loop_counter_rules[] = {
    {"count-by-carry", "The carry of a counter's step takes the place of its compare with zero",
     EXTRA, OPCODES(S_CMP_EQ_U32, S_CMP_LG_U32), .prefilter = compares_with_zero,
     .propose = count_by_carry},
    END_OF_RULES};
