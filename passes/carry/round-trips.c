/* The selector holds a uniform carry or condition as a lane mask, even where it comes from SCC and
 * its reader wants it there. These rules drop the way back, and with the last reader the mask. */
#include "passes/carry/carry.h"
#include "passes/carry/scc.h"

/* The mask that `in` restricts to the active lanes, or NO_OPERAND. */
static MIROperand tested_mask(const struct function *fn, const struct instr *in) {
  if (in->opcode != (fn->wave32 ? S_AND_B32 : S_AND_B64) || has_extra_operands(in->ref))
    return NO_OPERAND;
  for (unsigned n = 0; n < 2; n++)
    if (same_register(in->src[n], reg_operand(fn->exec)))
      return in->src[1 - n];
  return NO_OPERAND;
}

/* ---- Clearing the way ---- */

/* The instructions from the first link of a chain to a test of its carry, the last one first. */
struct window {
  MIRInstrRef refs[MAX_DISTANCE];
  bool hoisted[MAX_DISTANCE];
  unsigned count;
};

static bool is_movable(MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref);
  bool computes = has_trait(opcode, IS_SALU) && layout_of(opcode)->size > 0 &&
                  !has_trait(opcode, HAS_SIDE_EFFECTS | MAY_LOAD | MAY_STORE);
  if (!computes && !opcode_in(opcode, OPCODES(COPY, REG_SEQUENCE)))
    return false;
  for (unsigned i = 0; i < MIRGetNumOperands(ref); i++) {
    MIROperand op = MIRGetOperand(ref, i);
    if (is_physical(op) && !(op.reg == SCC && op.dead))
      return false;
  }
  return true;
}

static bool feeds_hoisted(const struct window *window, MIRInstrRef ref) {
  for (unsigned i = 0; i < MIRGetNumOperands(ref); i++) {
    MIROperand op = MIRGetOperand(ref, i);
    for (unsigned later = 0; later < window->count && op.def && is_virtual(op); later++)
      if (window->hoisted[later] && reads(window->refs[later], op))
        return true;
  }
  return false;
}

/* Finds what must move above the chain for SCC to survive from `spread` to `test`: the instructions
 * that clobber it, and what those read. Fails if one of them cannot move. */
static bool plan_hoists(MIRInstrRef spread, MIRInstrRef test, struct window *window) {
  MIROperand scc = reg_operand(SCC);
  bool in_chain = false;
  window->count = 0;
  for (MIRInstrRef ref = MIRGetPreviousInstr(test); ref && window->count < MAX_DISTANCE;
       ref = MIRGetPreviousInstr(ref)) {
    bool is_link = in_chain && writes(ref, scc);
    bool hoisted = (!is_link && !preserves_scc(ref)) || feeds_hoisted(window, ref);
    if (hoisted && (is_link || !is_movable(ref)))
      return false;
    window->refs[window->count] = ref;
    window->hoisted[window->count++] = hoisted;
    if (is_link && !reads(ref, scc))
      return true;
    in_chain |= ref == spread;
  }
  return false;
}

/* Makes SCC hold the truth of `mask` just before `test`, if that can be done. */
static bool bring_scc_to(struct edit *edit, MIRInstrRef test, MIROperand mask) {
  MIRInstrRef spread = mask_def(edit->fn, mask);
  struct window window;
  if (!spread || !spreads_scc(spread))
    return false;
  if (scc_holds(edit->fn, test, mask))
    return true;
  if (!edit->fn->is.ssa || !plan_hoists(spread, test, &window))
    return false;
  for (unsigned i = window.count; i-- > 0;)
    if (window.hoisted[i])
      move_before(edit, window.refs[i], window.refs[window.count - 1]);
  return true;
}

/* ---- Rules ---- */

/* s_addc_u32 s1, s1, s3          s_xor_b32 s4, s4, s5
 * s_cselect_b64 c, -1, 0         s_addc_u32 s1, s1, s3
 * s_xor_b32 s4, s4, s5       ->  s_cselect_b32 s1, s4, s1
 * s_and_b64 dead, c, exec
 * s_cselect_b32 s1, s4, s1 */
static bool keep_carry_in_scc(struct edit *edit, struct instr *in) {
  MIROperand mask = tested_mask(edit->fn, in);
  if (!is_virtual(in->dst) || !is_unused(edit->fn, in->dst.reg) ||
      !bring_scc_to(edit, in->ref, mask))
    return false;
  erase(edit, in->ref);
  keeps_value(edit, SCC);
  erase_if_unused(edit, def_of(edit->fn, mask));
  return true;
}

static bool holds(const struct function *fn, MIROperand op, int64_t value) {
  return same_operand(constant_in(fn, op), imm_operand(value));
}

static bool read_if_made_by(const struct function *fn, MIROperand op, unsigned opcode,
                            struct instr *def) {
  MIRInstrRef ref = mask_def(fn, op);
  if (!ref || MIRGetOpcode(ref) != opcode)
    return false;
  read_instr(fn, ref, def);
  return true;
}

/* The selector negates a mask m as v_cmp_ne_u32 (v_cndmask_b32 0, 1, m), 1. Returns m. */
static MIROperand negated_mask(const struct function *fn, MIROperand mask) {
  struct instr compare, select;
  bool negates =
      read_if_made_by(fn, mask, V_CMP_NE_U32_e64, &compare) && holds(fn, compare.src[1], 1) &&
      read_if_made_by(fn, compare.src[0], V_CNDMASK_B32_e64, &select) && !has_modifiers(&select) &&
      holds(fn, select.src[0], 0) && holds(fn, select.src[1], 1);
  return negates ? select.src[2] : NO_OPERAND;
}

/* Reads the instruction just before `ref`, and says whether its result is `reg`. */
static bool read_def_before(const struct function *fn, MIRInstrRef ref, MIROperand reg,
                            struct instr *def) {
  ref = MIRGetPreviousInstr(ref);
  if (!ref)
    return false;
  read_instr(fn, ref, def);
  return same_register(def->dst, reg);
}

/* Reads the instruction that makes the VCC for `branch`, either itself or through `copy`. */
static bool read_branch_test(const struct function *fn, MIRInstrRef branch, struct instr *test,
                             MIRInstrRef *copy) {
  if (!read_def_before(fn, branch, reg_operand(fn->vcc), test))
    return false;
  *copy = test->opcode == COPY ? test->ref : NULL;
  MIROperand copied = test->src[0];
  return !*copy || (is_virtual(copied) && only_user_is(fn, copied.reg, *copy) &&
                    read_def_before(fn, *copy, copied, test));
}

/* s_addc_u32 s1, s1, s3
 * s_cselect_b64 c, -1, 0     ->  s_addc_u32 s1, s1, s3
 * s_and_b64 vcc, exec, c         s_cbranch_scc1 target
 * s_cbranch_vccnz target */
static bool branch_on_scc(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  struct instr test;
  MIRInstrRef copy;
  if (!read_branch_test(fn, in->ref, &test, &copy))
    return false;
  MIROperand tested = tested_mask(fn, &test), negated = negated_mask(fn, tested);
  MIROperand mask = is_present(negated) ? negated : tested;
  if (!bring_scc_to(edit, test.ref, mask))
    return false;
  in->opcode = is_present(negated) ? S_CBRANCH_SCC0 : S_CBRANCH_SCC1;
  replace(edit, in);
  if (copy)
    erase(edit, copy);
  erase(edit, test.ref);
  erase_if_unused(edit, def_of(fn, mask));
  return true;
}

/* The pass runs at -O0 and under optnone for the sake of its lowerings, which these rules are not.
 */
static bool optimizes(const struct function *fn) {
  return fn->is.optimized;
}

struct rule round_trip_rules[] = {
    {"keep-carry-in-scc", "Select on a uniform carry or condition that is still in SCC", EXTRA,
     OPCODES(S_AND_B32, S_AND_B64), .wanted = optimizes, .propose = keep_carry_in_scc},
    {"branch-on-scc", "Branch on a uniform carry or condition that is still in SCC", EXTRA,
     OPCODES(S_CBRANCH_VCCNZ), .wanted = optimizes, .propose = branch_on_scc},
    END_OF_RULES,
};
