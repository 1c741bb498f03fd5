/* Which registers and constants each slot takes. */
#include "core/isa/slots.h"

bool adds_offset_to_frame_index(const struct instr *in) {
  return ((is_frame_index(in->src[0]) && is_imm(in->src[1])) ||
          (is_imm(in->src[0]) && is_frame_index(in->src[1]))) &&
         opcode_in(in->opcode, OPCODES(S_ADD_I32, S_ADD_U32, V_ADD_U32_e32, V_ADD_U32_e64,
                                       V_ADD_CO_U32_e32, V_ADD_CO_U32_e64));
}

bool is_frame_offset_add(const struct instr *in) {
  /* The merged add has another carry and overflow. */
  return adds_offset_to_frame_index(in) && (has_trait(in->opcode, IS_VALU) || in->scc_dead);
}

bool is_as_selected(const struct instr *in, unsigned index) {
  if (!in->ref || MIRGetOpcode(in->ref) != in->opcode || index >= MIRGetNumOperands(in->ref))
    return false;
  enum role role = slot_at(in->opcode, index)->role;
  int mods = role >= ROLE_SRC0 && role <= ROLE_SRC2
                 ? index_of_role(in->opcode, role - ROLE_SRC0 + ROLE_MODS0)
                 : -1;
  return same_operand(MIRGetOperand(in->ref, index), operand_at(in, index)) &&
         (mods < 0 || is_as_selected(in, mods));
}

/* ---- Registers ---- */

/* These have numbers above 127, which only a source field is wide enough for. */
static bool is_source_only(unsigned reg) {
  switch (reg) {
  case SRC_EXECZ:
  case SRC_VCCZ:
  case SRC_SCC:
  case SRC_POPS_EXITING_WAVE_ID:
  case SRC_PRIVATE_BASE_LO:
  case SRC_PRIVATE_LIMIT_LO:
  case SRC_SHARED_BASE_LO:
  case SRC_SHARED_LIMIT_LO:
  case SRC_FLAT_SCRATCH_BASE_LO:
  case SRC_FLAT_SCRATCH_BASE_HI:
    return true;
  default:
    return false;
  }
}

static bool lies_in(const struct function *fn, MIROperand op, int wanted) {
  return is_virtual(op) ? narrowed_class(fn, op, wanted) != MIRNoClass
                        : MIRClassContains(fn->ref, wanted, op.reg);
}

static bool sgpr_fits(const struct function *fn, const struct instr *in, const struct slot *slot,
                      MIROperand op, int wanted) {
  if (in->opcode == V_ACCVGPR_WRITE_B32_e64 && !slot->is_def)
    return has_feature(fn, FEATURE_gfx90a_insts) && bits_of(fn, op) == 32;
  /* gfx8's SDWA has no scalar sources, and its compares write only VCC. */
  if (has_trait(in->opcode, IS_SDWA) && !has_feature(fn, FEATURE_sdwa_scalar))
    return slot->is_def && op.reg == VCC;
  /* LLVM's operand class is that of gfx1150, the first chip to take more than a VGPR here. */
  if (has_trait(in->opcode, IS_DPP) && slot->role == ROLE_SRC1 &&
      !has_feature(fn, FEATURE_dpp_src1_sgpr))
    return false;
  /* SOPK names the register that it reads in the field of the destination. */
  if (has_trait(in->opcode, IS_SOPK) && is_source_only(op.reg))
    return false;
  /* A scalar operation on 64 bits would fetch this as a pair. */
  if (op.reg == SRC_FLAT_SCRATCH_BASE_HI && has_trait(in->opcode, IS_SALU) &&
      (bits_of(fn, in->dst) == 64 || type_bits(source_type(in->opcode, 0)) == 64))
    return false;
  /* On gfx12, packed f32 arithmetic reads only one dword of an SGPR pair, for both halves. */
  if (slot->type == TYPE_V2B32 && fn->generation >= GFX12 && has_trait(in->opcode, IS_VOP3P) &&
      (in->mods[slot->role - ROLE_SRC0] & (MOD_OP_SEL | MOD_OP_SEL_HI)))
    return false;
  /* A true16 source names an SGPR whole, and reads its low half. */
  if (class_table[wanted].bits == 16 && bits_of(fn, op) == 32)
    return class_table[wanted].banks & BANK_SGPR;
  return lies_in(fn, op, wanted);
}

bool register_fits(const struct function *fn, const struct instr *in, unsigned index, MIROperand op,
                   unsigned banks) {
  const struct slot *slot = slot_at(in->opcode, index);
  int wanted = MIRGetOperandClass(fn->ref, in->opcode, index);
  /* Without a class, a slot is either anything (COPY) or a field that only takes immediates. */
  if (wanted == MIRNoClass)
    return !slot->type && !has_trait(in->opcode, IS_SALU | IS_VALU) &&
           !(banks == BANK_SGPR && is_high_half(op));
  if (banks == BANK_SGPR)
    return sgpr_fits(fn, in, slot, op, wanted);
  if (banks == BANK_AGPR && has_trait(in->opcode, MAY_LOAD | MAY_STORE) &&
      !has_feature(fn, FEATURE_gfx90a_insts))
    return false;
  return lies_in(fn, op, wanted);
}

/* ---- Constants ---- */

static bool inline_fits(const struct function *fn, const struct instr *in,
                        const struct slot *slot) {
  if (has_trait(in->opcode, IS_DPP) && slot->role == ROLE_SRC1)
    return has_feature(fn, FEATURE_dpp_src1_sgpr);
  if (has_trait(in->opcode, IS_MFMA) && slot->role == ROLE_SRC2)
    return !has_feature(fn, FEATURE_mfma_inline_literal_bug);
  return true;
}

/* The bytes of literal that an address needs, which the linker patches in at its full width. */
static unsigned address_bytes(const struct function *fn, MIROperand op, enum value_type type) {
  if (type == TYPE_I32 || type == TYPE_F32)
    return 4;
  return type == TYPE_I64 && !is_frame_index(op) && has_feature(fn, FEATURE_64_bit_literals) ? 8
                                                                                             : 0;
}

static bool literal_fits(const struct function *fn, const struct instr *in, const struct slot *slot,
                         MIROperand op) {
  if (!(slot->takes & TAKES_LITERAL) || has_trait(in->opcode, IS_DPP))
    return false;
  unsigned bytes =
      is_imm(op) ? literal_bytes(fn, op.imm, slot->type) : address_bytes(fn, op, slot->type);
  if (has_trait(in->opcode, IS_VOP3))
    return bytes == 4 && has_feature(fn, FEATURE_vop3_literal);
  return bytes != 0;
}

bool constant_fits(const struct function *fn, const struct instr *in, unsigned index,
                   MIROperand op) {
  const struct slot *slot = slot_at(in->opcode, index);
  if (slot->type == TYPE_SIMM16)
    return is_imm(op) && fits_signed(op.imm, 16);
  if (slot->type == TYPE_UIMM16)
    return is_imm(op) && fits_unsigned(op.imm, 16);
  /* Frame lowering makes an address of this. */
  if (is_frame_index(op) && has_trait(in->opcode, IS_BUFFER | IS_SCRATCH))
    return slot->name == NAME_vaddr || slot->name == NAME_saddr;
  if (is_frame_index(op) && is_frame_offset_add(in))
    return true;
  if (slot->type == TYPE_NONE)
    return (in->opcode != COPY && MIRGetOperandClass(fn->ref, in->opcode, index) == MIRNoClass &&
            (!is_imm(op) || field_fits(fn, in, index, op.imm))) ||
           is_as_selected(in, index);
  /* LLVM's verifier allows SDWA no constant. An indexed access, other than a write of a VGPR,
   * expands to code that needs its scalar in a register. */
  if (has_trait(in->opcode, IS_SDWA) ||
      (has_trait(in->opcode, INDEXES_REGISTERS) &&
       !(has_trait(in->opcode, IS_VALU) && slot_at(in->opcode, 1)->tied_to >= 0) &&
       class_table[MIRGetOperandClass(fn->ref, in->opcode, index)].banks == BANK_SGPR))
    return false;
  /* This is split into two moves, each with an inline constant of its own. The high half of an
   * inline f64 need not be one. */
  if (in->opcode == AV_MOV_B64_IMM_PSEUDO)
    return is_imm(op) && is_inline_value(fn, op.imm, TYPE_I32) &&
           is_inline_value(fn, (int64_t)((uint64_t)op.imm >> 32), TYPE_I32);
  bool is_free = (slot->takes & TAKES_INLINE) && is_inline(fn, op, slot->type);
  if (!(is_free ? inline_fits(fn, in, slot) : literal_fits(fn, in, slot, op)))
    return false;
  /* A literal dword arrives as it is. */
  if (!is_free && !op.subreg && (slot->type == TYPE_I32 || slot->type == TYPE_F32))
    return true;
  return !is_imm(op) || constant_means_the_same(fn, in, slot, op) || is_as_selected(in, index);
}
