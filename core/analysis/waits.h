/* The waits and no-ops that LLVM will add, behind our passes, because of the registers that
 * instructions name. This is a cost: nothing is wrong if it errs, and it errs towards more.
 *
 *   chips         first                          then                     LLVM adds
 *   all           a load fills r                 r is written             s_waitcnt
 *   gfx1250       memory access reads r          r is written             s_wait_xcnt
 *   all           an export reads v              v is written             s_waitcnt expcnt
 *   gfx1010       memory access reads s          s is written             s_waitcnt_depctr
 *   gfx6 to gfx9  VALU writes s                  s is read too soon       s_nop
 *   gfx7 to gfx9  a store or MFMA names v        v is written too soon    s_nop
 *   gfx11 wave64  VALU reads s as a mask         s is written             s_waitcnt_depctr
 *   gfx120x       VALU ever read the pair of s   s is written, and read   s_wait_alu
 *
 * On gfx120x a call or a return reads every SGPR, and a callee takes every pair as read. */
#ifndef GCN_ANALYSIS_WAITS_H
#define GCN_ANALYSIS_WAITS_H

#include "core/analysis/effects.h"

/* Whether LLVM adds s_wait_alu, as in the last row of the table. */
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
  MIRInstrRef at;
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
