/* The executors that a decoder picks from, and what they share. */
#ifndef GCN_INTERP_EXECUTE_H
#define GCN_INTERP_EXECUTE_H

#include "global.h"
#include "machine.h"

void execute_scalar_alu(struct wave *wave, const struct instr *instr);
void execute_vector_alu(struct wave *wave, const struct instr *instr);
void execute_access(struct wave *wave, const struct instr *instr);
void execute_matrix(struct wave *wave, const struct instr *instr);
void do_nothing(struct wave *wave, const struct instr *instr);

/* Gives each lane that writes its source, or NO_LANE if it reads 0. Returns those lanes. */
uint64_t resolve_permutation(const struct permutation *permutation, uint64_t active,
                             uint8_t source_lanes[MAX_LANES]);

/* waits.c */

/* Carries out the instruction's wait, faults if it then touches a register too early, and puts its
 * own load in its queue. */
void check_waits(struct wave *wave, const struct instr *instr);
/* For a flat load, whose queue depends on its address. */
void await_load_in(struct wave *wave, const struct instr *instr, enum queue queue);
void finish_loads(struct wave *wave);
/* Counts the scalar writes to the pair of `reg` as done. */
void settle_pair(struct wave *wave, unsigned reg);

#endif
