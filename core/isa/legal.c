#include "core/isa/legal.h"

static bool adds_offset_to_frame_index(const struct instr *in) {
  return ((is_frame_index(in->src[0]) && is_imm(in->src[1])) ||
          (is_imm(in->src[0]) && is_frame_index(in->src[1]))) &&
         opcode_in(in->opcode, OPCODES(S_ADD_I32, S_ADD_U32, V_ADD_U32_e32, V_ADD_U32_e64,
                                       V_ADD_CO_U32_e32, V_ADD_CO_U32_e64));
}

bool is_frame_offset_add(const struct instr *in) {
  /* The merged add has another carry and overflow. */
  return adds_offset_to_frame_index(in) && (has_trait(in->opcode, IS_VALU) || in->scc_dead);
}

/* ---- Nothing that the copy says may be lost ---- */

static bool is_vcc(const struct function *fn, MIROperand op) {
  return is_reg(op) && op.reg == fn->vcc;
}

static bool has_place_for_all(const struct function *fn, const struct instr *in) {
  unsigned roles = layout_of(in->opcode)->roles;
  if (has_trait(in->opcode, VCC_IS_SDST)) {
    if (!is_vcc(fn, in->sdst))
      return false;
    roles |= 1u << ROLE_SDST;
  }
  if (has_trait(in->opcode, VCC_IS_SRC2)) {
    if (!is_vcc(fn, in->src[2]))
      return false;
    roles |= 1u << ROLE_SRC2;
  }

  unsigned needed = is_present(in->dst) << ROLE_DST | is_present(in->sdst) << ROLE_SDST |
                    (in->clamp != 0) << ROLE_CLAMP | (in->omod != 0) << ROLE_OMOD;
  for (unsigned n = 0; n < 3; n++)
    needed |= is_present(in->src[n]) << (ROLE_SRC0 + n) | (in->mods[n] != 0) << (ROLE_MODS0 + n);
  if (needed & ~roles)
    return false;

  for (unsigned i = 0; i < in->other_count; i++) {
    MIROperand op = in->others[i];
    bool is_default = !is_present(op) || (is_imm(op) && op.imm == 0);
    if (!is_default && index_of_name(in->opcode, in->other_names[i]) < 0)
      return false;
  }
  return true;
}

/* ---- Each operand by itself ---- */

static bool agpr_fits(const struct function *fn, const struct instr *in) {
  return !has_trait(in->opcode, MAY_LOAD | MAY_STORE) || has_feature(fn, FEATURE_gfx90a_insts);
}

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

static bool sgpr_fits(const struct function *fn, const struct instr *in, unsigned index,
                      MIROperand op, int wanted) {
  if (in->opcode == V_ACCVGPR_WRITE_B32_e64)
    return has_feature(fn, FEATURE_gfx90a_insts);
  if (has_trait(in->opcode, IS_SDWA) && !slot_at(in->opcode, index)->is_def &&
      !has_feature(fn, FEATURE_sdwa_scalar))
    return false;
  /* SOPK names the register that it reads in the field of the destination. */
  if (is_source_only(op.reg) && has_trait(in->opcode, IS_SOPK))
    return false;
  /* A scalar operation on 64 bits would fetch this as a pair. */
  if (op.reg == SRC_FLAT_SCRATCH_BASE_HI && has_trait(in->opcode, IS_SALU) &&
      (bits_of(fn, in->dst) == 64 || type_bits(source_type(in->opcode, 0)) == 64))
    return false;
  /* A true16 source names an SGPR whole, and reads its low half. */
  if (class_table[wanted].bits == 16 && bits_of(fn, op) == 32)
    return class_table[wanted].banks & BANK_SGPR;
  return lies_in(fn, op, wanted);
}

static bool register_fits(const struct function *fn, const struct instr *in, unsigned index,
                          MIROperand op) {
  int wanted = MIRGetOperandClass(fn->ref, in->opcode, index);
  /* Without a class, a slot is either anything (COPY) or a field that only takes immediates. */
  if (wanted == MIRNoClass)
    return !slot_at(in->opcode, index)->type && !has_trait(in->opcode, IS_SALU | IS_VALU);
  unsigned banks = banks_of(fn, op);
  if (banks == BANK_SGPR)
    return sgpr_fits(fn, in, index, op, wanted);
  return (banks != BANK_AGPR || agpr_fits(fn, in)) && lies_in(fn, op, wanted);
}

bool takes_instead(const struct function *fn, unsigned opcode, unsigned index, unsigned reg) {
  struct instr in; /* register_fits() reads no more of it for an ordinary register */
  in.opcode = opcode;
  in.dst = NO_OPERAND;
  return register_fits(fn, &in, index, reg_operand(reg));
}

static bool takes_as_inline(const struct function *fn, const struct slot *slot, MIROperand op) {
  return (slot->takes & TAKES_INLINE) && is_inline(fn, op, slot->type);
}

/* Whether the hardware reads the slot at another type than the one that LLVM encodes it at. The two
 * agree only on the inline integers. */
static bool is_mistyped(const struct instr *in, const struct slot *slot) {
  if (slot->role == ROLE_SRC0)
    return opcode_in(in->opcode, OPCODES(S_CEIL_F16, S_FLOOR_F16, S_RNDNE_F16, S_TRUNC_F16,
                                         S_CVT_F32_F16, S_CVT_HI_F32_F16));
  return opcode_in(in->opcode, OPCODES(V_LDEXP_F16_e64, V_LDEXP_F16_t16_e64, V_LDEXP_F16_fake16_e64,
                                       V_CMP_CLASS_F16_t16_e64, V_CMP_CLASS_F16_fake16_e64));
}

static bool inline_fits(const struct function *fn, const struct instr *in, const struct slot *slot,
                        int64_t imm) {
  if (!is_inline_value(fn, sign_extend(imm, type_bits(slot->type)), TYPE_I16) &&
      is_mistyped(in, slot))
    return false;
  if (has_trait(in->opcode, IS_SDWA))
    return has_feature(fn, FEATURE_sdwa_scalar);
  if (has_trait(in->opcode, IS_MFMA) && slot->role == ROLE_SRC2)
    return !has_feature(fn, FEATURE_mfma_inline_literal_bug);
  /* These read an inline constant as an f32. */
  return !opcode_in(in->opcode, OPCODES(V_S_EXP_F16_e64, V_S_LOG_F16_e64, V_S_RCP_F16_e64,
                                        V_S_RSQ_F16_e64, V_S_SQRT_F16_e64));
}

static bool literal_fits(const struct function *fn, const struct instr *in, const struct slot *slot,
                         MIROperand op) {
  if (!(slot->takes & TAKES_LITERAL) || has_trait(in->opcode, IS_DPP))
    return false;
  /* This is split into two moves, each with a constant of its own. */
  if (in->opcode == AV_MOV_B64_IMM_PSEUDO)
    return is_imm(op) && is_inline_value(fn, op.imm, TYPE_I32) &&
           is_inline_value(fn, (int64_t)((uint64_t)op.imm >> 32), TYPE_I32);
  bool is_long = has_trait(in->opcode, IS_VOP3);
  if (is_long && !has_feature(fn, FEATURE_vop3_literal))
    return false;
  if (!is_imm(op))
    return true;
  /* LLVM would encode this as an inline f32, which has another low half. */
  if (slot->type == TYPE_I16 && is_inline_value(fn, op.imm, TYPE_I32))
    return false;
  unsigned bytes = literal_bytes(fn, op.imm, slot->type);
  return bytes == 4 || (bytes == 8 && !is_long);
}

static bool constant_fits(const struct function *fn, const struct instr *in, unsigned index,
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
    return in->opcode != COPY && MIRGetOperandClass(fn->ref, in->opcode, index) == MIRNoClass;
  if (takes_as_inline(fn, slot, op))
    return inline_fits(fn, in, slot, op.imm);
  return literal_fits(fn, in, slot, op);
}

/* In SSA form the two-address pass will still make them one register. */
static bool tie_holds(const struct function *fn, MIROperand def, MIROperand use) {
  return same_register(def, use) || (fn->is.ssa && is_virtual(def) && is_virtual(use));
}

static bool operand_fits(const struct function *fn, const struct instr *in, unsigned index) {
  const struct slot *slot = slot_at(in->opcode, index);
  if (is_modifier(slot->role))
    return true;
  MIROperand op = operand_at(in, index);
  if (slot->tied_to >= 0 && !tie_holds(fn, operand_at(in, slot->tied_to), op))
    return false;
  /* LLVM's operand class is that of gfx1150, the first chip to take more than a VGPR here. */
  if (has_trait(in->opcode, IS_DPP) && slot->role == ROLE_SRC1 && !is_vgpr(fn, op) &&
      !has_feature(fn, FEATURE_dpp_src1_sgpr))
    return false;
  if (is_reg(op))
    return register_fits(fn, in, index, op);
  return is_present(op) && !slot->is_def && constant_fits(fn, in, index, op);
}

/* ---- The operands together ---- */

/* The number of different literals, and the bytes of the longest. */
static unsigned count_literals(const struct function *fn, const struct instr *in, unsigned *bytes) {
  MIROperand first = NO_OPERAND;
  unsigned count = 0;
  *bytes = 0;
  for (unsigned i = 0; i < layout_of(in->opcode)->slot_count; i++) {
    const struct slot *slot = slot_at(in->opcode, i);
    if (!(slot->takes & TAKES_LITERAL))
      continue;
    MIROperand op = operand_at(in, i);
    if (is_reg(op) || takes_as_inline(fn, slot, op))
      continue;
    /* Two frame indices may each need their own register, even if they are equal. */
    if (!count || is_frame_index(op) || !same_operand(first, op))
      count++;
    first = op;
    if (*bytes < 8)
      *bytes = is_imm(op) && literal_bytes(fn, op.imm, slot->type) != 4 ? 8 : 4;
  }
  return count == 2 && adds_offset_to_frame_index(in) ? 1 : count;
}

static unsigned constant_bus_limit(const struct function *fn, unsigned opcode) {
  if (fn->generation < GFX10)
    return 1;
  switch (opcode) {
  case V_LSHLREV_B64_e64:
  case V_LSHLREV_B64_pseudo_e32:
  case V_LSHLREV_B64_pseudo_e64:
  case V_LSHRREV_B64_e64:
  case V_ASHRREV_I64_e64:
    return 1;
  default:
    return 2;
  }
}

static bool crosses_bus(const struct function *fn, const struct instr *in, MIROperand op) {
  if (!is_sgpr(fn, op) || op.reg == SGPR_NULL || op.reg == SGPR_NULL64 || op.reg == LDS_DIRECT)
    return false;
  return !(in->opcode == V_WRITELANE_B32 && op.reg == M0); /* M0 has its own path there */
}

/* Such a pseudo expands to several instructions, of which the vector one does not read M0. */
static bool sets_own_m0(unsigned opcode) {
  return has_trait(opcode, INDEXES_REGISTERS) && layout_of(opcode)->implicit_defs[0] == M0;
}

/* The number of different scalar registers that a VALU instruction reads. */
static unsigned count_scalar_reads(const struct function *fn, const struct instr *in) {
  MIROperand sources[3 + MAX_OTHER_OPERANDS + MAX_IMPLICIT];
  unsigned source_count = 0, count = 0;
  for (unsigned n = 0; n < 3; n++)
    sources[source_count++] = in->src[n];
  for (unsigned i = 0; i < in->other_count; i++)
    if (is_reg(in->others[i]) && !in->others[i].def)
      sources[source_count++] = in->others[i];
  for (const uint16_t *reg = layout_of(in->opcode)->implicit_uses; *reg; reg++)
    if (*reg == VCC || (*reg == M0 && !sets_own_m0(in->opcode)))
      sources[source_count++] = reg_operand(*reg == VCC ? fn->vcc : *reg);

  for (unsigned i = 0; i < source_count; i++) {
    bool is_new = crosses_bus(fn, in, sources[i]);
    for (unsigned j = 0; j < i && is_new; j++)
      is_new = !same_register(sources[i], sources[j]);
    count += is_new;
  }
  return count;
}

/* One bit of a memory instruction says whether all of its data is in AGPRs. */
static bool data_banks_agree(const struct function *fn, const struct instr *in) {
  unsigned banks = banks_of(fn, in->dst) & ~BANK_SGPR;
  for (unsigned i = 0; i < in->other_count; i++) {
    unsigned name = in->other_names[i];
    if (name != NAME_vdata && name != NAME_data0 && name != NAME_data1)
      continue;
    unsigned data = banks_of(fn, in->others[i]);
    if (banks && (banks == BANK_AGPR) != (data == BANK_AGPR))
      return false;
    banks = data;
  }
  return true;
}

/* On gfx12, packed f32 arithmetic reads only one dword of an SGPR pair, for both halves. */
static bool packed_scalars_fit(const struct function *fn, const struct instr *in) {
  for (unsigned n = 0; n < 3 && fn->generation >= GFX12; n++)
    if (source_type(in->opcode, n) == TYPE_V2B32 && is_sgpr(fn, in->src[n]) &&
        (in->mods[n] & (MOD_OP_SEL | MOD_OP_SEL_HI)) && has_trait(in->opcode, IS_VOP3P))
      return false;
  return true;
}

/* The chip has what instruction selection chose, and where there are AGPRs, the write to them. No
 * chip has v_mad without v_madak and v_madmk. */
static bool opcode_is_known(const struct instr *in) {
  unsigned old = in->ref ? MIRGetOpcode(in->ref) : NO_OPCODE;
  return old == in->opcode || in->opcode == V_ACCVGPR_WRITE_B32_e64 ||
         (old == V_MAD_F32_e64 && (in->opcode == V_MADAK_F32 || in->opcode == V_MADMK_F32)) ||
         (old == V_MAD_F16_e64 && (in->opcode == V_MADAK_F16 || in->opcode == V_MADMK_F16));
}

bool encodes(const struct function *fn, const struct instr *in) {
  if (in->opcode == NO_OPCODE || has_trait(in->opcode, IS_VARIADIC))
    return false;
  if ((!opcode_is_known(in) && !has_opcode(fn, in->opcode)) || !has_place_for_all(fn, in))
    return false;
  for (unsigned i = layout_of(in->opcode)->slot_count; i-- > 0;)
    if (!operand_fits(fn, in, i))
      return false;

  unsigned bytes, literals = count_literals(fn, in, &bytes);
  if (literals > 1)
    return false;
  if (has_trait(in->opcode, MAY_LOAD | MAY_STORE))
    return data_banks_agree(fn, in);
  if (!has_trait(in->opcode, IS_VALU))
    return true;
  return literals + count_scalar_reads(fn, in) <= constant_bus_limit(fn, in->opcode) &&
         packed_scalars_fit(fn, in);
}

bool encode_as(const struct function *fn, struct instr *in, unsigned opcode) {
  if (opcode == NO_OPCODE)
    return false;
  struct instr trial;
  copy_instr(&trial, in);
  trial.opcode = opcode;
  if (!encodes(fn, &trial) && !(commute(fn, &trial) && encodes(fn, &trial)))
    return false;
  copy_instr(in, &trial);
  return true;
}

unsigned instr_size(const struct function *fn, const struct instr *in) {
  /* LLVM counts the literal of some VOP2 opcodes in their size, and that of others not. */
  unsigned size = has_trait(in->opcode, IS_VOP2) ? 4 : layout_of(in->opcode)->size;
  unsigned bytes;
  count_literals(fn, in, &bytes);
  return size + bytes;
}

bool scratch_offset_fits(const struct function *fn, int64_t offset) {
  if (offset < 0 && has_feature(fn, FEATURE_negative_scratch_offset_bug))
    return false;
  if (offset < 0 && offset % 4 && has_feature(fn, FEATURE_negative_unaligned_scratch_offset_bug))
    return false;
  return fits_signed(offset, fn->generation >= GFX12 ? 24 : fn->generation == GFX10 ? 12 : 13);
}

bool buffer_offset_fits(const struct function *fn, int64_t offset) {
  return fits_unsigned(offset, fn->generation >= GFX12 ? 23 : 12);
}
