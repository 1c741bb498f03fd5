/* The guards for allocated code. */
#include "core/rewrite/guards.h"
#include "core/rewrite/preview.h"

/* Nothing expands a copy once postrapseudos has run. One that is still there shows that it has not.
 */
static bool late_pseudo(const struct change *change) {
  return change->is.opcode !=
             (change->origin ? MIRGetOpcode(change->origin) : change->was.opcode) &&
         opcode_in(change->is.opcode,
                   OPCODES(COPY, REG_SEQUENCE, V_MOV_B64_PSEUDO, S_MOV_B64_IMM_PSEUDO,
                           AV_MOV_B32_IMM_PSEUDO, AV_MOV_B64_IMM_PSEUDO));
}

/* Only gcn-create-vopd sees to it that the halves of a dual-issue pair use different VGPR banks. A
 * pair is told by its second result, which is no mask. */
static bool dual_issue_banks(const struct proposal *edit, const struct change *change) {
  const struct operands *was = &change->was, *is = &change->is;
  int second = index_of_role(is->opcode, ROLE_SDST);
  if (second < 0 || was->opcode != is->opcode || slot_at(is->opcode, second)->name == NAME_sdst ||
      is->opcode == V_SWAP_B32 || is->opcode == V_SWAP_B16)
    return false;
  for (unsigned i = 0; i < layout_of(is->opcode)->slot_count; i++) {
    unsigned old =
        register_table[is_vgpr(edit->fn, was->list[i]) ? was->list[i].reg : 0].first_unit;
    unsigned new = register_table[is_vgpr(edit->fn, is->list[i]) ? is->list[i].reg : 0].first_unit;
    unsigned first = register_table[VGPR0].first_unit, bank_and_page = 0x303;
    if (new && (!old || (((old - first) / 2 ^ (new - first) / 2) & bank_and_page)))
      return true;
  }
  return false;
}

/* From gfx10 on, wave64 runs in two halves, and the first one's part of a mask would overwrite a
 * scalar source of the second. No hazard pass looks for that. */
static bool overwrites_own_source(const struct operands *instr) {
  MIROperand mask =
      has_trait(instr->opcode, VCC_IS_SDST) ? reg_operand(VCC) : operand_in(instr, ROLE_SDST);
  for (unsigned n = 0; n < 3 && is_reg(mask); n++)
    if (operands_overlap(operand_in(instr, ROLE_SRC0 + n), mask) &&
        (n < 2 || !has_trait(instr->opcode, HAS_SHORT_FORM)))
      return register_table[mask.reg].bank == BANK_SGPR;
  return false;
}

static bool mask_over_source(const struct proposal *edit, const struct change *change) {
  return !edit->fn->wave32 && edit->fn->generation >= GFX10 && overwrites_own_source(&change->is) &&
         !(change->old && overwrites_own_source(&change->was));
}

/* Steps back to the mask that `vcc = s_and exec, mask`, or s_andn2, gives the block's branch. */
static MIROperand find_branch_mask(struct preview *preview, struct operands *test) {
  const struct function *fn = preview->edit->fn;
  bool is_tested = false;
  while (preview_previous(preview, test) && (is_tested || has_trait(test->opcode, IS_TERMINATOR))) {
    is_tested |= test->opcode == S_CBRANCH_VCCZ || test->opcode == S_CBRANCH_VCCNZ;
    if (!is_tested || !access_in(test, units_of_register(fn->vcc)).written)
      continue;
    if (!opcode_in(test->opcode, OPCODES(S_AND_B32, S_AND_B64, S_ANDN2_B32, S_ANDN2_B64)))
      break;
    for (unsigned i = 1; i <= 2; i++)
      if (same_register(get_operand(test, i), reg_operand(fn->exec)))
        return get_operand(test, 3 - i);
    break;
  }
  return NO_OPERAND;
}

static bool names_as_result(const struct operands *instr, MIROperand reg) {
  for (unsigned i = 0; i < instr->count; i++)
    if (get_operand(instr, i).def && operands_overlap(get_operand(instr, i), reg))
      return true;
  return false;
}

static bool touches(const struct proposal *edit, MIROperand reg) {
  FOR_EACH(const struct difference, difference, edit->differences) {
    if (operands_overlap(difference->op, reg))
      return true;
  }
  return false;
}

/* si-pre-emit-peephole looks at the last instruction that names a branch's mask as a result. If
 * that moves 0 or -1, it is taken to write just the mask, always, and may be erased. If it is a
 * short compare, the AND is erased, whatever reads its SCC. */
static bool branch_mask(const struct proposal *edit, const struct change *change) {
  MIRBlockRef block = MIRGetInstrBlock(change->anchor ? change->anchor : change->old);
  struct preview preview = preview_end(edit, block);
  struct operands test, def;
  MIROperand mask = find_branch_mask(&preview, &test);
  if (!is_reg(mask))
    return false;
  while (preview_previous(&preview, &def)) {
    if (!names_as_result(&def, mask))
      continue;
    if (has_trait(def.opcode, IS_VOPC))
      return mask.reg == edit->fn->vcc && (!get_operand(&test, 3).dead ||
                                           is_always_live(edit->fn, units_of_register(SCC).first));
    return has_trait(def.opcode, IS_MOVE_IMMEDIATE) &&
           (is_integer(get_operand(&def, 1), 0) || is_integer(get_operand(&def, 1), -1)) &&
           (is_conditional_move(def.opcode) || get_operand(&def, 0).reg != mask.reg);
  }
  return preview.place && (touches(edit, mask) || has_trait(change->is.opcode, IS_VOPC));
}

/* postrapseudos makes two moves of a 64-bit one, the low half first, wherever the source is. */
static bool split_move(const struct operands *is) {
  return operands_overlap(is->list[0], is->list[1]);
}

const char *guard_late_change(const struct proposal *edit, const struct change *change) {
  unsigned opcode = change->is.opcode;
  bool has_second_result =
      has_trait(opcode, NAMES_SDST | VCC_IS_SDST) && has_trait(opcode, IS_VALU);
  if (late_pseudo(change))
    return GUARD("late-pseudo", true);
  if (opcode == V_MOV_B64_PSEUDO)
    return GUARD("split-move", split_move(&change->is));
  if (has_second_result && dual_issue_banks(edit, change))
    return GUARD("dual-issue-banks", true);
  if (mask_over_source(edit, change))
    return GUARD("mask-over-source", true);
  uint64_t traits = layout_of(change->was.opcode)->traits | layout_of(opcode)->traits;
  return GUARD("branch-mask", (!change->anchor || (traits & (IS_SALU | IS_VOPC | NAMES_SDST))) &&
                                  branch_mask(edit, change));
}
