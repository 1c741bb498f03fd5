/* For each register, one input that its value comes from, so that the search knows what to change.
 * It follows the first active lane of the first wave, and is only a hint. */
#ifndef GCN_COMPARE_ORIGINS_H
#define GCN_COMPARE_ORIGINS_H

#include "instr.h"

/* The inputs' addresses, or 0. */
struct origins {
  uint64_t of[SCALAR_FILE_SIZE + VECTOR_FILE_SIZE];
};

uint64_t origin_of(const struct origins *origins, const struct operand *operand, unsigned dword);

/* Before each instruction. */
void pass_origins_on(struct origins *origins, const struct instr *instr);
/* For a load of the inputs from `address` on. */
void note_origin(struct origins *origins, const struct instr *load, uint64_t address);

#endif
