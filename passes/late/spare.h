/* Finding a register that is free over a stretch of steps, and that costs nothing to use. */
#ifndef GCN_LATE_SPARE_H
#define GCN_LATE_SPARE_H

#include "passes/late/code.h"

struct spares {
  const struct code *code;
  struct places usable;
  /* What is in use at each step, and the same summed over chunks of steps, as are their writes. */
  struct places *busy, *chunk_busy, *chunk_writes;
  struct places *chunk_claims; /* what is claimed at every step of a chunk, and not in `busy` */
};

/* Needs current liveness. */
void open_spares(const struct code *code, struct spares *spares);
void close_spares(struct spares *spares);

/* The usable registers of a bank. */
struct places usable_registers(const struct spares *spares, bool vgprs);
/* Removes from `candidates` what is in use at any step from `first` up to `end`. */
void keep_free(const struct spares *spares, unsigned first, unsigned end,
               struct places *candidates);
bool is_written(const struct spares *spares, unsigned first, unsigned end, unsigned place);
/* Marks `place` as in use from `first` up to `end`. */
void claim(struct spares *spares, unsigned first, unsigned end, unsigned place);

#endif
