/* An edit that gives an instruction its short form, and keeps all its registers. A third of all
 * edits are of this kind, and there is no liveness to check or to repair. */
#include "core/rewrite/change.h"
#include "shim/mutators.h"

/* Whether `in` is the short form of `was` on the same operands, perhaps commuted. */
static bool is_short_form_of(const struct instr *in, const struct instr *was) {
  unsigned opcode =
      has_trait(was->opcode, HAS_SHORT_FORM) ? opcode_info(was->opcode)->short_form : NO_OPCODE;
  if (opcode == NO_OPCODE || (in->opcode != opcode && in->opcode != opcode_info(opcode)->commuted))
    return false;
  unsigned n = !is_identical(in->src, was->src);
  return is_identical(&in->src[n], &was->src[0]) && is_identical(&in->src[!n], &was->src[1]) &&
         is_identical(&in->src[2], &was->src[2]) && is_identical(&in->dst, &was->dst) &&
         is_identical(&in->sdst, &was->sdst);
}

/* Whether the short form is just the result and the sources of the long one, with the same implicit
 * operands and rounding. In allocated code, no guard is about such a form. */
static bool only_drops_modifiers(const struct instr *in, const struct instr *was) {
  const unsigned unary = 1u << ROLE_DST | 1u << ROLE_SRC0, binary = unary | 1u << ROLE_SRC1;
  const uint64_t compared = USES_DP_ROUNDING | CLOBBERS_EARLY;
  const struct layout *to = layout_of(in->opcode), *from = layout_of(was->opcode);
  return (to->roles == unary || to->roles == binary) && !is_present(in->src[2]) &&
         !is_present(in->sdst) && in->opcode != V_PK_FMAC_F16_e32 &&
         (to->traits & compared) == (from->traits & USES_DP_ROUNDING) &&
         !has_trait(was->opcode, CLOBBERS_EARLY) && declare_the_same(was->opcode, in->opcode);
}

static bool is_settable(MIROperand op) {
  return is_reg(op) || is_imm(op);
}

bool describe_short_form(struct proposal *edit, const struct instr *in) {
  if (in->ref != edit->at || !is_short_form_of(in, edit->original))
    return false;
  bool is_commuted = !is_identical(in->src, edit->original->src);
  if (shortcut(edit->fn->is.no_virtual_registers && edit->rule->prepares &&
               MIRGetNumOperands(in->ref) <= 64 && !in->dst.tied &&
               only_drops_modifiers(in, edit->original) &&
               (!is_commuted || (is_settable(in->src[0]) && is_settable(in->src[1]))) &&
               encodes(edit->fn, in)))
    edit->short_form = in;
  else
    replace(&edit->edit, in);
  edit->kind = SHORTENS;
  return true;
}

void apply_short_form(struct proposal *edit) {
  if (edit->changes.count) {
    write_operands(edit->fn, edit->at, edit->changes.items);
    return;
  }
  const struct instr *in = edit->short_form, *was = edit->original;
  uint64_t kept = UINT64_MAX << layout_of(was->opcode)->slot_count | 1;
  for (unsigned n = 0; n < 2 && is_present(in->src[n]); n++) {
    unsigned index = index_of_role(was->opcode, ROLE_SRC0 + n);
    if (!is_identical(&in->src[n], &was->src[n]))
      MIRSetOperand(in->ref, index, in->src[n]);
    kept |= UINT64_C(1) << index;
  }
  MIRDropOperands(in->ref, in->opcode, kept);
}
