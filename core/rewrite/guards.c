/* Asking the guards, and those that hold before and after register allocation alike. */
#include "core/rewrite/guards.h"
#include "core/rewrite/preview.h"

/* An instruction that reads its destination without an operand for that. LLVM learns of the read
 * from an implicit one, which the allocator does not tie and the hazard passes skip. gfx12 may need
 * a wait before a conditional move, and only gfx10 has no hazard for the addend of v_pk_fmac_f16.
 */
static bool hidden_read(const struct proposal *edit, const struct change *change) {
  const struct operands *is = &change->is;
  enum generation generation = edit->fn->generation;
  bool is_safe = is_conditional_move(is->opcode) ? generation < GFX12 : generation == GFX10;
  if (is->opcode == change->was.opcode)
    return false;
  for (unsigned i = layout_of(is->opcode)->slot_count; i < is->count; i++)
    if (!is->list[i].def && same_register(is->list[i], is->list[0]))
      return !is_safe || !edit->fn->is.no_virtual_registers;
  return true;
}

/* No pass knows that $src_scc, $src_vccz and $src_execz depend on other registers. */
static bool status_operand(unsigned reg) {
  return reg == SRC_SCC || reg == SRC_VCCZ || reg == SRC_EXECZ;
}

/* Before a long branch, branch-relaxation overwrites SCC. So does si-lower-control-flow, at the
 * start of a block. */
static bool scc_across_blocks(const struct proposal *edit, const struct change *change) {
  struct preview preview = preview_before(edit, change);
  for (struct operands instr; preview_previous(&preview, &instr);)
    if (access_in(&instr, units_of_register(SCC)).written)
      return false;
  return true;
}

static bool leaves_its_readers(const struct proposal *edit, const struct change *def) {
  return is_moved(def) && MIRGetInstrBlock(def->old) != MIRGetInstrBlock(def->anchor) &&
         !is_dead_after(edit->fn, def->old, SCC);
}

/* After a conversion with a rounding mode of its own, si-mode-register restores the default only
 * for the opcodes that are marked as needing it. v_fmac_f16 and its like are not. */
static bool rounding_mode(const struct proposal *edit, const struct change *change) {
  if (has_trait(change->is.opcode, USES_DP_ROUNDING))
    return false;
  FOR_EACH(const struct change, other, edit->changes) {
    if (has_trait(other->was.opcode, USES_DP_ROUNDING) &&
        !has_trait(other->is.opcode, USES_DP_ROUNDING))
      return survey_of(edit->fn)->changes_rounding;
  }
  return false;
}

/* Beside an MFMA, si-pre-emit-peephole splits packed f32 arithmetic in two, and gives both halves
 * the low dword of a constant. */
static bool packed_constant(const struct proposal *edit, const struct change *change) {
  const struct operands *is = &change->is;
  if (!has_feature(edit->fn, FEATURE_gfx940_insts))
    return false;
  for (unsigned n = 0; n < 3; n++) {
    MIROperand source = operand_in(is, ROLE_SRC0 + n);
    if (is_imm(source) && source.imm != 0 &&
        (operand_in(is, ROLE_MODS0 + n).imm & (MOD_OP_SEL | MOD_OP_SEL_HI)))
      return true;
  }
  return false;
}

/* Nor does it look at the constant bus or the kill flags, if two sources take different halves of
 * one register. */
static bool crosses_halves(const struct operands *instr) {
  for (unsigned n = 0; n < 3; n++) {
    unsigned m = (n + 1) % 3;
    if (same_register(operand_in(instr, ROLE_SRC0 + n), operand_in(instr, ROLE_SRC0 + m)) &&
        ((operand_in(instr, ROLE_MODS0 + n).imm ^ operand_in(instr, ROLE_MODS0 + m).imm) &
         (MOD_OP_SEL | MOD_OP_SEL_HI)))
      return true;
  }
  return false;
}

static bool packed_halves(const struct proposal *edit, const struct change *change) {
  return has_feature(edit->fn, FEATURE_gfx940_insts) && crosses_halves(&change->is) &&
         !crosses_halves(&change->was);
}

/* This one is about the chip. On gfx950 the low result of packed f32 arithmetic is reported to go
 * wrong at times if it reads a high half. Of gfx940's kind, only code for gfx942 has xf32 and never
 * runs there. */
static bool packed_high_half(const struct proposal *edit, const struct change *change) {
  if (!has_feature(edit->fn, FEATURE_gfx940_insts) || has_feature(edit->fn, FEATURE_xf32_insts))
    return false;
  for (unsigned n = 0; n < 3; n++) {
    int64_t old =
        change->was.opcode == change->is.opcode ? operand_in(&change->was, ROLE_MODS0 + n).imm : 0;
    if (operand_in(&change->is, ROLE_MODS0 + n).imm & ~old & MOD_OP_SEL)
      return true;
  }
  return false;
}

static const char *guard_change(const struct proposal *edit, const struct change *change) {
  switch (change->is.opcode) {
  case S_CMOV_B32:
  case S_CMOV_B64:
  case S_CMOVK_I32:
    return GUARD("hidden-read", hidden_read(edit, change));
  case V_PK_FMAC_F16_e32:
    return hidden_read(edit, change) ? GUARD("hidden-read", true)
                                     : GUARD("rounding-mode", rounding_mode(edit, change));
  case V_PK_ADD_F32:
  case V_PK_MUL_F32:
  case V_PK_FMA_F32:
    if (packed_constant(edit, change))
      return GUARD("packed-constant", true);
    return packed_halves(edit, change) ? GUARD("packed-halves", true)
                                       : GUARD("packed-high-half", packed_high_half(edit, change));
  default:
    if (!change->anchor)
      return GUARD("scc-across-blocks",
                   is_kept(edit, units_of_register(SCC)) && scc_across_blocks(edit, change));
    return GUARD("rounding-mode", has_trait(change->is.opcode, MAKES_F16 | MAKES_F64) &&
                                      rounding_mode(edit, change));
  }
}

static const char *guard_register(const struct proposal *edit, const struct difference *gain) {
  if (status_operand(gain->op.reg))
    return GUARD("status-operand", true);
  if (gain->op.reg == SCC)
    return GUARD("scc-across-blocks",
                 gain->op.def ? leaves_its_readers(edit, gain->change)
                              : gain->is_alone && scc_across_blocks(edit, gain->change));
  return gain->is_alone && !edit->fn->is.no_virtual_registers ? guard_early_register(edit, gain)
                                                              : NULL;
}

/* A lowering has no choice, so its own tests answer for it. */
const char *check_guards(const struct proposal *edit) {
  if (edit->rule->group == REQUIRED)
    return NULL;
  const char *refusal = NULL;
  FOR_EACH(const struct change, change, edit->changes) {
    if (refusal || is_unchanged(change))
      continue;
    refusal = guard_change(edit, change);
    if (!refusal)
      refusal = edit->fn->is.no_virtual_registers ? guard_late_change(edit, change)
                                                  : guard_early_change(edit, change);
  }
  FOR_EACH(const struct difference, gain, edit->differences) {
    if (!refusal && gain->is_gained && is_physical(gain->op))
      refusal = guard_register(edit, gain);
  }
  return refusal;
}
