/* gcn-combine: does with one instruction what selection left to several.
 *
 *   llc -load-pass-plugin=libgcnpasses.so -mtriple=amdgcn -run-pass=gcn-combine in.mir
 *
 * A rule starts at the last instruction of a pattern, and looks back at those that feed it. */
#include "passes/combine/combine.h"
#include "passes/passes.h"

static void combine_block(struct function *fn, MIRBlockRef block) {
  struct combine *state = fn->state;
  for (MIRInstrRef ref = MIRGetFirstInstr(block); ref;) {
    MIRInstrRef next = MIRGetNextInstr(ref);
    unsigned opcode = MIRGetOpcode(ref);
    enum operator_kind kind = first_operator_of(opcode);
    state->feeders = kind && opcode != REG_SEQUENCE ? operators_feeding(fn, ref) : 0;
    /* An add that has to stay can still take a boolean in as its carry. */
    if (!may_go(fn, ref)) {
      state->feeders &= 1u << OP_SELECT;
      kind = NO_OPERATOR;
    }
    bool is_replaced = kind && kind <= OP_SUB && move_bits(fn, ref);
    if (!is_replaced) {
      next = apply_rules_at(fn, ref);
      is_replaced = was_erased(fn);
    }
    /* What has taken an instruction's place gets its own turn. */
    ref = !is_replaced ? NULL : next ? MIRGetPreviousInstr(next) : MIRGetLastInstr(block);
    ref = ref ? ref : next;
  }
}

static void combine(struct function *fn) {
  fn->state = NEW(fn, struct combine, 1);
  if (!fn->is.ssa)
    return;
  FOR_EACH_BLOCK(block, fn) {
    if (shortcut(fn->pressure && !may_change(fn)))
      break;
    combine_block(fn, block);
  }
  if (has_feature(fn, FEATURE_sdwa))
    hide_from_sdwa(fn);
}

const struct pass combine_pass = {
    .name = "gcn-combine",
    .title = "GCN combine instructions",
    .rules = (struct rule *const[]){bit_rules, logic_rules, select_rules, half_rules, integer_rules,
                                    chain_rules, address_rules, float_bound_rules,
                                    packed_pair_rules, accumulator_rules, sdwa_rules, NULL},
    .run = combine,
    .optional = true,
};
