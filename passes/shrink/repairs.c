/* Repairs behind the last machine-cse. Whatever simplifies a value can make two instructions equal,
 * so no guard on one edit can keep that pass from making these shapes.
 *
 *   loop:  v_add_co_u32 a, c, x, y            loop:  v_add_co_u32 a, c, x, y
 *   exit:  v_addc_u32 d, 0, z, c       ->     exit:  v_add_co_u32 unused, e, x, y
 *                                                    v_addc_u32 d, 0, z, e
 *
 *   s_and_b32 a, exec, m                      s_and_b32 b, exec, m
 *   s_and_b32 d, a, m                  ->     a = COPY b
 *                                             s_and_b32 d, a, m
 *
 *   a = COPY exec                      ->     s_mov_b32 a, exec
 *   ; a write of EXEC, a read of a */
#include "core/analysis/cfg.h"
#include "core/analysis/lanes.h"
#include "passes/shrink/shrink.h"

/* ---- A carry from inside a loop ---- */

#define CARRIES                                                                                    \
  OPCODES(V_ADD_CO_U32_e64, V_SUB_CO_U32_e64, V_SUBREV_CO_U32_e64, V_ADDC_U32_e64, V_SUBB_U32_e64, \
          V_SUBBREV_U32_e64, V_DIV_SCALE_F32_e64, V_DIV_SCALE_F64_e64)

/* Inserts a copy of `def` before `at`, behind copies of the links before it. Returns its carry, or
 * nothing if a source is an SGPR that has changed since. */
static MIROperand recompute(struct edit *edit, MIRInstrRef def, MIRInstrRef at,
                            bool (*insert)(struct edit *, MIRInstrRef, const struct instr *)) {
  struct function *fn = edit->fn;
  struct instr in;
  read_instr(fn, def, &in);
  for (unsigned n = 0; n < 3; n++) {
    in.src[n] = as_source(in.src[n]);
    if (!is_sgpr(fn, in.src[n]) || !changes_in_divergent_loop(fn, in.src[n], at))
      continue;
    MIRInstrRef link = def_of(fn, in.src[n]);
    in.src[n] =
        opcode_in(MIRGetOpcode(link), CARRIES) ? recompute(edit, link, at, insert) : NO_OPERAND;
    if (!is_present(in.src[n]))
      return NO_OPERAND;
  }
  in.dst = new_register(fn, class_of(fn, in.dst));
  in.sdst = new_register(fn, class_of(fn, in.sdst));
  insert(edit, at, &in);
  return in.sdst;
}

/* A phi reads at the end of the block that the value comes from. NULL if that is empty. */
static MIRInstrRef place_of(MIRUse use) {
  if (MIRGetOpcode(use.instr) != PHI)
    return use.instr;
  MIRBlockRef from = (MIRBlockRef)MIRGetOperand(use.instr, use.index + 1).ref;
  return first_terminator(from) ? first_terminator(from) : MIRGetLastInstr(from);
}

static bool carry_may_leave_block(struct function *fn, MIRInstrRef ref) {
  MIRUse uses[2];
  unsigned count = MIRGetUses(fn->ref, MIRGetRegister(ref, 1), uses, 2);
  return shortcut(count == 2 || (count && MIRGetInstrBlock(uses->instr) != MIRGetInstrBlock(ref)));
}

/* A carry is 0 in the lanes that left the loop before the last round. Selection never leaves a
 * reader outside, so this one had an equal instruction of its own. */
static bool recompute_carry(struct edit *edit, struct instr *in) {
  unsigned count = 0;
  const MIRUse *uses = is_virtual(in->sdst) ? uses_of(edit->fn, in->sdst.reg, &count) : NULL;
  for (unsigned i = 0; i < count; i++) {
    MIRInstrRef at = place_of(uses[i]);
    if (!at || !leaves_divergent_loop(edit->fn, in->ref, at))
      continue;
    bool is_after = at != uses[i].instr && !has_trait(MIRGetOpcode(at), IS_TERMINATOR);
    MIROperand carry = recompute(edit, in->ref, at, is_after ? insert_after : insert_before);
    carry.subreg = MIRGetOperand(uses[i].instr, uses[i].index).subreg;
    return is_reg(carry) && set_operand(edit, uses[i].instr, uses[i].index, carry);
  }
  return false;
}

/* ---- Masks that si-lower-control-flow would simplify ---- */

/* The registers that that pass sees in a source of `user`: those of a copy or of an instruction
 * with this opcode in the same block, or a physical one itself. */
static unsigned list_terms(const struct function *fn, MIRInstrRef user, unsigned index,
                           unsigned opcode, MIROperand *terms) {
  terms[0] = MIRGetOperand(user, index);
  MIRInstrRef def = def_of(fn, terms[0]);
  if (!def)
    return 1;
  unsigned count = 0, sources = MIRGetOpcode(def) == opcode ? 2 : MIRGetOpcode(def) == COPY;
  for (unsigned n = 1; n <= sources && MIRGetInstrBlock(def) == MIRGetInstrBlock(user); n++) {
    terms[count] = MIRGetOperand(def, n);
    count += is_virtual(terms[count]) || terms[count].reg == fn->exec;
  }
  return count;
}

/* The pass trusts any vector instruction to clear the inactive lanes of a loop's exit condition.
 * v_readfirstlane_b32 does not. */
static bool exits_on_scalar_result(const struct function *fn, MIRInstrRef ref) {
  MIROperand condition = MIRGetOperand(ref, 1);
  struct instr def;
  return read_def(fn, condition, &def) && has_trait(def.opcode, IS_VALU) &&
         same_register(def.dst, condition);
}

/* The operand of `ref` that the pass would misread so, or replace with one of its own two terms, or
 * 0. Of three terms with two alike it may keep the wrong ones, and it moves no kill flag. A
 * pseudo's condition gets an AND with EXEC. */
static unsigned misread_mask(const struct function *fn, MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref);
  MIROperand terms[4];
  if (opcode == SI_IF_BREAK && exits_on_scalar_result(fn, ref))
    return 1;
  if (opcode == SI_IF || opcode == SI_IF_BREAK)
    return list_terms(fn, ref, 1, fn->wave32 ? S_AND_B32 : S_AND_B64, terms) == 2 &&
           (terms[0].reg == fn->exec || terms[1].reg == fn->exec);
  unsigned first = list_terms(fn, ref, 1, opcode, terms);
  if (first + list_terms(fn, ref, 2, opcode, terms + first) != 3)
    return 0;
  bool repeats = same_operand(terms[0], terms[1]) || same_operand(terms[0], terms[2]) ||
                 same_operand(terms[1], terms[2]);
  return !repeats ? 0 : first == 2 ? 1 : 2;
}

static bool may_be_misread(struct function *fn, MIRInstrRef ref) {
  return misread_mask(fn, ref);
}

static bool hide_mask(struct edit *edit, struct instr *in) {
  return hide_behind_copy(edit, MIRGetRegister(in->ref, misread_mask(edit->fn, in->ref)));
}

/* ---- A copy of EXEC ---- */

/* si-optimize-exec-masking-pre-ra has the only reader of such a copy, if it is in the same block,
 * read EXEC, whatever has written that. The coalescer brings the readers of further copies. */
static bool outlives_exec(struct function *fn, MIRInstrRef ref) {
  unsigned reg = MIRGetRegister(ref, 0), count;
  if (MIRGetRegister(ref, 1) != fn->exec || !(reg & MIR_VIRTUAL_REGISTER) ||
      !is_sgpr(fn, reg_operand(reg)))
    return false;
  MIRBlockRef block = MIRGetInstrBlock(ref);
  MIRInstrRef end = first_terminator(block) ? first_terminator(block) : MIRGetLastInstr(block);
  for (const MIRUse *uses = uses_of(fn, reg, &count); count--;) {
    MIRInstrRef reader = uses[count].instr;
    bool passes_on = has_trait(MIRGetOpcode(reader), IS_MOVE | IS_VARIADIC);
    if (MIRGetInstrBlock(reader) == block && !same_lanes(fn, ref, passes_on ? end : reader))
      return true;
  }
  return false;
}

static bool move_exec(struct edit *edit, struct instr *in) {
  in->opcode = edit->fn->wave32 ? S_MOV_B32 : S_MOV_B64;
  return encodes(edit->fn, in);
}

struct rule shrink_repair_rules[] = {
    {"recompute-carry", "A carry that was merged with one inside a divergent loop is computed anew",
     REQUIRED, CARRIES, .wanted = is_ssa, .prefilter = carry_may_leave_block,
     .propose = recompute_carry},
    {"hide-mask",
     "A copy keeps LLVM from simplifying a condition, or an AND or an OR of masks, wrongly",
     REQUIRED, OPCODES(S_AND_B32, S_AND_B64, S_OR_B32, S_OR_B64, SI_IF, SI_IF_BREAK),
     .wanted = is_ssa, .prefilter = may_be_misread, .propose = hide_mask},
    {"move-exec", "A move keeps LLVM from reading a later EXEC in place of a copy", REQUIRED,
     OPCODES(COPY), .wanted = is_ssa, .prefilter = outlives_exec, .propose = move_exec},
    END_OF_RULES};
