/* Bringing a value into the kind of register that an instruction can read. Each function inserts
 * what that takes before `at`. */
#ifndef GCN_CARRY_SOURCES_H
#define GCN_CARRY_SOURCES_H

#include "core/rewrite/edit.h"

/* Whether `op` is a VGPR or an AGPR. A lane mask of class VReg_1 is in neither bank. */
bool is_vector_data(const struct function *fn, MIROperand op);

/* New registers of 32 or 64 bits that hold `op`. */
MIROperand in_vgpr(struct edit *edit, MIRInstrRef at, MIROperand op, unsigned bits);
MIROperand in_sgpr(struct edit *edit, MIRInstrRef at, MIROperand op, unsigned bits);
/* Sets `dst` to the tuple of `dwords`, the lowest first. */
void insert_tuple(struct edit *edit, MIRInstrRef at, MIROperand dst, const MIROperand *dwords,
                  unsigned count);

/* Sets the SGPRs `dst` to what the first active lane holds in `value`. */
void read_first_lane(struct edit *edit, MIRInstrRef at, MIROperand dst, MIROperand value);
/* `op`, or new SGPRs with its first active lane if it is vector data of 32 or 64 bits. */
MIROperand as_scalar(struct edit *edit, MIRInstrRef at, MIROperand op);

/* `carry` if it is virtual, and so in the lane-mask class that a pseudo demands, or else a copy. */
MIROperand as_lane_mask(struct edit *edit, MIRInstrRef at, MIROperand carry);

/* Inserts an add or a subtract, after moving to registers the terms that it cannot encode. The
 * terms of a scalar one must be uniform. */
bool insert_legalized(struct edit *edit, MIRInstrRef at, const struct instr *in);

#endif
