#include "passes/carry/scc.h"

#include "core/analysis/known-bits.h"

MIRInstrRef mask_def(const struct function *fn, MIROperand mask) {
  mask = first_copied_from(fn, mask);
  return mask.subreg ? NULL : def_of(fn, mask);
}

bool spreads_scc(MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref);
  return (opcode == S_CSELECT_B32 || opcode == S_CSELECT_B64) &&
         same_operand(MIRGetOperand(ref, 1), imm_operand(-1)) &&
         same_operand(MIRGetOperand(ref, 2), imm_operand(0)) &&
         !MIRGetOperand(ref, layout_of(opcode)->slot_count).undef;
}

/* finalize-isel expands some pseudos, wave reductions among them, into code that changes SCC
 * although they do not say so. */
bool preserves_scc(MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref);
  if (writes(ref, reg_operand(SCC)) || writes(ref, reg_operand(EXEC)))
    return false;
  return opcode_in(opcode, OPCODES(COPY, REG_SEQUENCE, INSERT_SUBREG, IMPLICIT_DEF)) ||
         (layout_of(opcode)->size > 0 && !has_trait(opcode, HAS_SIDE_EFFECTS));
}

bool scc_holds(const struct function *fn, MIRInstrRef at, MIROperand mask) {
  MIRInstrRef spread = mask_def(fn, mask);
  if (!spread || !spreads_scc(spread))
    return false;
  bool passed_spread = false;
  MIRInstrRef ref = MIRGetPreviousInstr(at);
  for (unsigned distance = 0; ref && distance < MAX_DISTANCE; distance++) {
    if (!preserves_scc(ref))
      return passed_spread && writes(ref, reg_operand(SCC));
    passed_spread |= ref == spread;
    ref = MIRGetPreviousInstr(ref);
  }
  return false;
}
