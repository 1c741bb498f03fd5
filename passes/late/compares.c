/* Rewriting a vector compare to suit the readers of its mask.
 *
 *   v_cmp_lt_f32 vcc, v0, v1            ->  v_cmp_nlt_f32 vcc, v0, v1
 *   v_cndmask_b32_e64 v2, v3, 0, vcc        v_cndmask_b32_e32 v2, 0, v3, vcc
 *
 *   v_cmp_lt_f32_e64 s[4:5], s6, v0     ->  v_cmp_lt_f32_e32 vcc, s6, v0
 *   s_and_b64 vcc, exec, s[4:5]
 *
 * A compare clears the bits of inactive lanes, so both need the same EXEC throughout. */
#include "core/analysis/lane-sets.h"
#include "core/analysis/lanes.h"
#include "passes/late/late.h"

/* Reads the compare, or v_cmp_class, that makes `mask` for `user` in the same lanes. */
static bool read_compare(struct function *fn, MIRInstrRef user, MIROperand mask,
                         struct instr *compare) {
  MIRInstrRef ref = reaching_def(fn, user, mask);
  unsigned opcode = ref ? MIRGetOpcode(ref) : KILL, short_form = opcode_info(opcode)->short_form;
  if (!has_trait(short_form == NO_OPCODE ? opcode : short_form, IS_VOPC) ||
      has_trait(opcode, IS_DPP | IS_SDWA))
    return false;
  read_instr(fn, ref, compare);
  return same_register(compare->sdst, mask) && same_lanes(fn, ref, user);
}

/* ---- invert-select ---- */

/* A long select gains only if a VGPR, or under optsize a literal, moves to src1. */
static bool may_gain(struct function *fn, MIRInstrRef select) {
  MIROperand first = MIRGetOperand(select, index_of_role(V_CNDMASK_B32_e64, ROLE_SRC0));
  return MIRGetOperand(select, index_of_role(V_CNDMASK_B32_e64, ROLE_SRC2)).reg == fn->vcc &&
         (is_vgpr(fn, first) || (is_literal(fn, first, TYPE_I32) && optimizes_for_size(fn)));
}

/* Under optsize a literal is a little better in src1, where selects can share a VGPR for it. */
static int blocks_sharing(const struct function *fn, const struct instr *select) {
  return is_literal(fn, select->src[0], TYPE_I32) && is_inline(fn, select->src[1], TYPE_I32) &&
         optimizes_for_size(fn);
}

static bool swap_sources(struct edit *edit, MIRInstrRef ref) {
  struct instr select, old;
  read_instr(edit->fn, ref, &old);
  copy_instr(&select, &old);
  for (unsigned n = 0; n < 2; n++) {
    if (shared_units(units_of(old.src[n]), units_of_register(VCC)))
      return false;
    select.src[1 - n] = old.src[n];
    select.mods[1 - n] = old.mods[n];
  }
  select.opcode = V_CNDMASK_B32_e32;
  if (!encodes(edit->fn, &select))
    select.opcode = V_CNDMASK_B32_e64;
  int bytes = blocks_sharing(edit->fn, &select) - blocks_sharing(edit->fn, &old);
  add_cost(edit, ref, (struct cost){.bytes = bytes});
  return replace(edit, &select);
}

/* The inverse of "less" is "not less", which a NaN satisfies, and not "greater or equal". */
static bool invert_select(struct edit *edit, struct instr *select) {
  enum { MAX_SELECTS = 8 };
  struct function *fn = edit->fn;
  struct instr compare;
  if (!read_compare(fn, select->ref, select->src[2], &compare))
    return false;
  MIRInstrRef readers[MAX_SELECTS];
  unsigned count = find_readers(fn, compare.ref, compare.sdst, readers, MAX_SELECTS);
  compare.opcode = related_opcode(compare.opcode, TO_INVERSE_COMPARE);
  if (count == UNKNOWN_READERS || compare.opcode == NO_OPCODE ||
      reaching_def(fn, readers[count - 1], compare.sdst) != compare.ref ||
      !same_lanes(fn, compare.ref, readers[count - 1]))
    return false;
  for (unsigned i = 0; i < count; i++)
    if (!opcode_in(MIRGetOpcode(readers[i]), OPCODES(V_CNDMASK_B32_e32, V_CNDMASK_B32_e64)) ||
        !swap_sources(edit, readers[i]))
      return false;
  changes_value(edit, compare.ref, compare.sdst);
  return replace(edit, &compare);
}

/* ---- compare-into-mask ---- */

static bool masks_with_exec(struct function *fn, MIRInstrRef ref) {
  return MIRGetOpcode(ref) == mask_opcode(fn, MASK_AND) &&
         (MIRGetOperand(ref, 1).reg == fn->exec || MIRGetOperand(ref, 2).reg == fn->exec);
}

static bool compare_into_mask(struct edit *edit, struct instr *and) {
  struct function *fn = edit->fn;
  MIROperand mask = and->src[same_register(and->src[0], reg_operand(fn->exec))];
  struct instr compare;
  if (is_always_live(fn, units_of(and->dst).first) || !read_compare(fn, and->ref, mask, &compare))
    return false;
  erase(edit, and->ref);
  if (same_register(mask, and->dst)) {
    keeps_value(edit, mask.reg);
    return true;
  }
  compare.sdst = and->dst;
  encode_as(fn, &compare, opcode_info(compare.opcode)->short_form);
  return replace(edit, &compare);
}

struct rule compare_rules[] = {
    {"invert-select", "A compare is inverted where that lets its selects take the short form",
     EXTRA, OPCODES(V_CNDMASK_B32_e64), .prefilter = may_gain, .propose = invert_select},
    {"compare-into-mask", "A compare's mask needs no AND with EXEC", EXTRA,
     OPCODES(S_AND_B32, S_AND_B64), .prefilter = masks_with_exec, .propose = compare_into_mask},
    END_OF_RULES};
