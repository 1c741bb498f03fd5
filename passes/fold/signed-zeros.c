/* gcn-repair-signed-zeros: takes `nsz` away where machine-cse could make it false.
 *
 *   %a = nsz V_MUL_F32 4.0, %x    ->    %a = V_MUL_F32 4.0, %x
 *   %b = V_MUL_F32 4.0, %x              %b = V_MUL_F32 4.0, %x
 *
 * That pass merges the two and keeps the flags of the first. An omod in its place would then give
 * the readers of %b +0 for -0. Which sources will turn out equal is not known yet, so any
 * instruction that scales one type by one factor counts as the twin of any other. */
#include "core/analysis/known-bits.h"
#include "core/rewrite/edit.h"
#include "passes/fold/output-modifiers.h"
#include "passes/passes.h"

#define SCALINGS OPCODES(SCALING_FORMS(V_MUL), SCALING_FORMS(V_ADD))

static unsigned opcode_of_origin(const struct function *fn, MIROperand op) {
  MIRInstrRef def = def_of(fn, first_copied_from(fn, op));
  return def ? MIRGetOpcode(def) : NO_OPCODE;
}

/* The terms of a sum may yet become one register if the same opcode makes them, or a phi one. */
static bool may_double(const struct function *fn, const struct instr *add) {
  unsigned first = opcode_of_origin(fn, add->src[0]), second = opcode_of_origin(fn, add->src[1]);
  return first == second || first == PHI || second == PHI;
}

static unsigned omod_of_source(const struct function *fn, const struct instr *mul, unsigned n) {
  int64_t factor;
  return holds_number(fn, mul->src[n], &factor)
             ? omod_for_factor(imm_operand(factor), source_type(mul->opcode, n))
             : OMOD_NONE;
}

/* A bit for each way in which the instruction may become an omod. */
static uint32_t scalings_of(const struct function *fn, const struct instr *in) {
  enum { BY_ADDING = 4, BITS_PER_TYPE = 8 };
  uint32_t ways = opcode_in(in->opcode, OPCODES(SCALING_FORMS(V_ADD)))
                      ? may_double(fn, in) << BY_ADDING
                      : 1 << omod_of_source(fn, in, 0) | 1 << omod_of_source(fn, in, 1);
  return (ways & ~(1 << OMOD_NONE)) << BITS_PER_TYPE * (type_bits(source_type(in->opcode, 0)) / 32);
}

static bool ignores_sign(struct function *fn, MIRInstrRef ref) {
  (void)fn;
  return MIRGetInstrFlags(ref) & MIRNoSignedZeros;
}

static bool keep_signed_zero(struct edit *edit, struct instr *in) {
  const uint32_t *exact = edit->fn->state;
  drop_nsz(edit, in->ref);
  return scalings_of(edit->fn, in) & *exact;
}

static struct rule signed_zero_rules[] = {
    {"keep-signed-zero", "A scaling loses `nsz` if it may be merged with one that lacks the flag",
     REQUIRED, SCALINGS, .prefilter = ignores_sign, .propose = keep_signed_zero},
    END_OF_RULES,
};

static void repair_signed_zeros(struct function *fn) {
  if (shortcut(!may_leave_ieee_mode(fn)))
    return;
  uint32_t *exact = fn->state = NEW(fn, uint32_t, 1);
  FOR_EACH_BLOCK(block, fn) {
    FOR_EACH_INSTR(ref, block) {
      if (!opcode_in(MIRGetOpcode(ref), SCALINGS) || ignores_sign(fn, ref))
        continue;
      struct instr in;
      read_instr(fn, ref, &in);
      *exact |= scalings_of(fn, &in);
    }
  }
  apply_rules(fn);
}

const struct pass repair_signed_zeros_pass = {
    .name = "gcn-repair-signed-zeros",
    .title = "GCN Repair Signed Zeros",
    .rules = (struct rule *const[]){signed_zero_rules, NULL},
    .run = repair_signed_zeros,
};
