/* What physical registers hold on every path, as the moves that wrote them show. */
#ifndef GCN_ANALYSIS_KNOWN_VALUES_H
#define GCN_ANALYSIS_KNOWN_VALUES_H

#include "core/analysis/effects.h"

/* A move into one or two dwords of numbered SGPRs or VGPRs that are not reserved. */
struct move {
  unsigned reg, count;
  unsigned dwords[2];   /* the 32-bit registers of `reg` */
  MIROperand values[2]; /* for each, a constant or a 32-bit register */
};

/* Recognises a move, also where shrinking has respelled its constant, as with s_brev_b32. */
bool read_move(const struct function *fn, MIRInstrRef ref, struct move *move);
/* A quick first test for that. */
bool may_be_move(unsigned opcode);

struct known_value {
  unsigned reg;
  unsigned lanes;    /* those in which a VGPR has the value; see lane-sets.h */
  unsigned position; /* of the move, counted in instructions of the walk */
  MIROperand value;  /* a constant, or another 32-bit register that is unchanged since */
};

struct known_values {
  unsigned position, count;
  struct known_value *list; /* the oldest first */
};

/* Whether the register has its value in all the lanes that are active at `ref`. */
bool holds_at(struct function *fn, const struct known_value *known, MIRInstrRef ref);
/* The constant that a register is known to hold at `ref`, or else the register itself. */
MIROperand resolved(struct function *fn, const struct known_values *known, MIRInstrRef ref,
                    MIROperand op);

/* Calls `visit`, in reverse postorder, at each instruction before which anything is known. `move`
 * is NULL unless it is one. The visitor may change what that instruction and later ones read. It
 * may erase the instruction, and then returns false. The function must not hide effects. */
void walk_known_values(struct function *fn,
                       bool (*visit)(struct function *fn, MIRInstrRef ref, const struct move *move,
                                     const struct known_values *known));

#endif
