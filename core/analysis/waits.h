/* The waits and no-ops that LLVM will add, behind our passes, because of the registers that
 * instructions name; docs/cost.md has the table. This is a cost: nothing is wrong if it errs. */
#ifndef GCN_ANALYSIS_WAITS_H
#define GCN_ANALYSIS_WAITS_H

#include "core/analysis/effects.h"

/* Whether LLVM adds s_wait_alu for the pairs of SGPRs that the VALU has read. */
bool waits_for_pairs(const struct function *fn);

/* Adds the registers for which a write before `at` would have to wait. */
void add_slow_to_write(struct function *fn, MIRInstrRef at, struct reg_set *set);

/* Adds the SGPRs that cost an s_wait_alu if they are written before `at` and the VALU then reads
 * them: it has read their pair already, or that is written again later. */
void add_guarded_sgprs(struct function *fn, MIRInstrRef at, struct reg_set *set);

/* ---- The price of an edit to an allocated function ---- */

/* Whether it can make a difference that an instruction comes to name `op`. */
bool may_cause_wait(const struct function *fn, unsigned opcode, MIROperand op);

struct new_code {
  MIRInstrRef at;               /* with NULL, the entry says nothing */
  int side;                     /* -1 before `at`, 0 in its place, 1 behind it */
  const struct operands *instr; /* NULL erases `at` */
  bool may_cause_wait;
};

struct added_waits {
  int slots, loop_slots; /* the second is a part of the first */
};

/* The issue slots that LLVM would add with this code, less those that it adds without. */
struct added_waits added_waits(struct function *fn, const struct new_code *code, unsigned count);

/* For the commit: an instruction has come to name `op`. */
void note_waits(struct function *fn, unsigned opcode, MIROperand op);

#endif
