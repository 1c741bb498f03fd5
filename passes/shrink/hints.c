/* Register allocation hints. A register holds one hint, so the last that is asked for stands. */
#include "passes/shrink/shrink.h"

static bool lacks_hint(const struct function *fn, MIROperand op, unsigned hint) {
  return is_virtual(op) && MIRGetHint(fn->ref, op.reg) != hint;
}

static void set_hint(const struct function *fn, MIROperand op, unsigned hint) {
  if (is_virtual(op))
    MIRSetHint(fn->ref, op.reg, hint);
}

/* A hint works only once its target has a register, and either may be allocated first. */
bool hint_same_register(struct function *fn, const struct instr *in, MIROperand src) {
  if (!is_virtual(in->dst) || !is_reg(src))
    return false;
  if (!lacks_hint(fn, in->dst, src.reg) && !lacks_hint(fn, src, in->dst.reg))
    return false;
  if (!may_rewrite(fn, in))
    return false;
  set_hint(fn, in->dst, src.reg);
  set_hint(fn, src, in->dst.reg);
  return true;
}

bool hint_vcc(struct function *fn, const struct instr *in, MIROperand a, MIROperand b) {
  if ((!lacks_hint(fn, a, fn->vcc) && !lacks_hint(fn, b, fn->vcc)) || !may_rewrite(fn, in))
    return false;
  set_hint(fn, a, fn->vcc);
  set_hint(fn, b, fn->vcc);
  return true;
}
