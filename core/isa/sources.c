#include "core/isa/sources.h"

/* What the hardware makes of an inline constant. 0 and -1 read alike in all of these but the last.
 */
enum supply {
  AS_TYPED,           /* what LLVM takes it for */
  REPEATED,           /* that, in both halves */
  FLOAT_IN_HIGH_HALF, /* a bf16 arrives as the f32 of the same value */
  INTEGERS_ONLY,      /* a float arrives in another format than LLVM thinks, or in an unknown one */
  ZERO_AND_ONES_ONLY,
  NOTHING
};

#define IS_MATRIX (IS_MFMA | IS_WMMA | IS_SWMMAC)
#define TRUE16_FORMS(name, suffix) name##_t16##suffix, name##_fake16##suffix

/* One constant fills the whole accumulator, at the accumulator's type. LLVM gives most WMMAs of
 * gfx11 an operand of another type. The scale factors are 8-bit fields, for which it has none. */
static enum supply matrix_supply(unsigned opcode, const struct slot *slot) {
  if (has_trait(opcode, IS_MOVE))
    return AS_TYPED;
  if (slot->role != ROLE_SRC2)
    return NOTHING;
  unsigned element_bits = has_trait(opcode, MAKES_F64)   ? 64
                          : has_trait(opcode, MAKES_F16) ? 16
                                                         : 32;
  return type_bits(slot->type) == element_bits && !has_trait(opcode, MAKES_BF16)
             ? AS_TYPED
             : ZERO_AND_ONES_ONLY;
}

static enum supply bf16_supply(const struct function *fn) {
  return has_feature(fn, FEATURE_gfx1250_insts) ? FLOAT_IN_HIGH_HALF : INTEGERS_ONLY;
}

static enum supply pair_supply(const struct function *fn, unsigned opcode, enum value_type type) {
  /* From gfx11 on, some dot products repeat a constant, integers too, and some take the high half
   * of an f32 (RDNA3 manual, 7.2.1 and 7.5.1). LLVM knows of neither. */
  if (has_trait(opcode, IS_DOT))
    return fn->generation >= GFX11 || type == TYPE_V2BF16 ? ZERO_AND_ONES_ONLY : AS_TYPED;
  if (has_trait(opcode, IS_VOP3P))
    return type == TYPE_V2BF16 ? bf16_supply(fn) : AS_TYPED;
  /* The conversions of gfx950 have no op_sel for a pair, and repeat the constant. v_pk_fmac_f16
   * does so only from gfx11 on. */
  return has_feature(fn, FEATURE_gfx950_insts) && opcode != V_PK_FMAC_F16_e64 ? REPEATED
                                                                              : ZERO_AND_ONES_ONLY;
}

/* The sources that the hardware reads at another type than LLVM encodes them at. */
static enum supply scalar_supply(unsigned opcode, enum role role) {
  switch (opcode) {
  case V_S_EXP_F16_e64:
  case V_S_LOG_F16_e64:
  case V_S_RCP_F16_e64:
  case V_S_RSQ_F16_e64:
  case V_S_SQRT_F16_e64:
  case V_MFMA_LD_SCALE_B32:
  case V_WMMA_LD_SCALE_PAIRED_B32:
  case V_WMMA_LD_SCALE16_PAIRED_B64:
    return NOTHING;
  case SI_KILL_I1_PSEUDO:
  case SI_KILL_I1_TERMINATOR:
  case SI_DEMOTE_I1:
    return ZERO_AND_ONES_ONLY; /* LLVM lowers a constant as a boolean, not as a lane mask */
  case S_CEIL_F16:
  case S_FLOOR_F16:
  case S_RNDNE_F16:
  case S_TRUNC_F16:
  case S_CVT_F32_F16:
  case S_CVT_HI_F32_F16:
    return INTEGERS_ONLY;
  default:
    break;
  }
  if (!has_trait(opcode, IS_TRUE16) && opcode != V_LDEXP_F16_e64)
    return AS_TYPED;
  /* These are integers, masks and pairs of fp8, which LLVM calls f16. */
  const uint16_t *mistyped =
      role == ROLE_SRC0
          ? OPCODES(TRUE16_FORMS(V_CVT_PK_F32_FP8, _e32), TRUE16_FORMS(V_CVT_PK_F32_FP8, _e64),
                    TRUE16_FORMS(V_CVT_PK_F32_BF8, _e32), TRUE16_FORMS(V_CVT_PK_F32_BF8, _e64))
          : OPCODES(V_LDEXP_F16_e64, TRUE16_FORMS(V_LDEXP_F16, _e64),
                    TRUE16_FORMS(V_CMP_CLASS_F16, _e64), TRUE16_FORMS(V_CMPX_CLASS_F16, _e64),
                    TRUE16_FORMS(V_CMPX_CLASS_F16, _nosdst_e64));
  return opcode_in(opcode, mistyped) ? INTEGERS_ONLY : AS_TYPED;
}

static enum supply supply_of(const struct function *fn, unsigned opcode, const struct slot *slot) {
  if (has_trait(opcode, IS_MATRIX))
    return matrix_supply(opcode, slot);
  if (is_16_bit_pair(slot->type))
    return pair_supply(fn, opcode, slot->type);
  return slot->type == TYPE_BF16 ? bf16_supply(fn) : scalar_supply(opcode, slot->role);
}

/* ---- Bits ---- */

enum { LOW_HALF = 0xffff, BF16_INVERSE_TWO_PI = 0x3e22 };
#define HIGH_HALF UINT64_C(0xffff0000)
#define LOW_DWORD UINT64_C(0xffffffff)

static unsigned mods_of(const struct instr *in, const struct slot *slot) {
  return slot->role <= ROLE_SRC2 ? in->mods[slot->role - ROLE_SRC0] : 0;
}

/* The bits of a register that the slot reads. */
static uint64_t bits_read(const struct instr *in, const struct slot *slot) {
  unsigned mods = mods_of(in, slot), bits = type_bits(slot->type);
  bool has_op_sel_hi = has_trait(in->opcode, IS_VOP3P) && !has_trait(in->opcode, IS_MATRIX);
  if (bits == 16) {
    /* v_fma_mix reads an f32 unless told otherwise. */
    if (has_trait(in->opcode, IS_SDWA) || (has_op_sel_hi && !(mods & MOD_OP_SEL_HI)))
      return LOW_DWORD;
    return mods & MOD_OP_SEL ? HIGH_HALF : LOW_HALF;
  }
  if (has_op_sel_hi && is_16_bit_pair(slot->type))
    return (mods & MOD_OP_SEL ? HIGH_HALF : LOW_HALF) |
           (mods & MOD_OP_SEL_HI ? HIGH_HALF : LOW_HALF);
  if (has_op_sel_hi && slot->type == TYPE_V2B32 && !(mods & (MOD_OP_SEL | MOD_OP_SEL_HI)))
    return LOW_DWORD;
  return bits == 64 ? UINT64_MAX : LOW_DWORD;
}

bool reads_low_half(const struct instr *in, const struct slot *slot) {
  return type_bits(slot->type) == 16 && bits_read(in, slot) == LOW_HALF;
}

/* What a slot gets of a constant, as far as that is known. */
struct supplied {
  uint64_t bits, known;
};

static const struct supplied unknown = {0, 0};

static struct supplied supplied_as_typed(const struct function *fn, enum value_type type,
                                         int64_t imm) {
  if (type_bits(type) == 16)
    return (struct supplied){(uint16_t)imm, imm ? LOW_HALF : LOW_DWORD};
  if (type != TYPE_V2B32 || imm == 0 || imm == -1)
    return (struct supplied){imm, UINT64_MAX};
  /* A constant for a pair of dwords is one dword. gfx12 repeats it, and earlier chips put 0 above
   * it, or the sign of an inline integer. */
  bool has_zero_above = fn->generation < GFX12 && (uint32_t)imm < (uint32_t)-16;
  return (struct supplied){(uint32_t)imm, has_zero_above ? UINT64_MAX : LOW_DWORD};
}

static struct supplied supplied_inline(const struct function *fn, unsigned opcode,
                                       const struct slot *slot, int64_t imm) {
  int64_t value = sign_extend(imm, type_bits(slot->type));
  struct supplied typed = supplied_as_typed(fn, slot->type, imm);
  switch (supply_of(fn, opcode, slot)) {
  case AS_TYPED:
    return typed;
  case REPEATED:
    return (struct supplied){(imm & LOW_HALF) * 0x10001, LOW_DWORD};
  case FLOAT_IN_HIGH_HALF:
    if (is_inline_integer(value))
      return typed;
    return (struct supplied){(imm & LOW_HALF) << 16,
                             imm == BF16_INVERSE_TWO_PI ? HIGH_HALF : LOW_DWORD};
  case INTEGERS_ONLY:
    return is_inline_integer(value) ? typed : unknown;
  case ZERO_AND_ONES_ONLY:
    return value == 0 || value == -1 ? typed : unknown;
  default:
    return unknown;
  }
}

static struct supplied supplied_literal(const struct function *fn, const struct slot *slot,
                                        int64_t imm) {
  if (type_bits(slot->type) != 16)
    return supplied_as_typed(fn, slot->type, imm);
  /* LLVM looks at only some of the bits of a wider immediate, and may find an inline constant. It
   * does so for an f16 even before gfx8, where that arrives as an f32. */
  struct function later = {.ref = fn->ref, .generation = GFX8};
  bool is_f32_instead = fn->generation < GFX8 && (slot->takes & TAKES_INLINE) &&
                        !is_inline_integer(sign_extend(imm, 16)) &&
                        is_inline_value(&later, imm, slot->type);
  bool fits = fits_signed(imm, 16) || fits_unsigned(imm, 16);
  return fits && !is_f32_instead ? supplied_as_typed(fn, slot->type, imm) : unknown;
}

/* ---- Meanings ---- */

enum mark { UNMARKED, IN_BOTH_HALVES, IN_HIGH_HALF };

static uint64_t meaning_of(MIROperand constant) {
  uint64_t half = constant.imm & LOW_HALF;
  return constant.subreg == IN_BOTH_HALVES ? half * 0x10001
         : constant.subreg == IN_HIGH_HALF ? half << 16
                                           : (uint64_t)constant.imm;
}

static bool agrees(struct supplied got, uint64_t wanted, uint64_t bits) {
  return !((~got.known | (got.bits ^ wanted)) & bits);
}

bool constant_means_the_same(const struct function *fn, const struct instr *in,
                             const struct slot *slot, MIROperand constant) {
  bool is_inline = (slot->takes & TAKES_INLINE) && is_inline_value(fn, constant.imm, slot->type);
  return agrees(is_inline ? supplied_inline(fn, in->opcode, slot, constant.imm)
                          : supplied_literal(fn, slot, constant.imm),
                meaning_of(constant), bits_read(in, slot));
}

MIROperand inline_pair(const struct function *fn, unsigned opcode, unsigned n, uint32_t dword) {
  const struct slot *slot = slot_at(opcode, index_of_role(opcode, ROLE_SRC0 + n));
  const MIROperand spellings[] = {
      imm32(dword),
      {.kind = MIRImmediate, .imm = dword & LOW_HALF, .subreg = IN_BOTH_HALVES},
      {.kind = MIRImmediate, .imm = dword >> 16, .subreg = IN_HIGH_HALF},
  };
  for (const MIROperand *op = spellings; op < spellings + 3 && (slot->takes & TAKES_INLINE); op++)
    if ((uint32_t)meaning_of(*op) == dword && is_inline_value(fn, op->imm, slot->type) &&
        agrees(supplied_inline(fn, opcode, slot, op->imm), dword, LOW_DWORD))
      return *op;
  return NO_OPERAND;
}
