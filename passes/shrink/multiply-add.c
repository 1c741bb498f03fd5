/* The VOP2 forms of a multiply-add, which have room for two sources and imply the third.
 *
 *   v_fma_f32 v0, v1, v2, v0           ->  v_fmac_f32 v0, v1, v2
 *   v_fma_f32 v0, v1, v2, 0x41200000   ->  v_fmaak_f32 v0, v1, v2, 0x41200000 */
#include "core/isa/multiply-add.h"
#include "passes/shrink/shrink.h"

#define MULTIPLY_ADDS                                                                              \
  V_MAD_F32_e64, V_MAD_F16_e64, V_FMA_F32_e64, V_FMA_F64_e64, V_FMA_F16_e64, V_FMA_F16_gfx9_e64,   \
      V_FMA_F16_gfx9_t16_e64, V_FMA_F16_gfx9_fake16_e64

/* On gfx9 v_mad_f16 clears the high half of its result, and v_mac_f16 does not. */
static unsigned accumulating_form(unsigned opcode) {
  unsigned long_form = multiply_add_forms(opcode).accumulating;
  return long_form == NO_OPCODE || opcode == V_MAD_F16_e64 ? NO_OPCODE
                                                           : opcode_info(long_form)->short_form;
}

/* The factors commute even where LLVM does not mark the opcode so. */
static void swap_factors(struct instr *in) {
  MIROperand first = in->src[0];
  in->src[0] = in->src[1];
  in->src[1] = first;
}

static void put_vgpr_in_src1(const struct function *fn, struct instr *in) {
  if (!is_vgpr(fn, in->src[1]))
    swap_factors(in);
}

/* v_fma_f32 v0, v1, v2, 0x41200000  ->  v_fmaak_f32 v0, v1, v2, 0x41200000 */
static bool literal_addend(struct edit *edit, struct instr *fma) {
  enum value_type type = source_type(fma->opcode, 2);
  put_vgpr_in_src1(edit->fn, fma);
  fma->opcode = multiply_add_forms(fma->opcode).literal_addend;
  return is_literal(edit->fn, fma->src[2], type);
}

/* v_fma_f32 v0, v1, 0x41200000, v2  ->  v_fmamk_f32 v0, v1, 0x41200000, v2 */
static bool literal_factor(struct edit *edit, struct instr *fma) {
  enum value_type type = source_type(fma->opcode, 1);
  if (!is_literal(edit->fn, fma->src[1], type))
    swap_factors(fma);
  fma->opcode = multiply_add_forms(fma->opcode).literal_factor;
  return is_literal(edit->fn, fma->src[1], type);
}

static bool writes_addend(struct function *fn, MIRInstrRef ref) {
  return (MIRGetOpcode(ref) == V_PK_FMA_F16 ||
          has_opcode(fn, accumulating_form(MIRGetOpcode(ref)))) &&
         same_register(MIRGetOperand(ref, 0),
                       MIRGetOperand(ref, index_of_role(MIRGetOpcode(ref), ROLE_SRC2)));
}

/* v_fma_f32 v0, v1, v2, v0  ->  v_fmac_f32 v0, v1, v2 */
static bool fmac(struct edit *edit, struct instr *fma) {
  put_vgpr_in_src1(edit->fn, fma);
  fma->opcode = accumulating_form(fma->opcode);
  return true;
}

/* Whether a packed fma of registers reads each half from its own place, as v_pk_fmac_f16 does.
 * The hidden-read guard allows that opcode on gfx10 only. */
static bool is_plain_packed_fma(const struct function *fn, const struct instr *fma) {
  for (unsigned n = 0; n < 3; n++)
    if (!is_reg(fma->src[n]) || fma->mods[n] != MOD_OP_SEL_HI)
      return false;
  return fn->generation == GFX10 && !fma->clamp;
}

/* v_pk_fma_f16 v0, v1, v2, v0  ->  v_pk_fmac_f16 v0, v1, v2 */
static bool packed_fmac(struct edit *edit, struct instr *fma) {
  MIROperand addend = fma->src[2];
  if (!is_plain_packed_fma(edit->fn, fma))
    return false;
  put_vgpr_in_src1(edit->fn, fma);
  become(fma, V_PK_FMAC_F16_e32, fma->src[0], fma->src[1]);
  replace(edit, fma);
  add_operand(edit, addend);
  return true;
}

/* %3 = v_fma_f32 %0, %1, %2: asks for one register for %2 and %3, if %2 has no other use. */
static bool hint_fmac(struct edit *edit, struct instr *fma) {
  bool could_accumulate =
      fma->opcode == V_PK_FMA_F16
          ? is_plain_packed_fma(edit->fn, fma)
          : !has_modifiers(fma) && has_opcode(edit->fn, accumulating_form(fma->opcode));
  MIROperand addend = fma->src[2];
  return could_accumulate && is_virtual(addend) && is_vgpr(edit->fn, addend) && !addend.subreg &&
         (is_vgpr(edit->fn, fma->src[0]) || is_vgpr(edit->fn, fma->src[1])) &&
         only_user_is(edit->fn, addend.reg, fma->ref) && hint_same_register(edit, fma, addend);
}

/* The first two are never longer. An f64 holds all of its literal there, and may be no shorter. */
struct rule shrink_multiply_add_rules[] = {
    {"literal-addend", "A multiply-add of a literal becomes v_fmaak or v_madak", PARITY,
     OPCODES(MULTIPLY_ADDS), .wanted = is_allocated, .prefilter = may_have_literal,
     .propose = literal_addend, .prepares = true},
    {"literal-factor", "A multiply-add by a literal becomes v_fmamk or v_madmk", PARITY,
     OPCODES(MULTIPLY_ADDS), .wanted = is_allocated, .prefilter = may_have_literal,
     .propose = literal_factor, .prepares = true},
    {"fmac", "A multiply-add into its addend becomes v_fmac or v_mac", EXTRA,
     OPCODES(MULTIPLY_ADDS), .wanted = is_allocated, .prefilter = writes_addend, .propose = fmac},
    {"packed-fmac", "A packed fma into its addend becomes v_pk_fmac_f16", EXTRA,
     OPCODES(V_PK_FMA_F16), .wanted = is_allocated, .prefilter = writes_addend,
     .propose = packed_fmac},
    {"hint-fmac", "A multiply-add asks to be allocated over its addend", EXTRA,
     OPCODES(MULTIPLY_ADDS, V_PK_FMA_F16), .wanted = is_unallocated, .propose = hint_fmac,
     .prepares = true},
    END_OF_RULES,
};
