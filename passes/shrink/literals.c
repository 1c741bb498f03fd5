/* Literals into short forms. Before gfx10 VOP3 takes no literal, so a constant that waited in a
 * register can be folded only once its user has shrunk. */
#include "passes/driver/shared-literal.h"
#include "passes/shrink/shrink.h"

enum { LITERAL_INTO_SHORT_FORM };

/* Puts `constant` in the place of source `n`. A short form takes a constant only in src0. */
static bool put_constant(const struct function *fn, struct instr *in, unsigned n,
                         MIROperand constant) {
  if (n == 1 && !commute(fn, in))
    return false;
  in->src[0] = constant;
  return encodes(fn, in);
}

/* %0 = s_mov_b32 1000                ->
 * %1 = v_add_u32_e32 %0, %2              %1 = v_add_u32_e32 1000, %2 */
void fold_into_short_form(struct function *fn, struct instr *in) {
  for (unsigned n = 0; n < 2; n++) {
    MIROperand source = in->src[n];
    if (!is_virtual(source))
      continue;
    MIROperand constant = constant_in(fn, source);
    struct instr folded = *in;
    if (!is_present(constant) || !put_constant(fn, &folded, n, constant) ||
        keeps_shared_literal(fn, in, source))
      continue;
    if (rule_fires(fn, &shrink_literal_rules[LITERAL_INTO_SHORT_FORM], in->ref)) {
      commit(fn, &folded);
      erase_unused_moves(fn, source);
    }
    return;
  }
}

struct rule shrink_literal_rules[] = {
    [LITERAL_INTO_SHORT_FORM] = {"literal-into-short-form",
                                 "A constant folds into an instruction that has just shrunk",
                                 PARITY},
    END_OF_RULES,
};
