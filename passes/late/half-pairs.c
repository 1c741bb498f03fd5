/* One operation on both halves of the same VGPRs, where those are registers of their own.
 *
 *   v_fmac_f16 v0.l, v1.l, v2.l
 *   v_fmac_f16 v0.h, v1.h, v2.l    ->    v_pk_fma_f16 v0, v1, v2, v0 op_sel_hi:[1,0,1]
 *
 * Only the allocator decides which values share a VGPR. */
#include "passes/late/late.h"

static unsigned packed_form(unsigned opcode) {
  switch (opcode) {
  case V_ADD_F16_t16_e32:
  case V_ADD_F16_t16_e64:
  case V_SUB_F16_t16_e32:
  case V_SUB_F16_t16_e64:
    return V_PK_ADD_F16;
  case V_MUL_F16_t16_e32:
  case V_MUL_F16_t16_e64:
    return V_PK_MUL_F16;
  case V_FMAC_F16_t16_e32:
  case V_FMAC_F16_t16_e64:
  case V_FMA_F16_gfx9_t16_e64:
    return V_PK_FMA_F16;
  case V_MIN_F16_t16_e32:
  case V_MIN_F16_t16_e64:
    return V_PK_MIN_F16;
  case V_MAX_F16_t16_e32:
  case V_MAX_F16_t16_e64:
    return V_PK_MAX_F16;
  case V_ADD_NC_U16_t16_e64:
    return V_PK_ADD_U16;
  case V_SUB_NC_U16_t16_e64:
    return V_PK_SUB_U16;
  case V_MUL_LO_U16_t16_e64:
    return V_PK_MUL_LO_U16;
  case V_MAD_U16_gfx9_t16_e64:
    return V_PK_MAD_U16;
  case V_MIN_I16_t16_e64:
    return V_PK_MIN_I16;
  case V_MAX_I16_t16_e64:
    return V_PK_MAX_I16;
  case V_MIN_U16_t16_e64:
    return V_PK_MIN_U16;
  case V_MAX_U16_t16_e64:
    return V_PK_MAX_U16;
  default:
    return NO_OPCODE;
  }
}

static unsigned around(unsigned half) {
  return register_at(units_of_register(half).first);
}

/* The VGPR that a half lies in. Of anything else, the low half is read. */
static MIROperand dword_of(const struct function *fn, MIROperand op) {
  return is_vgpr(fn, op) ? reg_operand(around(op.reg)) : low_half(as_source(op));
}

static bool is_high(const struct function *fn, MIROperand op) {
  return units_of(op).first != units_of(dword_of(fn, op)).first;
}

/* The like operation that writes the other half of the result, shortly before. */
static MIRInstrRef partner_of(MIRInstrRef second) {
  enum { REACH = 8 };
  unsigned packed = packed_form(MIRGetOpcode(second));
  MIRInstrRef ref = packed == NO_OPCODE ? NULL : MIRGetPreviousInstr(second);
  for (unsigned distance = 0; ref && distance < REACH; distance++, ref = MIRGetPreviousInstr(ref))
    if (packed_form(MIRGetOpcode(ref)) == packed &&
        around(MIRGetRegister(ref, 0)) == around(MIRGetRegister(second, 0)))
      return MIRGetRegister(ref, 0) == MIRGetRegister(second, 0) ? NULL : ref;
  return NULL;
}

static bool has_partner(struct function *fn, MIRInstrRef ref) {
  (void)fn;
  return partner_of(ref);
}

/* Makes a subtraction a sum. A packed operation has no modifier but the negation. */
static bool make_plain(struct instr *in) {
  in->mods[1] ^= opcode_in(in->opcode, OPCODES(V_SUB_F16_t16_e32, V_SUB_F16_t16_e64)) ? MOD_NEG : 0;
  return !in->clamp && !in->omod && (in->mods[0] | in->mods[1] | in->mods[2]) <= MOD_NEG;
}

static bool pair_halves(struct edit *edit, struct instr *second) {
  struct function *fn = edit->fn;
  struct instr first;
  read_instr(fn, partner_of(second->ref), &first);
  if (!make_plain(&first) || !make_plain(second) || reads(second->ref, first.dst) ||
      MIRGetInstrFlags(first.ref) != MIRGetInstrFlags(second->ref))
    return false;
  const struct instr *low = is_high(fn, first.dst) ? second : &first;
  const struct instr *high = low == second ? &first : second;
  struct instr pair = {second->ref, packed_form(first.opcode), .dst = dword_of(fn, first.dst)};
  for (unsigned n = 0; n < 3; n++) {
    pair.src[n] = dword_of(fn, low->src[n]);
    if (!same_operand(pair.src[n], dword_of(fn, high->src[n])))
      return false;
    pair.src[n].undef = low->src[n].undef && high->src[n].undef;
    pair.mods[n] = low->mods[n] | (high->mods[n] ? MOD_ABS : 0) |
                   (is_high(fn, low->src[n]) ? MOD_OP_SEL : 0) |
                   (is_high(fn, high->src[n]) ? MOD_OP_SEL_HI : 0);
  }
  erase(edit, first.ref);
  return replace(edit, &pair);
}

static bool has_half_registers(const struct function *fn) {
  return shortcut(has_feature(fn, FEATURE_real_true16));
}

struct rule half_pair_rules[] = {
    {"pair-halves", "Two operations on the halves of the same VGPRs become a packed one", EXTRA,
     .traits = IS_TRUE16, .wanted = has_half_registers, .prefilter = has_partner,
     .propose = pair_halves},
    END_OF_RULES};
