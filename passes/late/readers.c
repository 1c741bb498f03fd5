#include "passes/late/readers.h"
#include "core/analysis/forward.h"
#include "core/analysis/lanes.h"

/* ---- Literals ---- */

static bool is_literal_at(const struct function *fn, unsigned opcode, unsigned index, int64_t imm) {
  const struct slot *slot = slot_at(opcode, index);
  return (slot->takes & TAKES_LITERAL) &&
         !((slot->takes & TAKES_INLINE) && is_inline_value(fn, imm, slot->type));
}

__attribute__((flatten)) MIROperand find_literal(const struct function *fn, MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref);
  MIROperand literal = NO_OPERAND;
  if (shortcut(!has_trait(opcode, IS_SALU | IS_VALU)) ||
      has_trait(opcode, IS_VARIADIC | HAS_SIDE_EFFECTS))
    return NO_OPERAND;
  const struct slot *slots = slot_at(opcode, 0);
  for (unsigned i = layout_of(opcode)->slot_count; i-- > 0;) {
    if (shortcut(!(slots[i].takes & TAKES_LITERAL)))
      continue;
    MIRGlance op = MIRGlanceAtOperand(ref, i);
    if (!op.is_immediate || !is_literal_at(fn, opcode, i, op.value))
      continue;
    if (type_bits(slot_at(opcode, i)->type) > 32)
      return NO_OPERAND;
    literal = imm32(op.value);
  }
  return literal;
}

void read_from_register(const struct function *fn, struct instr *in, unsigned reg) {
  /* v_fmamk_f32 v0, v1, K, v0  ->  v_fmac_f32 v0, s4, v1 */
  if (in->opcode == V_FMAMK_F32 || in->opcode == V_MADMK_F32) {
    in->opcode = in->opcode == V_FMAMK_F32 ? V_FMAC_F32_e32 : V_MAC_F32_e32;
    in->src[1] = in->src[0];
    in->src[0] = reg_operand(reg);
    return;
  }
  for (unsigned i = layout_of(in->opcode)->slot_count; i-- > 0;) {
    MIROperand op = operand_at(in, i);
    if (shortcut(is_imm(op)) && is_literal_at(fn, in->opcode, i, op.imm))
      set_operand_at(in, i, reg_operand(reg));
  }
}

/* ---- Registers ---- */

/* The part of `holder` that stands for `op`, if that lies within `old`; else NO_OPERAND. */
static MIROperand counterpart(const struct function *fn, MIROperand op, MIROperand old,
                              unsigned holder) {
  struct reg_units part = units_of(op), whole = units_of(old);
  if (op.reg == old.reg)
    return reg_operand(holder);
  /* Only a VGPR's halves can be named. LLVM crashes on a copy from an SGPR's high half. */
  if (part.count == 1 && !is_vgpr(fn, reg_operand(holder)))
    return NO_OPERAND;
  return part_of(fn, reg_operand(holder), 16 * (part.first - whole.first), 16 * part.count);
}

/* Two VGPRs are known to agree only in the active lanes. A copy that names an AGPR may become more
 * instructions than it was. */
static bool takes_other_register(const struct function *fn, MIRInstrRef ref, MIROperand old,
                                 unsigned holder) {
  unsigned opcode = MIRGetOpcode(ref);
  if (opcode == COPY) {
    MIROperand dst = MIRGetOperand(ref, 0);
    return (!is_agpr(fn, dst) && !is_agpr(fn, reg_operand(holder))) ||
           (has_feature(fn, FEATURE_gfx90a_insts) && bits_of(fn, dst) == 32);
  }
  if (opcode == SI_CALL)
    return shortcut(is_sgpr(fn, old)); /* only its address is an explicit operand */
  return has_trait(opcode, IS_SALU | IS_VALU | IS_FLAT | IS_BUFFER | IS_LDS) &&
         !is_barrier(opcode) &&
         (is_sgpr(fn, old) || !(reads_other_lanes(opcode) || has_trait(opcode, IS_MFMA)));
}

/* `spare_bytes` is by how much the readers may still grow. */
static bool redirect(struct edit *edit, MIRInstrRef ref, MIROperand old, unsigned holder,
                     int *spare_bytes) {
  struct function *fn = edit->fn;
  if (!takes_other_register(fn, ref, old, holder))
    return false;
  struct instr in;
  read_instr(fn, ref, &in);
  for (unsigned i = MIRGetNumOperands(ref); i-- > 0;) {
    MIROperand op = MIRGetOperand(ref, i);
    if (op.def || !shared_units(units_of(old), units_of(op)))
      continue;
    MIROperand part = counterpart(fn, op, old, holder);
    bool is_mask = has_trait(in.opcode, VCC_IS_SRC2) && old.reg == fn->vcc;
    if (op.implicit && is_mask)
      in.src[2] = reg_operand(holder);
    else if (op.implicit || shortcut(!is_present(part)))
      return false;
    else
      set_operand_at(&in, i, part);
  }
  if (!encode_as(fn, &in, in.opcode) && *spare_bytes >= 4) {
    encode_as(fn, &in, related_opcode(in.opcode, TO_LONG_FORM));
    *spare_bytes -= 4;
  }
  return replace(edit, &in);
}

/* A load that is replayed must find its address again, so only an ALU instruction may write the
 * holder as it reads it. */
static bool may_overwrite_source(MIRInstrRef ref) {
  return MIRGetOpcode(ref) == COPY || is_one_operation(MIRGetOpcode(ref));
}

/* Walks down from `def` for as long as both registers keep their value. Most attempts fail at the
 * first reader, so whether there are others further on is asked last. */
static MIRInstrRef redirect_all(struct edit *edit, MIRInstrRef def, MIROperand old, unsigned holder,
                                MIRInstrRef skipped, int spare_bytes) {
  struct function *fn = edit->fn;
  MIRInstrRef ref = MIRGetNextInstr(def), last = NULL;
  struct access access = {0, 0};
  bool loses_holder = false;
  struct reg_set both = {{0}};
  add_named(&both, old.reg);
  add_named(&both, holder);
  for (unsigned distance = 0, count = 0;
       ref && distance < MAX_READER_DISTANCE && !access.written && !loses_holder;
       distance++, ref = MIRGetNextInstr(ref)) {
    if (shortcut(!may_touch(ref, &both, true)))
      continue;
    access = access_by(ref, units_of(old));
    loses_holder = ref != skipped && writes(ref, reg_operand(holder));
    if (!access.read)
      continue;
    if (count++ == MAX_READERS || (loses_holder && !may_overwrite_source(ref)) ||
        (ref != skipped && !redirect(edit, ref, old, holder, &spare_bytes)))
      return NULL;
    last = ref;
  }
  if (!last || is_always_live(fn, units_of(old).first) ||
      (!is_sgpr(fn, old) && !same_lanes(fn, def, last)))
    return NULL;
  uint64_t left = all_units(units_of(old)) & ~access.written;
  if (shortcut(left) && (left & live_units(fn, MIRGetInstrBlock(def), ref, units_of(old))))
    return NULL;
  return last;
}

MIRInstrRef redirect_readers(struct edit *edit, MIRInstrRef move, unsigned holder) {
  return redirect_all(edit, move, MIRGetOperand(move, 0), holder, NULL, 0);
}

bool rename_readers(struct edit *edit, MIRInstrRef def, MIROperand old, unsigned holder,
                    MIRInstrRef skipped) {
  return redirect_all(edit, def, old, holder, skipped, 4);
}
