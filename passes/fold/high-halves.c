/* %h = COPY %s.hi16    ->    %h = S_PACK_HH_B32_B16 %s, 0
 *
 * True16 instruction selection names the high half of an SGPR, which no instruction can read.
 * Stock LLVM reads the low half instead, or crashes after register allocation. s_pack leaves SCC
 * alone, as a shift would not. */
#include "core/rewrite/edit.h"
#include "passes/fold/rules.h"
#include "passes/passes.h"

static bool has_high_half(struct function *fn, MIRInstrRef ref, unsigned index) {
  return subreg_table[MIRGetSubRegisterIndex(ref, index)].offset % 32 &&
         is_sgpr(fn, MIRGetOperand(ref, index));
}

static bool reads_high_half(struct function *fn, MIRInstrRef ref) {
  for (unsigned i = MIRGetNumOperands(ref); i-- > 1;)
    if (has_high_half(fn, ref, i))
      return true;
  return false;
}

static bool sgpr_high_half(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  bool takes_whole_sgpr = has_trait(in->opcode, IS_TRUE16) || bits_of(fn, in->dst) == 32;
  for (unsigned i = MIRGetNumOperands(in->ref); i-- > 1;) {
    MIROperand half = as_source(MIRGetOperand(in->ref, i));
    if (!has_high_half(fn, in->ref, i))
      continue;
    unsigned offset = subreg_table[half.subreg].offset - 16;
    half.subreg = 0;
    struct instr pack = {.opcode = S_PACK_HH_B32_B16,
                         .dst = new_register(fn, RC_SReg_32),
                         .src = {part_of(fn, half, offset, 32), imm_operand(0)}};
    if (half.undef)
      pack.dst.undef = true;
    else if (in->opcode == PHI)
      insert_after(edit, def_of(fn, half), &pack);
    else
      insert_before(edit, in->ref, &pack);
    pack.dst.subreg = takes_whole_sgpr && in->opcode != REG_SEQUENCE ? 0 : LO16;
    set_operand(edit, in->ref, i, pack.dst);
  }
  return true;
}

static bool has_true16(const struct function *fn) {
  return has_feature(fn, FEATURE_true16);
}

struct rule high_half_rules[] = {
    {"sgpr-high-half", "Move the high half of an SGPR to a low half, where it can be read",
     REQUIRED, OPCODES(COPY, REG_SEQUENCE, PHI), .traits = IS_TRUE16, .wanted = has_true16,
     .prefilter = reads_high_half, .propose = sgpr_high_half},
    END_OF_RULES,
};

static void repair_high_halves(struct function *fn) {
  if (has_feature(fn, FEATURE_real_true16))
    apply_rules(fn);
}

/* gcn-fold-operands has the rule too, but does not run at -O0 or on optnone functions. */
const struct pass repair_high_halves_pass = {
    .name = "gcn-repair-high-halves",
    .title = "GCN Repair High Halves",
    .rules = (struct rule *const[]){high_half_rules, NULL},
    .run = repair_high_halves,
};
