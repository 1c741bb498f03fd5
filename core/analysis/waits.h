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

#include "core/isa/operand.h"

/* Bit n is sn, and the halves of VCC follow s105. */
__extension__ typedef unsigned __int128 sgpr_set;

struct dword_set {
  sgpr_set sgprs;
  uint64_t vgprs[4];
};

/* Adds the SGPRs or VGPRs of a physical register. Any other register adds nothing. */
void add_dwords(struct dword_set *set, unsigned reg);
sgpr_set sgprs_of(unsigned reg);
/* Both halves of each even-aligned pair that has one in `set`. */
sgpr_set whole_pairs(sgpr_set set);

/* All that the waits depend on in one instruction. An erased one is {KILL}. */
struct access {
  unsigned opcode;
  struct dword_set reads, writes;
};

struct access access_of(MIRInstrRef ref);

/* What is under way between two instructions. */
struct wait_state {
  struct dword_set loading, held; /* by memory accesses, as results and as sources */
  struct dword_set cooling;       /* VGPRs that must not be written for `cooling_time` slots */
  unsigned cooling_time;
  sgpr_set just_written[5]; /* by the VALU, in the latest slot first */
  sgpr_set read_as_mask;
  sgpr_set pairs_read, salu_written, valu_written;
};

struct waits {
  const struct function *fn;
  bool tracks_pairs, tracks_masks; /* the last row of the table, and the one before it */
  bool holds_sources, holds_sgprs; /* as gfx1250 does, and as gfx1010 does */
  bool calls;                      /* or returns */
  sgpr_set written;                /* anywhere in the function */
  struct block_waits *blocks;      /* by block number */
};

/* Reads the whole function, which must be allocated. Later edits need not be reported. */
void open_waits(const struct function *fn, struct waits *waits);
void close_waits(struct waits *waits);

/* ---- Walking forward through a block ---- */

struct wait_state wait_state_at_start(const struct waits *waits, MIRBlockRef block);
/* Advances `state` over an instruction, and returns the issue slots that LLVM adds for it. */
unsigned pass_instr(const struct waits *waits, struct wait_state *state, const struct access *in);
/* The registers for which a write here would have to wait. */
struct dword_set slow_to_write(const struct wait_state *state);

/* ---- The price of an edit ---- */

struct access_change {
  MIRInstrRef at;
  bool inserts; /* before `at`; otherwise it takes the place of `at` */
  struct access access;
};

/* The issue slots that LLVM would add after these changes, less those that it adds without them.
 * The changes lie in one block, in its order. The time is linear in the distance that they span. */
int added_waits(const struct waits *waits, const struct access_change *changes, unsigned count);

#endif
