/* Finds for each of A's files the one of B that it is compared with. */
#ifndef GCN_AB_MATCH_H
#define GCN_AB_MATCH_H

#include "input/input.h"

/* An input on one target. */
struct candidate {
  struct origin origin;
  const char *target; /* the ID that it would be reported under */
  bool is_guess;      /* the input names no target, and this is one of the other side's */
  struct candidate *partner;
};

/* Pairs those that still lack a partner and have the same target ID, or with by_cpu the same CPU.
 *
 * The same path comes first, and then the same path below the folders. Then the longest common end
 * of the paths decides, with or without the suffix: k.ll finds build/k.hsaco, and blas/gemm.bc
 * finds blas-gemm.o. Where each side has just one file, its name does not matter. */
void match_candidates(GArray *const sides[SIDE_COUNT], bool by_cpu);

#endif
