/* Instructions that have a neighbour: another opcode that gives the same result from an inline
 * constant instead of a literal, or without a modifier.
 *
 *   s_and_b32 s4, s5, 0xffff    ->  s_pack_ll_b32_b16 s4, s5, 0
 *   v_add_f32_e64 v0, v1, -v2   ->  v_sub_f32_e32 v0, v1, v2 */
#include "passes/shrink/shrink.h"

/* Of two sources with an immediate, which goes into `bits`: the register, or NO_OPERAND. */
static MIROperand beside_literal(const struct function *fn, const struct instr *in,
                                 uint32_t *bits) {
  unsigned n = is_literal(fn, in->src[1], TYPE_I32);
  *bits = in->src[n].imm;
  return is_reg(in->src[!n]) ? in->src[!n] : NO_OPERAND;
}

/* s_and_b32 s4, s5, 0xffff      ->  s_pack_ll_b32_b16 s4, s5, 0
 * s_and_b32 s4, s5, 0xffff0000  ->  s_pack_lh_b32_b16 s4, 0, s5
 * s_pack leaves SCC alone. */
static bool half_mask_to_pack(struct edit *edit, struct instr *in) {
  uint32_t mask;
  MIROperand source = beside_literal(edit->fn, in, &mask);
  if (!is_present(source) || (mask != 0xffff && mask != 0xffff0000))
    return false;
  if (mask == 0xffff)
    become(in, S_PACK_LL_B32_B16, source, imm32(0));
  else
    become(in, S_PACK_LH_B32_B16, imm32(0), source);
  return true;
}

static bool clears_high_halves(const struct function *fn) {
  return is_allocated(fn) && zeroes_high_half(fn, V_ADD_U16_e32);
}

/* v_and_b32 v0, 0xffff, v1  ->  v_add_u16 v0, 0, v1, where 16-bit results clear the high half */
static bool half_mask_to_add(struct edit *edit, struct instr *in) {
  (void)edit;
  if ((uint32_t)in->src[0].imm != 0xffff)
    return false;
  become(in, V_ADD_U16_e32, imm32(0), in->src[1]);
  return true;
}

static const struct negation {
  uint16_t add, sub;
} negations[] = {
    {V_ADD_F32_e64, V_SUB_F32_e64},
    {V_ADD_F16_e64, V_SUB_F16_e64},
    {V_ADD_F16_t16_e64, V_SUB_F16_t16_e64},
    {V_ADD_F16_fake16_e64, V_SUB_F16_fake16_e64},
};

static bool negates_one_source(struct function *fn, MIRInstrRef ref) {
  (void)fn;
  unsigned opcode = MIRGetOpcode(ref);
  return MIRGlanceAtOperand(ref, index_of_role(opcode, ROLE_MODS0)).value +
             MIRGlanceAtOperand(ref, index_of_role(opcode, ROLE_MODS1)).value ==
         MOD_NEG;
}

/* v_add_f32_e64 v0, v1, -v2  ->  v_sub_f32_e32 v0, v1, v2
 * v_sub_f32_e64 v0, v1, -v2  ->  v_add_f32_e32 v0, v1, v2
 * -v1 - v2 keeps its modifier, and so has no short form. */
static bool negated_add(struct edit *edit, struct instr *in) {
  const struct negation *pair = negations;
  while (in->opcode != pair->add && in->opcode != pair->sub)
    pair++;
  bool is_add = in->opcode == pair->add;
  if (is_add && in->mods[0] == MOD_NEG)
    commute(edit->fn, in);
  in->opcode = is_add ? pair->sub : pair->add;
  in->mods[1] = 0;
  return shorten(edit->fn, in);
}

struct rule shrink_neighbour_rules[] = {
    {"half-mask-to-pack", "A scalar AND that keeps one half becomes s_pack", EXTRA,
     OPCODES(S_AND_B32), .wanted = is_allocated, .prefilter = may_have_literal,
     .propose = half_mask_to_pack},
    {"half-mask-to-add", "A vector AND that keeps the low half becomes a 16-bit add of 0", EXTRA,
     OPCODES(V_AND_B32_e32), .wanted = clears_high_halves, .prefilter = may_have_literal,
     .propose = half_mask_to_add},
    {"negated-add", "A float add or subtract of a negated source becomes the other, in VOP2", EXTRA,
     OPCODES(V_ADD_F32_e64, V_SUB_F32_e64, V_ADD_F16_e64, V_SUB_F16_e64, V_ADD_F16_t16_e64,
             V_SUB_F16_t16_e64, V_ADD_F16_fake16_e64, V_SUB_F16_fake16_e64),
     .wanted = is_allocated, .prefilter = negates_one_source, .propose = negated_add},
    END_OF_RULES,
};
