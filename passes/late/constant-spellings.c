/* Moves of a literal that another opcode can make from inline constants.
 *
 *   s_mov_b32 s4, 0xff0000     ->  s_bfm_b32 s4, 8, 16
 *   v_mov_b32 v0, 0x40400000   ->  v_cvt_f32_i32 v0, 3
 *
 * This comes last of all, since no analysis reads such a move. */
#include "passes/late/late.h"

static bool is_inline32(const struct function *fn, uint32_t value) {
  return is_inline(fn, imm32(value), TYPE_I32);
}

/* s_mov_b32 s4, 0xff0000  ->  s_bfm_b32 s4, 8, 16;  likewise s_bfm_b64 */
static bool mask_constant(struct edit *edit, struct instr *mov) {
  bool is_wide = mov->opcode == S_MOV_B64;
  (void)edit;
  /* Chips differ on how they widen a literal whose top bit is set. */
  if (is_wide && !fits_unsigned(mov->src[0].imm, 31))
    return false;
  uint64_t bits = (uint32_t)mov->src[0].imm;
  unsigned offset = __builtin_ctzll(bits), width = __builtin_popcountll(bits);
  if (bits >> offset >> width)
    return false;
  become(mov, is_wide ? S_BFM_B64 : S_BFM_B32, imm32(width), imm32(offset));
  return true;
}

/* The inline constant that has `half` as its low half, or else, for a float, as its high half. */
static MIROperand source_of_half(const struct function *fn, uint16_t half, bool *is_high) {
  *is_high = !is_inline32(fn, sign_extend(half, 16));
  uint32_t bits = *is_high ? (uint32_t)half << 16 : (uint32_t)sign_extend(half, 16);
  return is_inline32(fn, bits) ? imm32(bits) : NO_OPERAND;
}

/* s_mov_b32 s4, 0x30005  ->  s_pack_ll_b32_b16 s4, 5, 3 */
static bool packed_constant(struct edit *edit, struct instr *mov) {
  static const uint16_t packs[2][2] = {{S_PACK_LL_B32_B16, S_PACK_LH_B32_B16},
                                       {S_PACK_HL_B32_B16, S_PACK_HH_B32_B16}};
  bool first_is_high, second_is_high;
  MIROperand first = source_of_half(edit->fn, mov->src[0].imm, &first_is_high);
  MIROperand second = source_of_half(edit->fn, mov->src[0].imm >> 16, &second_is_high);
  become(mov, packs[first_is_high][second_is_high], first, second);
  return is_present(first) && is_present(second);
}

/* s_mov_b32 s4, 0x50000000  ->  s_lshl_b32 s4, 5, 28 */
static bool shifted_constant(struct edit *edit, struct instr *mov) {
  uint32_t bits = mov->src[0].imm;
  unsigned shift = __builtin_ctz(bits);
  uint32_t source =
      is_inline32(edit->fn, bits >> shift) ? bits >> shift : sign_extend(bits >> shift, 32 - shift);
  if (!is_inline32(edit->fn, source) || !is_dead_after(edit->fn, mov->ref, SCC))
    return false;
  become(mov, S_LSHL_B32, imm32(source), imm32(shift));
  mov->scc_dead = true;
  return true;
}

/* Whether a float is a whole number from `low` to `high`. */
static bool is_whole(float value, int low, int high) {
  return value >= (float)low && value <= (float)high && value == (float)(int)value && value != 0;
}

/* v_mov_b32 v0, 0x40400000  ->  v_cvt_f32_i32 v0, 3
 * v_mov_b32 v0, 0x437f0000  ->  v_cvt_f32_ubyte0 v0, -1        255.0
 * v_mov_b32 v0, 0x3e800000  ->  v_cvt_off_f32_i4 v0, 4         4 / 16
 * All are exact, so no rounding or denormal mode matters. */
static bool converted_constant(struct edit *edit, struct instr *mov) {
  if (edit->fn->generation >= GFX11 && edit->fn->wave32)
    return false; /* a v_mov_b32 can be half of a dual-issue pair */
  union {
    uint32_t bits;
    float value;
  } literal = {mov->src[0].imm};
  float value = literal.value;
  if (is_whole(value, -16, 64))
    become(mov, V_CVT_F32_I32_e32, imm32((int)value), NO_OPERAND);
  else if (is_whole(value, 240, 255))
    become(mov, V_CVT_F32_UBYTE0_e32, imm32((int)value - 256), NO_OPERAND);
  else if (is_whole(value * 16, -8, 7))
    become(mov, V_CVT_OFF_F32_I4_e32, imm32((int)(value * 16)), NO_OPERAND);
  else
    return false;
  return true;
}

struct rule spelling_rules[] = {
    {"mask-constant", "A scalar move of one run of ones becomes s_bfm", EXTRA,
     OPCODES(S_MOV_B32, S_MOV_B64), .on_request = true, .propose = mask_constant},
    {"packed-constant", "A scalar move of two inline halves becomes s_pack", EXTRA,
     OPCODES(S_MOV_B32), .on_request = true, .propose = packed_constant},
    {"shifted-constant", "A scalar move of a shifted inline constant becomes s_lshl_b32", EXTRA,
     OPCODES(S_MOV_B32), .on_request = true, .propose = shifted_constant},
    {"converted-constant", "A vector move of a small float becomes a conversion", EXTRA,
     OPCODES(V_MOV_B32_e32), .on_request = true, .propose = converted_constant},
    END_OF_RULES,
};

void spell_constants(struct function *fn) {
  FOR_EACH_BLOCK(block, fn) {
    FOR_EACH_INSTR(ref, block) {
      unsigned opcode = MIRGetOpcode(ref);
      if ((opcode != S_MOV_B32 && opcode != S_MOV_B64 && opcode != V_MOV_B32_e32) ||
          !is_literal(fn, MIRGetOperand(ref, 1), opcode == S_MOV_B64 ? TYPE_I64 : TYPE_I32))
        continue;
      struct instr mov;
      read_instr(fn, ref, &mov);
      apply_first_rule(fn, spelling_rules, &mov);
    }
  }
}
