/* One operation on both halves of the same dwords, whose results are joined again.
 *
 *   v_lshrrev_b32 t, 16, x
 *   v_mul_f16 l, x, s
 *   v_mul_f16 h, t, s
 *   v_pack_b32_f16 d, l, h    ->    v_pk_mul_f16 d, x, s op_sel_hi:[1,0]
 *
 * Where halves are registers of their own, passes/late/half-pairs.c does this. */
#include "passes/combine/combine.h"

enum { MAX_DEPTH = 3 };

#define FORMS(name) name##_e64, name##_fake16_e64

static const struct {
  uint16_t packed;
  const uint16_t *singles;
} forms[] = {
    {V_PK_ADD_F16, OPCODES(FORMS(V_ADD_F16), FORMS(V_SUB_F16))},
    {V_PK_MUL_F16, OPCODES(FORMS(V_MUL_F16))},
    {V_PK_FMA_F16, OPCODES(FORMS(V_FMA_F16_gfx9), FORMS(V_FMAC_F16))},
    {V_PK_MIN_F16, OPCODES(FORMS(V_MIN_F16))},
    {V_PK_MAX_F16, OPCODES(FORMS(V_MAX_F16))},
    {V_PK_ADD_U16, OPCODES(FORMS(V_ADD_NC_U16), V_ADD_U16_e64)},
    {V_PK_SUB_U16, OPCODES(FORMS(V_SUB_NC_U16), V_SUB_U16_e64)},
    {V_PK_MUL_LO_U16, OPCODES(FORMS(V_MUL_LO_U16), V_MUL_LO_U16_opsel_e64)},
    {V_PK_MAD_U16, OPCODES(FORMS(V_MAD_U16_gfx9), V_MAD_U16_e64)},
    {V_PK_MIN_I16, OPCODES(FORMS(V_MIN_I16), V_MIN_I16_opsel_e64)},
    {V_PK_MAX_I16, OPCODES(FORMS(V_MAX_I16), V_MAX_I16_opsel_e64)},
    {V_PK_MIN_U16, OPCODES(FORMS(V_MIN_U16), V_MIN_U16_opsel_e64)},
    {V_PK_MAX_U16, OPCODES(FORMS(V_MAX_U16), V_MAX_U16_opsel_e64)},
};

/* Reads the feeder of `op` as half of a packed operation. */
static bool read_half(const struct function *fn, MIRInstrRef user, MIROperand op,
                      struct instr *in) {
  MIRInstrRef ref = feeder_of(fn, user, op);
  if (!ref)
    return false;
  for (unsigned row = 0; row < sizeof forms / sizeof *forms; row++) {
    if (opcode_in(MIRGetOpcode(ref), forms[row].singles)) {
      read_instr(fn, ref, in);
      in->mods[1] ^= opcode_in(in->opcode, OPCODES(FORMS(V_SUB_F16))) ? MOD_NEG : 0;
      in->opcode = forms[row].packed;
      return !in->clamp && !in->omod &&
             !((in->mods[0] | in->mods[1] | in->mods[2]) & ~(MOD_NEG | MOD_OP_SEL));
    }
  }
  return false;
}

/* The dword that source `n` is a half of. */
static MIROperand dword_of(const struct function *fn, const struct instr *in, unsigned n,
                           bool *is_high) {
  struct operation shift;
  *is_high = in->mods[n] & MOD_OP_SEL;
  if (*is_high || !read_origin(fn, in->src[n], &shift) || !is_plain(&shift, OP_LSHR) ||
      !holds(fn, shift.arg[1], 16))
    return copied_from(fn, in->src[n]);
  *is_high = true;
  return copied_from(fn, shift.arg[0]);
}

/* Computes into `dst`, before `at`, the two halves that `users` read in `halves`. */
// NOLINTNEXTLINE(misc-no-recursion): MAX_DEPTH bounds it.
static bool build_pair(struct edit *edit, MIRInstrRef at, MIROperand dst,
                       const MIRInstrRef users[2], const MIROperand halves[2], unsigned depth) {
  struct function *fn = edit->fn;
  struct instr low, high;
  if (depth == MAX_DEPTH || !read_half(fn, users[0], halves[0], &low) ||
      !read_half(fn, users[1], halves[1], &high) || low.opcode != high.opcode ||
      MIRGetInstrFlags(low.ref) != MIRGetInstrFlags(high.ref))
    return false;
  struct instr pair = {low.ref, low.opcode, .dst = dst};
  for (unsigned n = 0; n < 3 && is_present(low.src[n]); n++) {
    bool is_high[2];
    int64_t k[2];
    MIROperand a = dword_of(fn, &low, n, &is_high[0]), b = dword_of(fn, &high, n, &is_high[1]);
    if (holds_number(fn, a, &k[0]) && holds_number(fn, b, &k[1])) {
      uint32_t below = (uint16_t)(k[0] >> 16 * is_high[0]);
      uint32_t above = (uint16_t)(k[1] >> 16 * is_high[1]);
      is_high[0] = false;
      is_high[1] = above != below;
      a = imm32(is_high[1] ? below | above << 16 : below);
    } else if (!same_operand(a, b)) {
      a = new_result(fn, VECTOR);
      if (is_high[0] || is_high[1] ||
          !build_pair(edit, at, a, (MIRInstrRef[]){low.ref, high.ref},
                      (MIROperand[]){low.src[n], high.src[n]}, depth + 1))
        return false;
      is_high[1] = true;
    }
    pair.src[n] = a;
    pair.src[n].undef &= b.undef;
    pair.mods[n] = (low.mods[n] & MOD_NEG) | (high.mods[n] & MOD_NEG ? MOD_ABS : 0) |
                   (is_high[0] ? MOD_OP_SEL : 0) | (is_high[1] ? MOD_OP_SEL_HI : 0);
  }
  return build_instr(edit, at, &pair);
}

static bool pack_halves(struct edit *edit, struct instr *in) {
  enum { LOW_HALVES = 0x05040100 };
  struct function *fn = edit->fn;
  MIROperand halves[2] = {in->src[0], in->src[1]};
  if (in->opcode == V_PERM_B32_e64) {
    if (!holds(fn, in->src[2], LOW_HALVES))
      return false;
    halves[0] = in->src[1];
    halves[1] = in->src[0];
  } else if (in->opcode == V_LSHL_OR_B32_e64) {
    MIRInstrRef low = def_of(fn, in->src[2]);
    if (!holds(fn, in->src[1], 16) || !low || !zeroes_high_half(fn, MIRGetOpcode(low)))
      return false;
    halves[0] = in->src[2];
    halves[1] = in->src[0];
  }
  return !has_modifiers(in) &&
         build_pair(edit, in->ref, in->dst, (MIRInstrRef[]){in->ref, in->ref}, halves, 0) &&
         has_registers_to_spare(fn) && retire(edit, in->ref);
}

static bool packs_whole_dwords(const struct function *fn) {
  return shortcut(has_opcode(fn, V_PK_ADD_F16) && !has_feature(fn, FEATURE_real_true16));
}

struct rule packed_pair_rules[] = {
    {"pack-halves", "Two 16-bit operations whose results are joined become a packed one", EXTRA,
     OPCODES(FORMS(V_PACK_B32_F16), V_PERM_B32_e64, V_LSHL_OR_B32_e64),
     .wanted = packs_whole_dwords, .propose = pack_halves},
    END_OF_RULES,
};
