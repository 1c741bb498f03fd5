/* The guards for the stock passes that run before register allocation. */
#include "core/analysis/cfg.h"
#include "core/analysis/lanes.h"
#include "core/rewrite/guards.h"

/* The def of a virtual register as the edit leaves it. Its opcode is KILL if there is none. */
static struct operands new_def(const struct proposal *edit, MIROperand op) {
  FOR_EACH(const struct change, change, edit->changes) {
    for (unsigned i = 0; i < change->is.count && change->is.list[i].def; i++)
      if (is_virtual(op) && change->is.list[i].reg == op.reg)
        return change->is;
  }
  MIRInstrRef def = def_of(edit->fn, op);
  return def ? operands_of(def) : (struct operands){.opcode = KILL};
}

/* Whether `is_misread` holds for the changed instruction, or for one of the first users of its
 * result. Both take part in a shape that stock matches. */
static bool in_either_place(const struct proposal *edit, const struct change *change,
                            bool (*is_misread)(const struct proposal *, const struct operands *)) {
  enum { MAX_USES = 8 };
  MIRUse uses[MAX_USES];
  MIROperand result = change->is.list[0];
  unsigned count = is_virtual(result) ? MIRGetUses(edit->fn->ref, result.reg, uses, MAX_USES) : 0;
  while (count--) {
    struct operands user = operands_of(uses[count].instr);
    if (!find_change(edit, user.ref) && is_misread(edit, &user))
      return true;
  }
  return is_misread(edit, &change->is);
}

/* si-optimize-exec-masking-pre-ra makes a branch on `v_cndmask_b32 0, 1, mask` read the mask. It
 * cannot tell whether a physical register has been overwritten on the way. */
static bool boolean_select_mask(const struct change *change) {
  return is_integer(operand_in(&change->is, ROLE_SRC0), 0) &&
         is_integer(operand_in(&change->is, ROLE_SRC1), 1) &&
         is_physical(operand_in(&change->is, ROLE_SRC2));
}

/* gcn-dpp-combine turns an unused carry-out into VCC, and si-peephole-sdwa moves instructions that
 * write it, wherever they stand. So does si-wqm, for a kill. Nothing comes between a def and the
 * copy right behind it, but the def itself may move if it only feeds a left shift. */
static bool live_vcc(const struct proposal *edit, const struct difference *gain) {
  if (!(gain->effect & READS) || !registers_overlap(gain->op.reg, VCC))
    return false;
  const struct change *copy = gain->change, *def = find_change(edit, copy->anchor);
  if (copy->is.opcode != COPY || !copy->is_after || def != copy - 1 ||
      !has_trait(def->is.opcode, VCC_IS_SDST))
    return true;
  MIROperand result = operand_in(&def->is, ROLE_DST);
  MIRInstrRef user = is_virtual(result) ? only_use(edit->fn, result.reg).instr : NULL;
  return user && opcode_in(MIRGetOpcode(user), OPCODES(V_LSHLREV_B32_e32, V_LSHLREV_B32_e64,
                                                       V_LSHLREV_B16_e32, V_LSHLREV_B16_e64));
}

/* si-optimize-exec-masking-pre-ra reads EXEC in place of a copy of it, whatever writes EXEC between
 * the two. So an edit adds neither such a copy nor such a write. */
static bool writes_exec(const struct difference *gain) {
  return (gain->effect & WRITES) && registers_overlap(gain->op.reg, EXEC);
}

static bool copy_of_exec(const struct proposal *edit, const struct change *change) {
  return change->is_rewritten && change->is.list[1].reg == edit->fn->exec;
}

/* si-lower-control-flow takes the masks of its pseudos for whole virtual registers. */
static bool control_flow_operand(const struct operands *is) {
  for (unsigned i = 0; i < layout_of(is->opcode)->slot_count; i++)
    if (is->list[i].kind != MIRBasicBlock && (!is_virtual(is->list[i]) || is->list[i].subreg))
      return true;
  return false;
}

/* si-lower-control-flow trusts any vector instruction to clear the inactive lanes of a loop's exit
 * condition. v_readfirstlane_b32 does not. */
static bool exits_on_scalar_result(const struct proposal *edit, const struct operands *instr) {
  if (instr->opcode != SI_IF_BREAK)
    return false;
  struct operands def = new_def(edit, get_operand(instr, 1));
  return has_trait(def.opcode, IS_VALU) &&
         same_register(operand_in(&def, ROLE_DST), get_operand(instr, 1));
}

static bool loop_exit_mask(const struct proposal *edit, const struct change *change) {
  return !has_trait(change->was.opcode, IS_VALU) &&
         shortcut(is_sgpr(edit->fn, operand_in(&change->is, ROLE_DST))) &&
         in_either_place(edit, change, exits_on_scalar_result);
}

static bool is_term(const struct proposal *edit, MIROperand op) {
  return is_virtual(op) || op.reg == edit->fn->exec;
}

/* si-lower-control-flow simplifies the scalar ANDs and ORs beside its pseudos. Of (a | b) | b it
 * keeps b | b, and it takes b | constant for b. */
static bool repeats_term(const struct proposal *edit, const struct operands *instr) {
  if (!opcode_in(instr->opcode, OPCODES(S_AND_B32, S_AND_B64, S_OR_B32, S_OR_B64)))
    return false;
  struct operands left = new_def(edit, get_operand(instr, 1));
  if (left.opcode != instr->opcode || !is_term(edit, get_operand(&left, 1)))
    return false;
  MIROperand term = get_operand(&left, 2);
  struct operands right = new_def(edit, get_operand(instr, 2));
  if (right.opcode == instr->opcode)
    for (unsigned i = 1; i <= 2; i++)
      if (same_register(get_operand(&right, i), term) && !is_term(edit, get_operand(&right, 3 - i)))
        return true;
  return same_register(get_operand(&left, 1), term) ||
         (right.opcode == COPY && same_register(get_operand(&right, 1), term));
}

/* Where a condition is `exec & m`, it has its pseudo read m, and leaves m's kill flag where it was.
 * With a second reader, the AND stays and kills m too early. */
static bool shares_masked_condition(const struct proposal *edit, const struct operands *instr) {
  if (instr->opcode != SI_IF && instr->opcode != SI_IF_BREAK)
    return false;
  MIROperand condition = get_operand(instr, 1);
  struct operands def = new_def(edit, condition);
  MIRUse uses[2];
  return opcode_in(def.opcode, OPCODES(S_AND_B32, S_AND_B64)) &&
         access_in(&def, units_of_register(EXEC)).read &&
         MIRGetUses(edit->fn->ref, condition.reg, uses, 2) > 1;
}

static bool breaks_logic_chain(const struct proposal *edit, const struct operands *instr) {
  return repeats_term(edit, instr) || shares_masked_condition(edit, instr);
}

/* machine-cse has a carry-out behind a loop read that of an equal instruction inside, which is 0 in
 * the lanes that left before the last round. Any such instruction with a common source counts as
 * equal, since the pass may yet merge the others. */
static bool has_twin_across_loop(const struct proposal *edit, const struct change *change) {
  enum { MAX_USES = 64 };
  struct function *fn = edit->fn;
  const struct operands *is = &change->is;
  MIRUse uses[MAX_USES];
  MIROperand carry = operand_in(is, ROLE_SDST);
  bool is_read = is_virtual(carry) && is_still_read(edit, carry.reg);
  for (unsigned n = 0; n < 2; n++) {
    MIROperand source = operand_in(is, ROLE_SRC0 + n);
    unsigned count = is_virtual(source) ? MIRGetUses(fn->ref, source.reg, uses, MAX_USES) : 0;
    if (count == MAX_USES && cfg_of(fn)->has_divergent_loop)
      return true;
    for (unsigned i = 0; i < count; i++) {
      struct operands twin = operands_of(uses[i].instr);
      if (twin.opcode != is->opcode && twin.opcode != opcode_info(is->opcode)->commuted)
        continue;
      if ((is_read && leaves_divergent_loop(fn, twin.ref, change->anchor)) ||
          (!is_unused(fn, operand_in(&twin, ROLE_SDST).reg) &&
           leaves_divergent_loop(fn, change->anchor, twin.ref)))
        return true;
    }
  }
  return false;
}

/* si-load-store-opt takes an address whose halves come from an add and an add with carry for one
 * 64-bit sum, whichever carry the second takes. */
static bool has_foreign_carry(const struct proposal *edit, const struct operands *instr) {
  if (instr->opcode != REG_SEQUENCE || instr->count != 5)
    return false;
  struct operands low = new_def(edit, get_operand(instr, 1));
  struct operands high = new_def(edit, get_operand(instr, 3));
  return low.opcode == V_ADD_CO_U32_e64 && high.opcode == V_ADDC_U32_e64 &&
         (is_imm(operand_in(&high, ROLE_SRC0)) || is_imm(operand_in(&high, ROLE_SRC1))) &&
         !same_register(operand_in(&low, ROLE_SDST), operand_in(&high, ROLE_SRC2));
}

static bool address_carry(const struct proposal *edit, const struct change *change) {
  return (change->is.opcode != change->was.opcode ||
          !same_operand(operand_in(&change->is, ROLE_SRC2), operand_in(&change->was, ROLE_SRC2))) &&
         in_either_place(edit, change, has_foreign_carry);
}

/* twoaddressinstruction, for a short v_mac or v_fmac, and gcn-dpp-combine, for the old value of a
 * move, look up the constant in a register and ignore the subregister. */
static bool part_of_constant(const struct proposal *edit, const struct change *change) {
  const struct operands *is = &change->is;
  if (!has_trait(is->opcode, IS_DPP) &&
      (has_trait(is->opcode, IS_VOP3 | VCC_IS_SRC2) || index_of_role(is->opcode, ROLE_SRC2) < 0))
    return false;
  for (unsigned i = 1; i < is->count; i++)
    if (is->list[i].subreg && is_virtual(is->list[i]) &&
        is_imm(constant_in(edit->fn, reg_operand(is->list[i].reg))))
      return true;
  return false;
}

const char *guard_early_register(const struct proposal *edit, const struct difference *gain) {
  return live_vcc(edit, gain) ? GUARD("live-vcc", true) : GUARD("copy-of-exec", writes_exec(gain));
}

const char *guard_early_change(const struct proposal *edit, const struct change *change) {
  unsigned opcode = change->is.opcode;
  if (opcode != change->was.opcode && has_trait(opcode, IS_VALU) &&
      index_of_role(opcode, ROLE_SDST) == 1 && edit->fn->is.ssa &&
      has_twin_across_loop(edit, change))
    return GUARD("carry-across-loop", true);
  switch (opcode) {
  case V_CNDMASK_B32_e64:
    return GUARD("boolean-select-mask", boolean_select_mask(change));
  case COPY:
    return GUARD("copy-of-exec", copy_of_exec(edit, change));
  case SI_IF_BREAK:
  case SI_IF:
  case SI_ELSE:
  case SI_LOOP:
  case SI_END_CF:
    return exits_on_scalar_result(edit, &change->is) ? GUARD("loop-exit-mask", true)
           : shares_masked_condition(edit, &change->is)
               ? GUARD("logic-chain", true)
               : GUARD("control-flow-operand", control_flow_operand(&change->is));
  case S_AND_B32:
  case S_AND_B64:
  case S_OR_B32:
  case S_OR_B64:
    return GUARD("logic-chain", in_either_place(edit, change, breaks_logic_chain));
  case V_ADD_CO_U32_e64:
  case V_ADDC_U32_e64:
  case REG_SEQUENCE:
    return GUARD("address-carry", address_carry(edit, change));
  default:
    if (has_trait(opcode, IS_DPP | IS_VOP2))
      return GUARD("part-of-constant", part_of_constant(edit, change));
    return GUARD("loop-exit-mask", has_trait(opcode, IS_VALU) && loop_exit_mask(edit, change));
  }
}
