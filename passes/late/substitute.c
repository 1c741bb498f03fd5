#include "passes/late/substitute.h"

enum { MAX_TEMPORARY_LENGTH = 200 };

/* ---- Literals ---- */

/* v_fmamk_f32 v0, v1, K, v0  ->  v_fmac_f32 v0, K, v1, whose K may be a register */
static void free_the_factor(struct instr *in) {
  if (in->opcode != V_FMAMK_F32 && in->opcode != V_MADMK_F32)
    return;
  MIROperand factor = in->src[1];
  in->opcode = in->opcode == V_FMAMK_F32 ? V_FMAC_F32_e32 : V_MAC_F32_e32;
  in->src[1] = in->src[0];
  in->src[0] = factor;
}

/* The halves of a dual-issue pair must read their VGPRs from different banks. A pair is told by
 * its second result, which is no mask. */
static bool keeps_banks(const struct step *step, unsigned holder) {
  int second = is_vgpr_place(holder) ? index_of_role(step->opcode, ROLE_SDST) : -1;
  return second < 0 || slot_at(step->opcode, second)->name == NAME_sdst;
}

bool without_literal(const struct code *code, const struct step *step, unsigned holder,
                     struct instr *in) {
  if (!has_trait(step->opcode, IS_SALU | IS_VALU) || has_trait(step->opcode, HAS_SIDE_EFFECTS) ||
      !keeps_banks(step, holder))
    return false;
  read_instr(code->fn, step->ref, in);
  unsigned size = instr_size(code->fn, in);
  free_the_factor(in);
  for (unsigned i = 0; i < layout_of(in->opcode)->slot_count; i++) {
    const struct slot *slot = slot_at(in->opcode, i);
    MIROperand op = operand_at(in, i);
    if (!(slot->takes & TAKES_LITERAL) || !is_imm(op) || op.reg || (int32_t)op.imm != step->literal)
      continue;
    if (type_bits(slot->type) > 32)
      return false;
    set_operand_at(in, i, register_in(holder));
  }
  return encodes(code->fn, in) && instr_size(code->fn, in) < size;
}

/* ---- Temporaries ---- */

struct step *last_reader_of_temporary(struct step *move, const struct code *code) {
  if (move->move_width != 1 || has_extra_operands(move->ref))
    return NULL;
  const struct step *end = &code->steps[code->blocks[move->block].end];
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

/* Two VGPRs are known to agree only in the active lanes, which is all that these do not read. */
static bool reads_other_lanes(unsigned opcode) {
  return has_trait(opcode, IS_CONVERGENT | IS_DPP | IS_MFMA | IS_WMMA | IS_SWMMAC | IS_IMAGE);
}

static bool with_other_register(const struct code *code, const struct step *step, unsigned old,
                                unsigned holder, struct instr *in) {
  unsigned explicit_count = layout_of(step->opcode)->slot_count;
  if (!has_trait(step->opcode, IS_SALU | IS_VALU | IS_FLAT | IS_BUFFER | IS_LDS) ||
      has_trait(step->opcode, IS_VARIADIC | HAS_SIDE_EFFECTS) || !keeps_banks(step, holder) ||
      (is_vgpr_place(holder) && reads_other_lanes(step->opcode)))
    return false;
  read_instr(code->fn, step->ref, in);
  for (unsigned i = MIRGetNumOperands(step->ref); i-- > 0;) {
    MIROperand op = MIRGetOperand(step->ref, i);
    if (op.def && register_table[op.reg].unit_count == 1 && run_of(op.reg).first == old)
      return false; /* it keeps the other half */
    if (op.def || !operands_overlap(op, register_in(old)))
      continue;
    if (i >= explicit_count || op.tied || place_of(op, 1) != old)
      return false;
    set_operand_at(in, i, register_in(holder));
  }
  return encodes(code->fn, in);
}

bool can_redirect_readers(const struct code *code, const struct step *move, const struct step *last,
                          unsigned holder) {
  for (const struct step *step = move + 1; step <= last; step++) {
    struct instr in;
    /* The last reader counts too: some instructions write before they have read everything. */
    if (holder != move->move_to && has_place(&step->writes, holder))
      return false;
    if (has_place(&step->reads, move->move_to) &&
        !with_other_register(code, step, move->move_to, holder, &in))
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
  const struct step *end = &code->steps[code->blocks[move->block].end];
  bool is_constant = move->moved[0].place == NO_PLACE;
  MIROperand value = is_constant ? imm_operand(move->moved[0].constant) : register_in(holder);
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
  for (struct step *step = move + 1; step <= last; step++) {
    struct instr in;
    if (has_place(&step->reads, move->move_to) &&
        with_other_register(code, step, move->move_to, holder, &in))
      commit_step(code, step, &in);
  }
  add_place(&code->prolonged, holder);
}
