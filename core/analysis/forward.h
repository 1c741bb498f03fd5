/* What the analyses share that walk forward through allocated code, and visit each block once. */
#ifndef GCN_ANALYSIS_FORWARD_H
#define GCN_ANALYSIS_FORWARD_H

#include "core/analysis/cfg.h"
#include "core/analysis/dwords.h"
#include "core/analysis/effects.h"

/* A quick first test, which errs towards yes: whether `ref` writes a register of the set, or with
 * `reads_too` names one at all. That a vector instruction runs under EXEC does not count. */
static inline bool may_touch(MIRInstrRef ref, const struct reg_set *set, bool reads_too) {
  unsigned opcode = MIRGetOpcode(ref),
           ignored = has_trait(opcode, IS_SALU) || opcode == COPY ? 0 : EXEC;
  for (unsigned i = MIRGetNumOperands(ref); i-- > 0;) {
    unsigned reg = MIRGetRegister(ref, i);
    if (reg && (MIRIsDef(ref, i) || (reads_too && reg != ignored)) && has_named(set, reg))
      return true;
  }
  return is_assembly(opcode) || has_trait(opcode, IS_CALL);
}

/* Another such test. Nearly every instruction reads EXEC, which makes writes() slow to say no. */
static inline bool may_write_exec(MIRInstrRef ref) {
  for (unsigned i = MIRGetNumOperands(ref); i-- > 0;) {
    unsigned reg = MIRGetRegister(ref, i);
    if ((reg == EXEC || reg == EXEC_LO || reg == EXEC_HI) && MIRIsDef(ref, i))
      return true;
  }
  return has_trait(MIRGetOpcode(ref), IS_CALL) || is_assembly(MIRGetOpcode(ref));
}

/* Adds the SGPRs and VGPRs that `ref` names as results or clobbers. */
void add_results(MIRInstrRef ref, struct dword_set *set);

/* Predecessor `index` of the block, if the walk has been there; else NULL. */
const struct block *visited_predecessor(struct function *fn, const struct block *block,
                                        unsigned index);

struct reg_set written_in_loop(struct function *fn, const struct loop *loop);

/* Whether a way leads back to the block from later ones. If so, stores what may be written on it.
 */
bool written_round_loop(struct function *fn, const struct block *block, struct reg_set *written);

#endif
