#include "core/isa/dual-issue.h"
#include "core/isa/constants.h"

bool has_dual_issue(const struct function *fn) {
  return fn->wave32 && has_feature(fn, FEATURE_vopd) && !has_feature(fn, FEATURE_gfx1250_insts);
}

/* ---- One half ---- */

enum { Y = 1, X_OR_Y };

static unsigned places_for(unsigned opcode) {
  switch (opcode) {
  case V_FMAC_F32_e32:
  case V_FMAAK_F32:
  case V_FMAMK_F32:
  case V_MUL_F32_e32:
  case V_MUL_LEGACY_F32_e32:
  case V_ADD_F32_e32:
  case V_SUB_F32_e32:
  case V_SUBREV_F32_e32:
  case V_MAX_F32_e32:
  case V_MIN_F32_e32:
  case V_MOV_B32_e32:
  case V_CNDMASK_B32_e32:
  case V_DOT2C_F32_F16_e32:
  case V_DOT2C_F32_BF16_e32:
  case V_DOT2_F32_F16:
  case V_DOT2_F32_BF16:
    return X_OR_Y;
  case V_ADD_U32_e32:
  case V_LSHLREV_B32_e32:
  case V_AND_B32_e32:
    return Y;
  default:
    return 0;
  }
}

bool may_be_half(unsigned opcode) {
  return places_for(opcode);
}

bool may_be_x(unsigned opcode) {
  return places_for(opcode) == X_OR_Y;
}

/* Some chips have the accumulating dot products only as halves. */
static bool is_plain_dot(const struct instr *in) {
  unsigned plain = has_trait(in->opcode, IS_VOP3P) ? MOD_OP_SEL_HI : 0;
  return in->mods[0] == plain && in->mods[1] == plain && !(in->mods[2] & ~MOD_OP_SEL_HI) &&
         !in->clamp && same_register(in->dst, in->src[2]);
}

bool read_half(const struct function *fn, const struct instr *in, struct half *half) {
  bool is_dot = has_trait(in->opcode, IS_DOT);
  if (!places_for(in->opcode) || (is_dot ? !is_plain_dot(in) : has_modifiers(in)))
    return false;
  *half = (struct half){in->opcode == V_DOT2_F32_F16    ? V_DOT2C_F32_F16_e32
                        : in->opcode == V_DOT2_F32_BF16 ? V_DOT2C_F32_BF16_e32
                                                        : in->opcode,
                        may_be_x(in->opcode), in->dst, .ports = {NO_VGPR, NO_VGPR, NO_VGPR}};
  for (unsigned n = 0; n < 3 && index_of_role(in->opcode, ROLE_SRC0 + n) >= 0; n++) {
    MIROperand op = half->src[half->source_count++] = in->src[n];
    bool is_k = in->opcode == (n == 1 ? V_FMAMK_F32 : V_FMAAK_F32) && n;
    if (is_vgpr(fn, op))
      half->ports[n] = (int)(op.reg - VGPR0);
    else if (is_imm(op) && !op.reg && (is_k || (!n && is_literal(fn, op, TYPE_I32))) && !is_dot)
      half->literal = imm32(op.imm);
    else if (!n && !is_dot && is_reg(op) && ((op.reg >= SGPR0 && op.reg <= SGPR105)))
      half->scalar = op.reg;
    else if (n || is_dot || !is_inline(fn, op, TYPE_I32))
      return false;
  }
  /* The addend of v_fmamk is encoded as src1, and read as src2. It keeps clear of both. */
  if (in->opcode == V_FMAMK_F32)
    half->ports[1] = half->ports[2];
  return true;
}

/* ---- Two halves ---- */

/* The VGPRs lie in four banks, by their numbers modulo 4, and a bank has one port for each source.
 * Third sources need different parity. So do the others on gfx11, if one has just been written: the
 * hardware then fails to wait for it. LLVM 22 does not know that. */
bool sources_fit(const struct function *fn, const struct half *a, const struct half *b,
                 unsigned unsettled, int flipped) {
  for (unsigned n = 0; n < 3; n++) {
    bool flips = (a->ports[n] == flipped) != (b->ports[n] == flipped);
    bool by_parity = n == 2 || flips || (unsettled >> n & 1);
    if (a->ports[n] >= 0 && b->ports[n] >= 0 &&
        !((a->ports[n] ^ b->ports[n] ^ flips) & (by_parity ? 1 : 3)))
      /* On gfx12 the second of two moves reads through the third port. */
      if (fn->generation == GFX11 || a->opcode != V_MOV_B32_e32 || b->opcode != V_MOV_B32_e32)
        return false;
  }
  if (is_present(a->literal) && is_present(b->literal) && a->literal.imm != b->literal.imm)
    return false;
  return (is_present(a->literal) || is_present(b->literal)) + (a->scalar != 0) +
             (b->scalar && b->scalar != a->scalar) + (a->opcode == V_CNDMASK_B32_e32) +
             (b->opcode == V_CNDMASK_B32_e32) <=
         2;
}

/* X must not overwrite a source of Y, as gfx12 may run the two one after the other. */
static bool may_join(const struct half *x, const struct half *y) {
  for (unsigned n = 0; n < y->source_count; n++)
    if (same_register(x->dst, y->src[n]))
      return false;
  return x->may_be_x;
}

bool can_be_pair(const struct half *a, const struct half *b) {
  return may_join(a, b) || may_join(b, a);
}

void make_dual_issue(const struct function *fn, const struct half *first, const struct half *second,
                     struct instr *pair) {
  const struct half *x = may_join(first, second) ? first : second, *y = x == first ? second : first;
  const struct dual_entry *entry = dual_table, *end = dual_table + DUAL_COUNT;
  while (entry < end &&
         (entry->x != x->opcode || entry->y != y->opcode || entry->generation != fn->generation))
    entry++;
  *pair = (struct instr){
      .opcode = entry < end ? entry->opcode : NO_OPCODE, .dst = x->dst, .sdst = y->dst};
  unsigned index = 2;
  for (const struct half *half = x; half && entry < end; half = half == x ? y : NULL)
    for (unsigned n = 0; n < half->source_count; n++) {
      MIROperand op = half->src[n];
      op.kill = false; /* a half may have passed another reader */
      set_operand_at(pair, index++, is_imm(op) ? imm32(op.imm) : op);
    }
}
