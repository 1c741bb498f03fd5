#include "passes/carry/scc.h"

enum { MAX_COPIES = 4 };

bool read_mask_def(const struct function *fn, MIROperand mask, struct instr *def) {
  for (unsigned copies = 0; copies <= MAX_COPIES; copies++) {
    if (mask.subreg || !read_def(fn, mask, def))
      return false;
    if (def->opcode != COPY)
      return true;
    mask = def->src[0];
  }
  return false;
}

bool spreads_scc(const struct instr *in) {
  return (in->opcode == S_CSELECT_B32 || in->opcode == S_CSELECT_B64) &&
         same_operand(in->src[0], imm_operand(-1)) && same_operand(in->src[1], imm_operand(0)) &&
         !MIRGetOperand(in->ref, layout_of(in->opcode)->slot_count).undef;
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
  struct instr spread;
  if (!read_mask_def(fn, mask, &spread) || !spreads_scc(&spread))
    return false;
  bool passed_spread = false;
  MIRInstrRef ref = MIRGetPreviousInstr(at);
  for (unsigned distance = 0; ref && distance < MAX_DISTANCE; distance++) {
    if (!preserves_scc(ref))
      return passed_spread && writes(ref, reg_operand(SCC));
    passed_spread |= ref == spread.ref;
    ref = MIRGetPreviousInstr(ref);
  }
  return false;
}
