/* Taking a scalar NOT into the instruction that reads it.
 *
 *   s_xor_b64 s[4:5], s[6:7], -1        ->  s_andn1_saveexec_b64 s[8:9], s[6:7]
 *   s_and_saveexec_b64 s[8:9], s[4:5]
 *
 * Instruction selection does this where it can, but most such masks come from the lowering of
 * control flow and of phis. */
#include "passes/late/late.h"

static const struct absorber {
  uint16_t plain, inverted;
  unsigned source; /* which one `inverted` inverts */
} absorbers[] = {
    {S_AND_B32, S_ANDN2_B32, 1},
    {S_AND_B64, S_ANDN2_B64, 1},
    {S_OR_B32, S_ORN2_B32, 1},
    {S_OR_B64, S_ORN2_B64, 1},
    {S_ANDN2_B32, S_AND_B32, 1},
    {S_ANDN2_B64, S_AND_B64, 1},
    {S_ORN2_B32, S_OR_B32, 1},
    {S_ORN2_B64, S_OR_B64, 1},
    {S_AND_SAVEEXEC_B32, S_ANDN1_SAVEEXEC_B32, 0},
    {S_AND_SAVEEXEC_B64, S_ANDN1_SAVEEXEC_B64, 0},
};

static bool is_not(struct function *fn, MIRInstrRef ref) {
  (void)fn;
  return same_operand(MIRGetOperand(ref, 2), imm_operand(-1));
}

static bool absorb(struct edit *edit, MIRInstrRef ref, const struct instr *xor) {
  struct instr in;
  read_instr(edit->fn, ref, &in);
  for (size_t i = 0; i < sizeof absorbers / sizeof *absorbers; i++) {
    const struct absorber *form = &absorbers[i];
    if (form->plain != in.opcode)
      continue;
    if (!same_register(in.src[form->source], xor->dst))
      commute(edit->fn, &in);
    if (!same_register(in.src[form->source], xor->dst) ||
        operands_overlap(in.src[!form->source], xor->dst) ||
        reaching_def(edit->fn, ref, xor->dst) != xor->ref)
      return false;
    in.opcode = form->inverted;
    in.src[form->source] = as_source(xor->src[0]);
    return replace(edit, &in);
  }
  return false;
}

static bool absorb_not(struct edit *edit, struct instr *xor) {
  enum { MAX_READERS = 4 };
  MIRInstrRef readers[MAX_READERS];
  unsigned count = find_readers(edit->fn, xor->ref, xor->dst, readers, MAX_READERS);
  if (count == UNKNOWN_READERS)
    return false;
  erase(edit, xor->ref);
  if (same_register(xor->dst, xor->src[0]))
    keeps_value(edit, xor->dst.reg);
  for (unsigned i = 0; i < count; i++)
    if (!absorb(edit, readers[i], xor))
      return false;
  return true;
}

struct rule mask_logic_rules[] = {
    {"absorb-mask-not", "The readers of an inverted mask invert it themselves", EXTRA,
     OPCODES(S_XOR_B32, S_XOR_B64), .prefilter = is_not, .propose = absorb_not},
    END_OF_RULES};
