#include "core/isa/legal.h"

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

  for (unsigned role = 0; role < ROLE_MODS0; role++)
    if (is_present(in->by_role[role]) && !(roles >> role & 1))
      return false;
  for (unsigned role = has_modifiers(in) ? ROLE_MODS0 : ROLE_OTHER; role < ROLE_OTHER; role++)
    if (in->modifiers[role - ROLE_MODS0] && !(roles >> role & 1))
      return false;

  for (unsigned i = 0; i < in->other_count; i++) {
    MIROperand op = in->others[i];
    bool is_default = !is_present(op) || same_operand(op, default_operand(in->other_names[i]));
    if (!is_default && index_of_name(in->opcode, in->other_names[i]) < 0)
      return false;
  }
  return true;
}

/* ---- What the operands share ---- */

/* The literals and the scalar registers that an instruction reads. */
struct scalars {
  unsigned literal_count, literal_bytes;
  MIROperand literal; /* the last one */
  int64_t encoded;    /* as the code holds it */
  unsigned register_count;
  MIROperand registers[3]; /* one more than any constant bus carries */
};

static bool is_literal_in(const struct function *fn, const struct slot *slot, MIROperand op) {
  return (slot->takes & TAKES_LITERAL) && !is_reg(op) &&
         !((slot->takes & TAKES_INLINE) && is_inline(fn, op, slot->type));
}

static void add_literal(const struct function *fn, struct scalars *scalars, const struct slot *slot,
                        MIROperand op) {
  unsigned bits = type_bits(slot->type);
  /* v_fmaak_f64 and v_fmamk_f64 always hold all 64 bits. */
  bool is_wide = bits == 64 && (!is_imm(op) || !(slot->takes & TAKES_INLINE) ||
                                literal_bytes(fn, op.imm, slot->type) != 4);
  int64_t encoded = op.imm;
  if (is_imm(op) && !is_wide)
    encoded =
        bits == 16 ? (uint16_t)op.imm : (uint32_t)(op.imm >> (slot->type == TYPE_F64 ? 32 : 0));
  /* Two sources share a literal only if they need the same bits, and for LLVM's verifier spell them
   * alike. Two frame indices may each need their own register, even if they are equal. */
  if (!scalars->literal_count || is_frame_index(op) || !same_operand(scalars->literal, op) ||
      encoded != scalars->encoded)
    scalars->literal_count++;
  scalars->literal = op;
  scalars->encoded = encoded;
  if (scalars->literal_bytes < 8)
    scalars->literal_bytes = is_wide ? 8 : 4;
}

static void add_scalar_register(struct scalars *scalars, MIROperand op) {
  if (op.reg == SGPR_NULL || op.reg == SGPR_NULL64 || op.reg == LDS_DIRECT)
    return;
  for (unsigned i = 0; i < scalars->register_count; i++)
    if (same_operand(scalars->registers[i], op))
      return;
  if (scalars->register_count < 3)
    scalars->registers[scalars->register_count++] = op;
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

/* Such a pseudo expands to several instructions, of which the vector one does not read M0. */
static bool sets_own_m0(unsigned opcode) {
  return has_trait(opcode, INDEXES_REGISTERS) && layout_of(opcode)->implicit_defs[0] == M0;
}

static bool scalars_fit(const struct function *fn, const struct instr *in) {
  struct scalars scalars;
  scalars.literal_count = scalars.literal_bytes = scalars.register_count = 0;
  const struct layout *layout = layout_of(in->opcode);
  const struct slot *slots = slot_at(in->opcode, 0);
  for (unsigned i = layout->slot_count; i-- > 0;) {
    const struct slot *slot = &slots[i];
    if (is_modifier(slot->role) || slot->is_def)
      continue;
    MIROperand op = slot->role < ROLE_MODS0 ? in->by_role[slot->role] : other_operand_at(in, i);
    /* v_writelane has a path of its own for M0. */
    if (is_sgpr(fn, op) && !(op.reg == M0 && in->opcode == V_WRITELANE_B32))
      add_scalar_register(&scalars, op);
    else if (is_literal_in(fn, slot, op))
      add_literal(fn, &scalars, slot, op);
  }
  if (scalars.literal_count == 2 && adds_offset_to_frame_index(in))
    scalars.literal_count = 1;
  if (!has_trait(in->opcode, IS_VALU) || has_trait(in->opcode, MAY_LOAD | MAY_STORE) ||
      scalars.literal_count > 1)
    return scalars.literal_count <= 1;
  for (const uint16_t *reg = layout->implicit_uses; *reg; reg++)
    if (*reg == VCC || (*reg == M0 && !sets_own_m0(in->opcode)))
      add_scalar_register(&scalars, reg_operand(*reg == VCC ? fn->vcc : *reg));
  return scalars.literal_count + scalars.register_count <= constant_bus_limit(fn, in->opcode);
}

static bool has_implicit_scalar(unsigned opcode) {
  const uint16_t *reg = layout_of(opcode)->implicit_uses;
  while (*reg && *reg != VCC && *reg != M0)
    reg++;
  return *reg;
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

/* With ECC on, a d16 load overwrites the other half too. A chip that has ECC may have it on. */
static bool keeps_other_half(const struct function *fn, const struct instr *in) {
  return !has_trait(in->opcode, LOADS_HALF) || !has_feature(fn, FEATURE_sramecc_support) ||
         (in->ref && has_trait(MIRGetOpcode(in->ref), LOADS_HALF));
}

static bool spares_its_sources(const struct instr *in) {
  for (unsigned n = 0; n < 3; n++) {
    int index = index_of_role(in->opcode, ROLE_SRC0 + n);
    if (index >= 0 && slot_at(in->opcode, index)->tied_to < 0 && !in->src[n].undef &&
        is_physical(in->dst) && operands_overlap(in->dst, in->src[n]))
      return false;
  }
  return true;
}

/* v_div_scale scales its numerator or its denominator, and tells which by the register. */
static bool scales_own_source(const struct instr *in) {
  return !is_reg(in->src[0]) || !is_reg(in->src[1]) || !is_reg(in->src[2]) ||
         in->src[0].reg == in->src[1].reg || in->src[0].reg == in->src[2].reg;
}

/* ---- The whole instruction ---- */

/* The chip has what instruction selection chose, and where there are AGPRs, the write to them. No
 * chip has v_mad without v_madak and v_madmk, or scattered image addresses without a tuple. A
 * VOPD opcode comes from make_dual_issue(), which sees to all that its halves demand. */
static bool opcode_is_known(const struct instr *in) {
  unsigned old = in->ref ? MIRGetOpcode(in->ref) : NO_OPCODE;
  return old == in->opcode || in->opcode == V_ACCVGPR_WRITE_B32_e64 || is_dual_issue(in->opcode) ||
         (old == V_MAD_F32_e64 && (in->opcode == V_MADAK_F32 || in->opcode == V_MADMK_F32)) ||
         (old == V_MAD_F16_e64 && (in->opcode == V_MADAK_F16 || in->opcode == V_MADMK_F16)) ||
         (has_trait(in->opcode, IS_IMAGE) &&
          related_opcode(old, TO_SEQUENTIAL_IMAGE) == in->opcode);
}

/* In SSA form the two-address pass will still make them one register. */
static bool tie_holds(const struct function *fn, MIROperand def, MIROperand use) {
  return same_register(def, use) || (fn->is.ssa && is_virtual(def) && is_virtual(use));
}

/* Counts the operand if it is a literal, or takes the constant bus. */
__attribute__((always_inline)) static inline bool
operand_fits(const struct function *fn, const struct instr *in, const struct slot *slot,
             unsigned index, unsigned *scalar_count) {
  MIROperand op = slot->role < ROLE_MODS0 ? in->by_role[slot->role] : other_operand_at(in, index);
  if (slot->tied_to >= 0 && !tie_holds(fn, operand_at(in, slot->tied_to), op))
    return false;
  if (!is_reg(op)) {
    *scalar_count += is_literal_in(fn, slot, op);
    return is_present(op) && !slot->is_def && constant_fits(fn, in, index, op);
  }
  if (slot->takes_any_vgpr && is_any_vgpr(fn, op))
    return true;
  unsigned banks = banks_of(fn, op);
  *scalar_count += banks == BANK_SGPR && !slot->is_def && has_trait(in->opcode, IS_VALU);
  return register_fits(fn, in, index, op, banks);
}

__attribute__((noinline)) static bool special_operands_agree(const struct function *fn,
                                                             const struct instr *in) {
  if (has_trait(in->opcode, MAY_LOAD | MAY_STORE))
    return data_banks_agree(fn, in) && keeps_other_half(fn, in);
  if (!has_trait(in->opcode, IS_VALU))
    return true;
  if ((has_modifiers(in) || has_trait(in->opcode, IS_DOT)) && !modifiers_fit(fn, in))
    return false;
  if (has_trait(in->opcode, CLOBBERS_EARLY) && !spares_its_sources(in))
    return false;
  return (in->opcode != V_DIV_SCALE_F32_e64 && in->opcode != V_DIV_SCALE_F64_e64) ||
         scales_own_source(in);
}

/* Plain arithmetic has no demands on its operands together. */
static bool operands_agree(const struct function *fn, const struct instr *in) {
  bool is_plain = !has_trait(in->opcode, MAY_LOAD | MAY_STORE | IS_DOT | CLOBBERS_EARLY) &&
                  !has_modifiers(in) && in->opcode != V_DIV_SCALE_F32_e64 &&
                  in->opcode != V_DIV_SCALE_F64_e64;
  return is_plain || special_operands_agree(fn, in);
}

bool encodes(const struct function *fn, const struct instr *in) {
  if (in->opcode == NO_OPCODE || has_trait(in->opcode, IS_VARIADIC) ||
      !(has_opcode(fn, in->opcode) || opcode_is_known(in)) || !has_place_for_all(fn, in))
    return false;
  const struct slot *slots = slot_at(in->opcode, 0);
  unsigned scalar_count = 0;
  for (unsigned i = layout_of(in->opcode)->slot_count; i-- > 0;)
    if (!is_modifier(slots[i].role) && !operand_fits(fn, in, &slots[i], i, &scalar_count))
      return false;
  /* Every instruction has room for one. */
  bool has_room = !scalar_count || (scalar_count == 1 && !has_implicit_scalar(in->opcode));
  return operands_agree(fn, in) && (has_room || scalars_fit(fn, in));
}

bool still_encodes(const struct function *fn, const struct instr *in, unsigned index) {
  const struct slot *slot = slot_at(in->opcode, index);
  unsigned scalar_count = 0;
  return (is_modifier(slot->role) || operand_fits(fn, in, slot, index, &scalar_count)) &&
         operands_agree(fn, in) && (!scalar_count || scalars_fit(fn, in));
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

bool encode_somehow(const struct function *fn, struct instr *in) {
  return encode_as(fn, in, in->opcode) || encode_as(fn, in, opcode_info(in->opcode)->short_form) ||
         encode_as(fn, in, related_opcode(in->opcode, TO_LONG_FORM));
}

unsigned instr_size(const struct function *fn, const struct instr *in) {
  /* LLVM counts the literal of some VOP2 opcodes in their size, and that of others not. */
  unsigned size = has_trait(in->opcode, IS_VOP2) ? 4 : layout_of(in->opcode)->size;
  struct scalars scalars;
  scalars.literal_count = scalars.literal_bytes = 0;
  for (unsigned n = 0; n < 3; n++) {
    int index = index_of_role(in->opcode, ROLE_SRC0 + n);
    if (index >= 0 && is_literal_in(fn, slot_at(in->opcode, index), in->src[n]))
      add_literal(fn, &scalars, slot_at(in->opcode, index), in->src[n]);
  }
  /* The sources of a dual-issue pair have no roles. */
  for (unsigned i = 0; i < in->other_count && has_trait(in->opcode, IS_VALU); i++) {
    int index = is_imm(in->others[i]) ? index_of_name(in->opcode, in->other_names[i]) : -1;
    if (index >= 0 && is_literal_in(fn, slot_at(in->opcode, index), in->others[i]))
      add_literal(fn, &scalars, slot_at(in->opcode, index), in->others[i]);
  }
  return size + scalars.literal_bytes;
}
