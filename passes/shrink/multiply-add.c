/* The VOP2 forms of a multiply-add, which have room for two sources and imply the third. */
#include "passes/shrink/shrink.h"

static const struct forms {
  uint16_t vop3;
  uint16_t literal_addend, literal_factor; /* a * b + K, and a * K + c */
} all_forms[] = {
    {V_MAD_F32_e64, V_MADAK_F32, V_MADMK_F32},
    {V_FMA_F32_e64, V_FMAAK_F32, V_FMAMK_F32},
    {V_FMA_F64_e64, V_FMAAK_F64, V_FMAMK_F64},
    {V_FMA_F16_e64, V_FMAAK_F16, V_FMAMK_F16},
    {V_FMA_F16_gfx9_e64, V_FMAAK_F16, V_FMAMK_F16},
    {V_FMA_F16_gfx9_t16_e64, V_FMAAK_F16_t16, V_FMAMK_F16_t16},
    {V_FMA_F16_gfx9_fake16_e64, V_FMAAK_F16_fake16, V_FMAMK_F16_fake16},
};

#define MULTIPLY_ADDS                                                                              \
  OPCODES(V_MAD_F32_e64, V_FMA_F32_e64, V_FMA_F64_e64, V_FMA_F16_e64, V_FMA_F16_gfx9_e64,          \
          V_FMA_F16_gfx9_t16_e64, V_FMA_F16_gfx9_fake16_e64)

/* `opcode` is one of MULTIPLY_ADDS. */
static const struct forms *forms_of(unsigned opcode) {
  const struct forms *forms = all_forms;
  while (forms->vop3 != opcode)
    forms++;
  return forms;
}

static bool has_literal_at(const struct function *fn, const struct instr *in, unsigned n) {
  return is_literal(fn, in->src[n], source_type(in->opcode, n));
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
static bool literal_addend(struct function *fn, struct instr *fma) {
  if (!is_allocated(fn) || has_modifiers(fma) || !has_literal_at(fn, fma, 2))
    return false;
  put_vgpr_in_src1(fn, fma);
  fma->opcode = forms_of(fma->opcode)->literal_addend;
  return true;
}

/* v_fma_f32 v0, v1, 0x41200000, v2  ->  v_fmamk_f32 v0, v1, 0x41200000, v2 */
static bool literal_factor(struct function *fn, struct instr *fma) {
  if (!is_allocated(fn) || has_modifiers(fma))
    return false;
  if (!has_literal_at(fn, fma, 1))
    swap_factors(fma);
  if (!has_literal_at(fn, fma, 1))
    return false;
  fma->opcode = forms_of(fma->opcode)->literal_factor;
  return true;
}

struct rule shrink_multiply_add_rules[] = {
    {"literal-addend", "A multiply-add of a literal becomes v_fmaak or v_madak", PARITY,
     MULTIPLY_ADDS, .edit = literal_addend},
    {"literal-factor", "A multiply-add by a literal becomes v_fmamk or v_madmk", PARITY,
     MULTIPLY_ADDS, .edit = literal_factor},
    END_OF_RULES,
};
