/* Before allocation, other opcodes for the same arithmetic that leave the allocator less to do.
 *
 *   %1 = s_fmac_f32 %0, 0x41200000, %2     ->  %1 = s_fmamk_f32 %0, 0x41200000, %2
 *
 * Each of them keeps no more values live than the code that it replaces. */
#include "core/analysis/known-bits.h"
#include "passes/shrink/shrink.h"

/* %1 = s_lshl_b32 %0, 12
 * %2 = s_or_b32 %1, 1000   ->   %2 = s_add_i32 %1, 1000, which can become s_addk_i32
 * A single bit is left to s_bitset. */
static bool addk_from_known_bits(struct edit *edit, struct instr *in) {
  unsigned n = is_imm(in->src[1]);
  MIROperand bits = imm32(in->src[n].imm);
  return fits_signed(bits.imm, 16) && __builtin_popcount(bits.imm) > 1 &&
         !(bits.imm & ~known_bits_of(edit->fn, in->src[!n]).zeros) &&
         is_dead_after(edit->fn, in->ref, SCC) &&
         replace_with(edit, in, S_ADD_I32, in->src[!n], bits, NO_OPERAND);
}

/* s_fmac is tied to its addend, so its result may need a move. s_fmamk is as long, and is not. */
static bool untie_scalar_fma(struct edit *edit, struct instr *fma) {
  unsigned n = is_literal(edit->fn, fma->src[1], TYPE_F32);
  MIROperand literal = fma->src[n];
  return is_literal(edit->fn, literal, TYPE_F32) &&
         replace_with(edit, fma, S_FMAMK_F32, fma->src[!n], literal, fma->src[2]);
}

/* %k = s_mov_b32 0x41200000
 * %1 = s_fmaak_f32 %0, %k, 0x3f800000   ->   %1 = s_fmamk_f32 %0, 0x41200000, 1.0 */
static bool scalar_fma_inline_addend(struct edit *edit, struct instr *fma) {
  unsigned n = is_imm(constant_in(edit->fn, fma->src[1]));
  MIROperand holder = fma->src[n], factor = constant_in(edit->fn, holder);
  if (!is_inline(edit->fn, fma->src[2], TYPE_F32) || !is_literal(edit->fn, factor, TYPE_F32) ||
      !replace_with(edit, fma, S_FMAMK_F32, fma->src[!n], factor, fma->src[2]))
    return false;
  erase_unused_moves(edit, holder);
  return true;
}

/* The source of a 32-bit add that is not this half of `product`, if that is a VGPR. */
static MIROperand other_term(const struct function *fn, const struct instr *add, unsigned product,
                             unsigned half) {
  for (unsigned n = 0; n < 2 && !add->clamp; n++)
    if (add->src[n].reg == product && add->src[n].subreg == half && is_vgpr(fn, add->src[!n]))
      return add->src[!n];
  return NO_OPERAND;
}

static bool adds_high_half(struct function *fn, MIRInstrRef ref) {
  MIRInstrRef defs[] = {def_of(fn, MIRGetOperand(ref, 2)), def_of(fn, MIRGetOperand(ref, 3))};
  for (unsigned n = 0; n < 2; n++)
    if (defs[n] && has_trait(MIRGetOpcode(defs[n]), NAMES_SDST) &&
        MIRGetOperand(ref, 2 + n).subreg == SUB1)
      return true;
  return false;
}

/* %m = v_mad_u64_u32 %a, %b, 0
 * %lo, %c = v_add_co_u32 %m.sub0, %x        ->   %lo:%hi, %out = v_mad_u64_u32 %a, %b, %x:%y
 * %hi, %out = v_addc_u32 %m.sub1, %y, %c */
static bool mad64_carry_out(struct edit *edit, struct instr *high) {
  struct function *fn = edit->fn;
  struct instr low = {.opcode = NO_OPCODE}, mad = low;
  MIROperand product = high->src[high->src[0].subreg != SUB1];
  read_only_source(edit, high, high->src[2], &low);
  read_source(edit, high, product, &mad);
  if (low.opcode != V_ADD_CO_U32_e64 ||
      !opcode_in(mad.opcode, OPCODES(V_MAD_U64_U32_e64, V_MAD_U64_U32_gfx11_e64)) ||
      mad.dst.reg != product.reg || !same_operand(mad.src[2], imm_operand(0)) || mad.clamp)
    return false;
  MIROperand terms[] = {other_term(fn, &low, product.reg, SUB0),
                        other_term(fn, high, product.reg, SUB1)};
  if (!is_present(terms[0]) || !is_present(terms[1]) ||
      MIRGetInstrBlock(mad.ref) != MIRGetInstrBlock(high->ref))
    return false;
  MIRInstrRef old = mad.ref;
  int pairs = class_of(fn, mad.dst);
  mad.src[0] = as_source(mad.src[0]);
  mad.src[1] = as_source(mad.src[1]);
  mad.src[2] = new_register(fn, pairs);
  mad.dst = new_register(fn, pairs);
  mad.sdst = high->sdst;
  insert_reg_sequence(edit, high->ref, mad.src[2], terms, (const unsigned[]){SUB0, SUB1}, 2);
  insert_before(edit, high->ref, &mad);
  insert_copy(edit, high->ref, low.dst, part_of(fn, mad.dst, 0, 32));
  insert_copy(edit, high->ref, high->dst, part_of(fn, mad.dst, 32, 32));
  erase(edit, low.ref);
  erase(edit, high->ref);
  return erase_if_unused(edit, old);
}

struct rule shrink_opcode_rules[] = {
    {"addk-from-known-bits", "A scalar OR into bits that are known to be clear becomes an add",
     EXTRA, OPCODES(S_OR_B32), .wanted = is_ssa, .prefilter = may_have_literal,
     .propose = addk_from_known_bits, .prepares = true},
    {"untie-scalar-fma", "A scalar fmac by a literal becomes s_fmamk, whose result is not tied",
     EXTRA, OPCODES(S_FMAC_F32), .wanted = is_ssa, .prefilter = may_have_literal,
     .propose = untie_scalar_fma, .prepares = true},
    {"scalar-fma-inline-addend",
     "A scalar fma gives its literal to the factor if the addend is inline", EXTRA,
     OPCODES(S_FMAAK_F32), .wanted = is_ssa, .propose = scalar_fma_inline_addend, .prepares = true},
    {"mad64-carry-out", "A 64-bit product and a sum whose carry is used become one v_mad_u64_u32",
     EXTRA, OPCODES(V_ADDC_U32_e64), .wanted = is_ssa, .prefilter = adds_high_half,
     .propose = mad64_carry_out},
    END_OF_RULES,
};
