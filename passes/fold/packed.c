/* Constants in packed 16-bit operands. op_sel chooses which half of the source feeds each half of
 * the operation, so an inline constant can serve for pairs that would otherwise need a literal.
 *
 *   v_pk_add_f16 v0, v1, 0x3c003c00    ->    v_pk_add_f16 v0, v1, 1.0 op_sel_hi:[1,0] */
#include "passes/fold/candidates.h"
#include "passes/fold/rules.h"

struct halves {
  uint16_t low, high;
};

static unsigned candidate_source(const struct function *fn, unsigned opcode) {
  return slot_at(opcode, candidate_of(fn)->index)->role - ROLE_SRC0;
}

/* Whether the candidate is for a source that is a pair, and no inline constant gives it as it is.
 */
static bool is_awkward_pair(struct function *fn, MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref), n = candidate_source(fn, opcode);
  if (!is_16_bit_pair(slot_at(opcode, candidate_of(fn)->index)->type))
    return false;
  MIROperand plain = inline_pair(fn, opcode, n, candidate_of(fn)->value.imm);
  return !is_present(plain) || plain.subreg;
}

static struct halves select_halves(uint32_t dword, unsigned mods) {
  return (struct halves){dword >> (mods & MOD_OP_SEL ? 16 : 0),
                         dword >> (mods & MOD_OP_SEL_HI ? 16 : 0)};
}

/* Makes source `n` an inline constant that delivers `wanted`, if there is one. */
static bool deliver_inline(struct edit *edit, struct instr *in, unsigned n, struct halves wanted) {
  /* Each gives the right low half under its selection. */
  const int64_t dwords[] = {
      (uint32_t)wanted.high << 16 | wanted.low,
      wanted.low,
      sign_extend(wanted.low, 16),
      (uint32_t)wanted.low << 16,
      (uint32_t)wanted.low << 16 | wanted.high,
  };
  const unsigned selections[] = {MOD_OP_SEL_HI, 0, 0, MOD_OP_SEL | MOD_OP_SEL_HI, MOD_OP_SEL};
  for (size_t i = 0; i < sizeof dwords / sizeof *dwords; i++) {
    MIROperand constant = inline_pair(edit->fn, in->opcode, n, dwords[i]);
    if (select_halves(dwords[i], selections[i]).high == wanted.high && is_present(constant)) {
      in->src[n] = constant;
      in->mods[n] = (in->mods[n] & ~(MOD_OP_SEL | MOD_OP_SEL_HI)) | selections[i];
      return propose_folded(edit, in);
    }
  }
  return false;
}

/* v_pk_add_f16 v0, v1, 0x3c003c00  ->  v_pk_add_f16 v0, v1, 1.0 op_sel_hi:[1,0] */
static bool packed_inline(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  unsigned n = candidate_source(fn, in->opcode);
  return deliver_inline(edit, in, n, select_halves(candidate_of(fn)->value.imm, in->mods[n]));
}

/* v_pk_add_u16 v0, v1, 0xffe0ffe0  ->  v_pk_sub_u16 v0, v1, 32 op_sel_hi:[1,0]
 * With clamp, the two saturate at different ends. */
static bool packed_negate(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  if (in->clamp || candidate_source(fn, in->opcode) != 1 || (in->mods[1] & (MOD_NEG | MOD_ABS)))
    return false;
  struct halves value = select_halves(candidate_of(fn)->value.imm, in->mods[1]);
  in->opcode = in->opcode == V_PK_ADD_U16 ? V_PK_SUB_U16 : V_PK_ADD_U16;
  return deliver_inline(edit, in, 1, (struct halves){-value.low, -value.high});
}

/* v_cvt_scalef32_pk_fp8_f16 v0, 0x44004400, v1  ->  v_cvt_scalef32_pk_fp8_f16 v0, 4.0, v1 */
static bool packed_repeat(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  unsigned n = candidate_source(fn, in->opcode);
  in->src[n] = inline_pair(fn, in->opcode, n, candidate_of(fn)->value.imm);
  return shortcut(!has_trait(in->opcode, IS_VOP3P)) && propose_folded(edit, in);
}

struct rule packed_rules[] = {
    {"packed-inline", "Reach a pair of 16-bit constants through op_sel of an inline one", PARITY,
     .traits = IS_VOP3P, .prefilter = is_awkward_pair, FOLDS(packed_inline)},
    {"packed-negate", "Swap a packed add and subtract where the negated constant is inline", PARITY,
     OPCODES(V_PK_ADD_U16, V_PK_SUB_U16), .prefilter = is_awkward_pair, FOLDS(packed_negate)},
    {"packed-repeat", "Give a conversion one inline constant for both halves of its source", PARITY,
     .traits = IS_PACKED, .prefilter = is_awkward_pair, FOLDS(packed_repeat)},
    END_OF_RULES,
};
