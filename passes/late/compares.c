/* Rewriting a vector compare to suit the readers of its mask.
 *
 *   v_cmp_lt_f32 vcc, v0, v1            ->  v_cmp_nlt_f32 vcc, v0, v1
 *   v_cndmask_b32_e64 v2, v3, 0, vcc        v_cndmask_b32_e32 v2, 0, v3, vcc
 *
 *   v_cmp_lt_f32_e64 s[4:5], s6, v0     ->  v_cmp_lt_f32_e32 vcc, s6, v0
 *   s_and_b64 vcc, exec, s[4:5]
 *
 *   v_cmp_lt_f32 vcc, v0, v1            ->  v_cmpx_nlt_f32 v0, v1
 *   s_andn2_b64 exec, exec, vcc
 *
 * A compare clears the bits of inactive lanes, so all need the same EXEC throughout. */
#include "core/analysis/lanes.h"
#include "passes/late/late.h"

/* A DPP compare has no `sdst`, and so is never taken. */
bool read_compare(struct function *fn, MIRInstrRef user, MIROperand mask, struct instr *compare) {
  MIRInstrRef ref = reaching_def(fn, user, mask);
  if (!ref || !is_compare(MIRGetOpcode(ref)))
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
  if (!count || count == UNKNOWN_READERS ||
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
  return anded_with_exec(fn, ref);
}

static bool compare_into_mask(struct edit *edit, struct instr *and) {
  struct function *fn = edit->fn;
  MIROperand mask = MIRGetOperand(and->ref, anded_with_exec(fn, and->ref));
  struct instr compare;
  if (is_always_live(fn, units_of(and->dst).first) || !read_compare(fn, and->ref, mask, &compare))
    return false;
  erase(edit, and->ref);
  if (same_register(mask, and->dst)) {
    keeps_value(edit, mask.reg);
    return true;
  }
  compare.sdst = and->dst;
  if (!encode_as(fn, &compare, opcode_info(compare.opcode)->short_form))
    encode_somehow(fn, &compare);
  return replace(edit, &compare);
}

/* ---- compare-into-exec ---- */

/* gfx1010 has hazards with v_cmpx that cost more than it saves. */
static bool has_fast_cmpx(const struct function *fn) {
  return fn->generation == GFX9 || has_feature(fn, FEATURE_gfx10_3_insts);
}

static bool narrows_exec(struct function *fn, MIRInstrRef ref) {
  return MIRGetOpcode(ref) == mask_opcode(fn, MASK_AND_SAVEEXEC)
             ? is_dead_after(fn, ref, MIRGetOperand(ref, 0).reg)
             : MIRGetOperand(ref, 0).reg == fn->exec;
}

/* On gfx9, some instructions must stay up to five slots behind a VALU write of EXEC. A branch does
 * not count, since LLVM may remove it, and LLVM does not look into a callee. `budget` bounds the
 * search. */
static bool needs_no_ops(MIRBlockRef block, MIRInstrRef ref, unsigned slots, unsigned *budget) {
  for (; ref && slots; ref = MIRGetNextInstr(ref)) {
    unsigned opcode = MIRGetOpcode(ref);
    if (opcode == BUNDLE || is_assembly(opcode) ||
        has_trait(opcode, IS_FLAT | IS_BUFFER | IS_IMAGE | IS_MFMA | IS_CALL | IS_DPP) ||
        (has_trait(opcode, IS_VALU) && reads_other_lanes(opcode) && !is_compare(opcode)))
      return true;
    slots -= !has_trait(opcode, IS_META | IS_TERMINATOR);
  }
  for (unsigned i = slots ? MIRGetNumSuccessors(block) : 0; i-- > 0;) {
    MIRBlockRef next = MIRGetSuccessor(block, i);
    if (!(*budget)-- || needs_no_ops(next, MIRGetFirstInstr(next), slots, budget))
      return true;
  }
  return false;
}

/* Makes `compare` the v_cmpx for the place behind `at`, unless that would take no-ops. */
static bool become_cmpx(struct function *fn, struct instr *compare, bool inverts, MIRInstrRef at) {
  unsigned budget = 16;
  if (fn->generation == GFX9 && needs_no_ops(MIRGetInstrBlock(at), MIRGetNextInstr(at), 5, &budget))
    return false;
  unsigned opcode = inverts ? related_opcode(compare->opcode, TO_INVERSE_COMPARE) : compare->opcode;
  compare->opcode = related_opcode(opcode, fn->generation == GFX9 ? TO_CMPX : TO_EXEC_ONLY_CMPX);
  compare->sdst.dead = true;
  if (fn->generation != GFX9)
    compare->sdst = NO_OPERAND;
  if (compare->opcode != NO_OPCODE)
    encode_as(fn, compare, opcode_info(compare->opcode)->short_form);
  return true;
}

static bool compare_into_exec(struct edit *edit, struct instr *and) {
  struct function *fn = edit->fn;
  bool inverts = and->opcode == mask_opcode(fn, MASK_AND_NOT);
  unsigned n = inverts || and->src[0].reg == fn->exec;
  struct instr compare;
  if ((is_present(and->src[!n]) && and->src[!n].reg != fn->exec) ||
      !read_compare(fn, and->ref, and->src[n], &compare) ||
      !become_cmpx(fn, &compare, inverts, and->ref))
    return false;
  erase(edit, compare.ref);
  compare.ref = and->ref;
  keeps_value(edit, EXEC);
  return replace(edit, &compare);
}

enum { COMPARE_INTO_EXEC = 2, COMPARE_BEHIND_SAVE };

bool compare_without_save(struct function *fn, MIRInstrRef ref) {
  struct edit *edit = begin_edit(fn, &compare_rules[COMPARE_INTO_EXEC], ref);
  struct instr and;
  read_instr(fn, ref, &and);
  keeps_value(edit, and.dst.reg);
  return has_fast_cmpx(fn) && compare_into_exec(edit, &and) && commit(edit);
}

/* ---- compare-behind-save ---- */

/* Whether a source of `first` has the same value before `end`, once `gone` is erased. */
static bool lasts(const struct function *fn, MIROperand op, MIRInstrRef first, MIRInstrRef end,
                  MIRInstrRef gone) {
  for (MIRInstrRef ref = MIRGetNextInstr(first); ref != end; ref = MIRGetNextInstr(ref))
    if (is_barrier(MIRGetOpcode(ref)) || (ref != gone && writes(ref, op)))
      return false;
  return !is_reg(op) || !MIRIsReserved(fn->ref, op.reg);
}

/* Source `n` of `and` is the compare's mask. */
static bool narrow_in_two_steps(struct function *fn, MIRInstrRef ref, const struct instr *and,
                                unsigned n) {
  bool is_nor = opcode_in(and->opcode, OPCODES(S_NOR_B32, S_NOR_B64));
  bool inverts[2] = {is_nor, and->opcode != mask_opcode(fn, MASK_AND)};
  struct instr save, compare;
  read_instr(fn, ref, &save);
  if (operands_overlap(and->src[0], and->src[1]) ||
      !read_compare(fn, and->ref, and->src[n], &compare) || !same_lanes(fn, and->ref, ref) ||
      !lasts(fn, and->src[!n], and->ref, ref, NULL))
    return false;
  /* A source may be a register that keeps_value() names, and that the edit itself writes. */
  for (unsigned i = 0; i < 2; i++)
    if (!lasts(fn, compare.src[i], compare.ref, ref, and->ref) || writes(ref, compare.src[i]))
      return false;
  if (is_dead_after(fn, ref, fn->vcc))
    compare.sdst = reg_operand(fn->vcc);
  if (!become_cmpx(fn, &compare, inverts[n], ref))
    return false;
  struct edit *edit = begin_edit(fn, &compare_rules[COMPARE_BEHIND_SAVE], ref);
  erase(edit, compare.ref);
  erase(edit, and->ref);
  keeps_value(edit, EXEC);
  if (same_register(and->dst, and->src[!n]))
    keeps_value(edit, and->dst.reg);
  save.opcode = mask_opcode(fn, inverts[!n] ? MASK_NOT_AND_SAVEEXEC : MASK_AND_SAVEEXEC);
  save.src[0] = as_source(and->src[!n]);
  save.scc_dead = true;
  return replace(edit, &save) && insert_after(edit, ref, &compare) && commit(edit);
}

/* v_cmp_lt_i32 vcc, v0, v1           ->  s_and_saveexec_b64 s[8:9], s[4:5]
 * s_and_b64 s[6:7], s[4:5], vcc          v_cmpx_lt_i32 v0, v1
 * s_and_saveexec_b64 s[8:9], s[6:7] */
bool compare_behind_save(struct function *fn, MIRInstrRef save) {
  if (MIRGetOpcode(save) != mask_opcode(fn, MASK_AND_SAVEEXEC) || !has_fast_cmpx(fn))
    return false;
  MIRInstrRef ref = reaching_def(fn, save, MIRGetOperand(save, 1));
  unsigned opcode = ref ? MIRGetOpcode(ref) : KILL;
  if (opcode != mask_opcode(fn, MASK_AND) && opcode != mask_opcode(fn, MASK_AND_NOT) &&
      opcode != (fn->wave32 ? S_NOR_B32 : S_NOR_B64))
    return false;
  struct instr and;
  read_instr(fn, ref, &and);
  MIRInstrRef reader;
  return find_readers(fn, ref, and.dst, &reader, 1) == 1 &&
         (narrow_in_two_steps(fn, save, &and, 0) || narrow_in_two_steps(fn, save, &and, 1));
}

struct rule compare_rules[] = {
    {"invert-select", "A compare is inverted where that lets its selects take the short form",
     EXTRA, OPCODES(V_CNDMASK_B32_e64), .prefilter = may_gain, .propose = invert_select},
    {"compare-into-mask", "A compare's mask needs no AND with EXEC", EXTRA,
     OPCODES(S_AND_B32, S_AND_B64), .prefilter = masks_with_exec, .propose = compare_into_mask},
    {"compare-into-exec", "A compare that only narrows EXEC becomes v_cmpx", EXTRA,
     OPCODES(S_AND_B32, S_AND_B64, S_ANDN2_B32, S_ANDN2_B64, S_AND_SAVEEXEC_B32,
             S_AND_SAVEEXEC_B64),
     .wanted = has_fast_cmpx, .prefilter = narrows_exec, .propose = compare_into_exec},
    {"compare-behind-save", "One compare of an if's conjunction becomes v_cmpx, and needs no AND",
     .group = EXTRA},
    END_OF_RULES};
