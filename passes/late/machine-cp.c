#include "passes/late/machine-cp.h"
#include "core/analysis/lane-sets.h"
#include "core/analysis/memory.h"

/* How far a block gets in the sequence that misleads machine-cp. No rule takes it further. */
enum progress { UNSEEN, NO_COPY, COPIED, WIDENED, EXPOSED };

/* v_cmpx, a callee and an `if` only switch lanes off. */
static bool may_widen(const struct function *fn, MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref);
  return !has_trait(opcode, IS_VALU | IS_CALL) && opcode != mask_opcode(fn, MASK_AND_SAVEEXEC) &&
         writes(ref, reg_operand(EXEC));
}

/* machine-cp redirects no source of a VALU instruction. */
static bool may_be_redirected(const struct function *fn, MIRInstrRef ref) {
  for (unsigned i = has_trait(MIRGetOpcode(ref), IS_VALU) ? 0 : MIRGetNumOperands(ref); i-- > 0;) {
    MIROperand op = MIRGetOperand(ref, i);
    if (is_reg(op) && !op.def && !op.implicit && (is_vgpr(fn, op) || is_agpr(fn, op)))
      return true;
  }
  return false;
}

static enum progress scan(const struct function *fn, MIRBlockRef block) {
  enum progress progress = NO_COPY;
  FOR_EACH_INSTR(ref, block) {
    if (MIRGetOpcode(ref) == COPY && !is_sgpr(fn, MIRGetOperand(ref, 0)))
      progress = progress < WIDENED ? COPIED : EXPOSED;
    else if (progress == COPIED && may_widen(fn, ref))
      progress = WIDENED;
    else if (progress == WIDENED && may_be_redirected(fn, ref))
      progress = EXPOSED;
  }
  return progress;
}

static enum progress progress_of(struct function *fn, MIRBlockRef block) {
  if (!fn->state)
    fn->state = NEW(fn, enum progress, MIRGetNumBlockIDs(fn->ref));
  enum progress *known = (enum progress *)fn->state + MIRGetBlockNumber(block);
  if (*known == UNSEEN)
    *known = scan(fn, block);
  return *known;
}

bool widens_behind_copy(struct function *fn, MIRBlockRef block) {
  return progress_of(fn, block) >= WIDENED;
}

bool widens_between_copies(struct function *fn, MIRInstrRef ref) {
  return progress_of(fn, MIRGetInstrBlock(ref)) == EXPOSED;
}
