#include "passes/late/readers.h"
#include "core/analysis/lanes.h"

/* ---- Literals ---- */

static bool is_literal_at(const struct function *fn, unsigned opcode, unsigned index, int64_t imm) {
  const struct slot *slot = slot_at(opcode, index);
  return (slot->takes & TAKES_LITERAL) &&
         !((slot->takes & TAKES_INLINE) && is_inline_value(fn, imm, slot->type));
}

bool find_literal(const struct function *fn, MIRInstrRef ref, int32_t *literal) {
  unsigned opcode = MIRGetOpcode(ref);
  bool found = false;
  if (!has_trait(opcode, IS_SALU | IS_VALU) || has_trait(opcode, IS_VARIADIC | HAS_SIDE_EFFECTS))
    return false;
  for (unsigned i = layout_of(opcode)->slot_count; i-- > 0;) {
    MIRGlance op = MIRGlanceAtOperand(ref, i);
    if (!op.is_immediate || !is_literal_at(fn, opcode, i, op.value))
      continue;
    if (type_bits(slot_at(opcode, i)->type) > 32)
      return false;
    *literal = (int32_t)op.value;
    found = true;
  }
  return found;
}

bool read_from_register(const struct function *fn, struct instr *in, unsigned reg) {
  /* v_fmamk_f32 v0, v1, K, v0  ->  v_fmac_f32 v0, s4, v1 */
  if (in->opcode == V_FMAMK_F32 || in->opcode == V_MADMK_F32) {
    in->opcode = in->opcode == V_FMAMK_F32 ? V_FMAC_F32_e32 : V_MAC_F32_e32;
    in->src[1] = in->src[0];
    in->src[0] = reg_operand(reg);
    return same_register(in->dst, in->src[2]) && encodes(fn, in);
  }
  for (unsigned i = layout_of(in->opcode)->slot_count; i-- > 0;) {
    MIROperand op = operand_at(in, i);
    if (is_imm(op) && is_literal_at(fn, in->opcode, i, op.imm))
      set_operand_at(in, i, reg_operand(reg));
  }
  return encodes(fn, in);
}

/* ---- Registers ---- */

static bool redirect(struct edit *edit, MIRInstrRef ref, MIROperand old, unsigned holder) {
  struct instr in;
  read_instr(edit->fn, ref, &in);
  /* Two VGPRs are known to agree only in the active lanes. */
  if (!has_trait(in.opcode, IS_SALU | IS_VALU | IS_FLAT | IS_BUFFER | IS_LDS) ||
      has_trait(in.opcode, IS_VARIADIC | HAS_SIDE_EFFECTS) ||
      (is_vgpr(edit->fn, old) && (reads_other_lanes(in.opcode) || has_trait(in.opcode, IS_MFMA))))
    return false;
  for (unsigned i = MIRGetNumOperands(ref); i-- > 0;) {
    MIROperand op = MIRGetOperand(ref, i);
    if (op.def || !operands_overlap(op, old))
      continue;
    if (op.implicit || op.reg != old.reg)
      return false;
    set_operand_at(&in, i, reg_operand(holder));
  }
  return replace(edit, &in);
}

MIRInstrRef redirect_readers(struct edit *edit, MIRInstrRef move, unsigned holder) {
  enum { MAX_READERS = 16 };
  MIROperand old = MIRGetOperand(move, 0);
  MIRInstrRef readers[MAX_READERS];
  unsigned count = find_readers(edit->fn, move, old, readers, MAX_READERS);
  if (!count || count == UNKNOWN_READERS)
    return NULL;
  MIRInstrRef last = readers[count - 1];
  /* The last reader counts too: a load that is replayed must find its address again. */
  for (MIRInstrRef ref = last; ref != move; ref = MIRGetPreviousInstr(ref))
    if (writes(ref, reg_operand(holder)) || (ref != last && writes(ref, old)))
      return NULL;
  if (is_vgpr(edit->fn, old) && !same_lanes(edit->fn, move, last))
    return NULL;
  for (unsigned i = 0; i < count; i++)
    if (!redirect(edit, readers[i], old, holder))
      return NULL;
  return last;
}
