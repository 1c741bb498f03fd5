/* VOPD on gfx11 and gfx120x: which two VALU instructions can issue as one, in wave32. */
#ifndef GCN_ISA_DUAL_ISSUE_H
#define GCN_ISA_DUAL_ISSUE_H

#include "core/isa/instr.h"

enum { NO_VGPR = -1 };

/* One way to write an instruction as a half of a pair. */
struct half {
  unsigned opcode;
  bool may_be_x; /* any half may be Y */
  MIROperand dst, src[3];
  unsigned source_count;
  int ports[3];       /* the number of the VGPR that it reads through each port, or NO_VGPR */
  unsigned scalar;    /* the SGPR in src0, or 0 */
  MIROperand literal; /* if it has one */
};

/* gfx1250 pairs by other rules, and is left to LLVM. */
bool has_dual_issue(const struct function *fn);

/* Whether read_half() can succeed for an instruction with this opcode, and give an X. */
bool may_be_half(unsigned opcode);
bool may_be_x(unsigned opcode);
bool read_half(const struct function *fn, const struct instr *in, struct half *half);

/* Whether the sources of two halves fit the register file's ports and the constant bus.
 * `unsettled` has a bit for each port through which one reads what the VALU has just written.
 * `flipped` is NO_VGPR, or the number of one that is to become any VGPR of the other parity. */
bool sources_fit(const struct function *fn, const struct half *a, const struct half *b,
                 unsigned unsettled, int flipped);

/* Whether one of them can be X. */
bool can_be_pair(const struct half *a, const struct half *b);

/* Joins two halves that fit and can be a pair, and of which `second` does not read the result of
 * `first`. The opcode is NO_OPCODE if the chip lacks it. */
void make_dual_issue(const struct function *fn, const struct half *first, const struct half *second,
                     struct instr *pair);

#endif
