#include "passes/late/substitute.h"

#include <llvm-c/DebugInfo.h>

enum { MAX_TEMPORARY_LENGTH = 200 };

/* The halves of a dual-issue pair must read their VGPRs from different banks. A pair is told by
 * its second result, which is no mask. */
static bool keeps_banks(const struct step *step, unsigned holder) {
  const struct slot *second = slot_at(step->opcode, 1);
  return !is_vgpr_place(holder) || layout_of(step->opcode)->slot_count < 2 ||
         second->role != ROLE_SDST || second->name == NAME_sdst;
}

/* `operands` has a bit for each operand that would change. */
static bool takes_holder(const struct code *code, const struct step *step, uint32_t operands,
                         unsigned holder) {
  for (; operands; operands &= operands - 1)
    if (!takes_instead(code->fn, step->opcode, __builtin_ctz(operands), register_in(holder).reg))
      return false;
  return !has_trait(step->opcode, IS_VARIADIC | HAS_SIDE_EFFECTS) && keeps_banks(step, holder);
}

/* ---- Literals ---- */

static bool has_literal_factor(const struct step *step) {
  return step->opcode == V_FMAMK_F32 || step->opcode == V_MADMK_F32;
}

/* v_fmamk_f32 v0, v1, K, v0  ->  v_fmac_f32 v0, s4, v1 */
static bool as_accumulation(const struct code *code, const struct step *step, unsigned holder,
                            struct instr *in) {
  if (step->literal_operands & (step->literal_operands - 1))
    return false;
  read_instr(code->fn, step->ref, in);
  in->opcode = step->opcode == V_FMAMK_F32 ? V_FMAC_F32_e32 : V_MAC_F32_e32;
  in->src[1] = in->src[0];
  in->src[0] = register_in(holder);
  return same_register(in->dst, in->src[2]) && encodes(code->fn, in);
}

bool can_replace_literal(const struct code *code, const struct step *step, unsigned holder) {
  struct instr in;
  if (!step->literal_operands || !has_trait(step->opcode, IS_SALU | IS_VALU) ||
      step == code->blocks[step->block].branch_test)
    return false;
  return has_literal_factor(step) ? as_accumulation(code, step, holder, &in)
                                  : takes_holder(code, step, step->literal_operands, holder);
}

void replace_literal(struct code *code, struct step *step, unsigned holder) {
  struct instr in;
  if (!has_literal_factor(step))
    set_sources(code, step, step->literal_operands, NO_PLACE, holder);
  else if (as_accumulation(code, step, holder, &in))
    commit_step(code, step, &in);
  add_place(&code->prolonged, holder);
}

/* ---- Temporaries ---- */

struct step *last_reader_of_temporary(struct step *move, const struct code *code) {
  if (move->move_width != 1 || has_extra_operands(move->ref))
    return NULL;
  const struct step *end = end_of_block(code, move);
  struct step *last = NULL;
  for (struct step *step = move + 1; step < end && step - move < MAX_TEMPORARY_LENGTH; step++) {
    if (has_place(&step->reads, move->move_to))
      last = step;
    if (!has_place(&step->live_after, move->move_to) || has_place(&step->writes, move->move_to))
      return last;
    if (is_vgpr_place(move->move_to) && has_place(&step->writes, EXEC_PLACE))
      return NULL;
  }
  return NULL;
}

/* Two VGPRs are known to agree only in the active lanes, and these may read others. */
static bool reads_other_lanes(unsigned opcode) {
  return has_trait(opcode, IS_CONVERGENT | IS_DPP | IS_MFMA | IS_WMMA | IS_SWMMAC | IS_IMAGE);
}

/* A bit for each operand that reads the register in `place`. Returns 0 if the step also reads it in
 * a way that cannot change: implicitly, tied, or as a part or a whole of something else. */
static uint32_t plain_reads(const struct step *step, unsigned place) {
  unsigned reg = register_in(place).reg;
  uint32_t operands = 0;
  for (unsigned i = MIRGetNumOperands(step->ref); i-- > 0;) {
    MIRGlance op = MIRGlanceAtOperand(step->ref, i);
    if (!(op.is_use || op.is_def) || !registers_overlap(op.value, reg) ||
        (op.is_def && register_table[op.value].unit_count > 1))
      continue;
    if (op.value != reg || i >= layout_of(step->opcode)->slot_count || i >= 32 ||
        slot_at(step->opcode, i)->tied_to >= 0)
      return 0;
    operands |= 1U << i;
  }
  return operands;
}

static bool can_redirect(const struct code *code, const struct step *step, unsigned old,
                         unsigned holder) {
  if (!has_trait(step->opcode, IS_SALU | IS_VALU | IS_FLAT | IS_BUFFER | IS_LDS) ||
      (is_vgpr_place(holder) && reads_other_lanes(step->opcode)))
    return false;
  uint32_t operands = plain_reads(step, old);
  return operands && takes_holder(code, step, operands, holder);
}

bool can_redirect_readers(const struct code *code, const struct step *move, const struct step *last,
                          unsigned holder) {
  for (const struct step *step = move + 1; step <= last; step++) {
    /* The last reader counts too: some instructions write before they have read everything. */
    if (holder != move->move_to && has_place(&step->writes, holder))
      return false;
    if (has_place(&step->reads, move->move_to) && !can_redirect(code, step, move->move_to, holder))
      return false;
  }
  return true;
}

static void redirect_debug_values(const struct step *step, unsigned place, MIROperand value) {
  for (MIRInstrRef ref = step->ref; ref && (ref = MIRGetNextDebugInstr(ref));) {
    for (unsigned i = MIRGetNumOperands(ref); i-- > 0;) {
      MIROperand op = MIRGetOperand(ref, i);
      if (operands_overlap(op, register_in(place)))
        MIRSetOperand(ref, i, place_of(op, 1) == place ? value : reg_operand(0));
    }
  }
}

void drop_debug_values(const struct step *first, const struct step *last, unsigned place) {
  for (const struct step *step = first; step <= last; step++)
    redirect_debug_values(step, place, reg_operand(0));
}

/* A debug value may name the temporary after its last reader, when the holder may have changed. */
static void follow_with_debug_values(const struct code *code, const struct step *move,
                                     const struct step *last, unsigned holder) {
  const struct step *end = end_of_block(code, move);
  bool is_constant = move->moved[0].place == NO_PLACE;
  MIROperand value = is_constant ? imm_operand(move->moved[0].constant) : register_in(holder);
  if (!LLVMGetSubprogram(MIRGetIRFunction(code->fn->ref)))
    return;
  for (const struct step *step = move; step < end && step - last < MAX_TEMPORARY_LENGTH; step++) {
    if (step > move && has_place(&step->writes, move->move_to))
      break;
    if (step > move && !is_constant && has_place(&step->writes, holder))
      value = reg_operand(0);
    redirect_debug_values(step, move->move_to, value);
  }
}

void redirect_readers(struct code *code, struct step *move, struct step *last, unsigned holder) {
  follow_with_debug_values(code, move, last, holder);
  for (struct step *step = move + 1; step <= last; step++)
    if (has_place(&step->reads, move->move_to))
      set_sources(code, step, plain_reads(step, move->move_to), move->move_to, holder);
  add_place(&code->prolonged, holder);
}
