/* What is written over a long stretch of an allocated function, in logarithmic time.
 *
 * Instructions have positions, in reverse postorder. A register can carry a new value from one
 * place to a reader that this dominates if it is dead at that place, and nothing writes it from
 * there up to end_of_stretch(). */
#ifndef GCN_ANALYSIS_STRETCHES_H
#define GCN_ANALYSIS_STRETCHES_H

#include "core/analysis/cfg.h"
#include "core/analysis/dwords.h"

struct position {
  MIRInstrRef ref; /* whoever erases the instruction sets this to NULL */
  const struct block *block;
};

struct stretches {
  struct function *fn;
  struct position *positions;
  unsigned count;
  unsigned *starts;          /* of each block, by its index, and then `count` */
  unsigned *loop_ends;       /* for each block, the end of all loops that reach over it, or 0 */
  struct dword_set *written; /* a binary tree over the positions, built on first need */
};

struct stretches list_positions(struct function *fn);

/* One past the last position on any path from `start` to `reader`. */
unsigned end_of_stretch(const struct stretches *code, unsigned start, unsigned reader);

/* Adds the SGPRs and VGPRs that are written from `first` up to `end`. */
void add_written(struct stretches *code, unsigned first, unsigned end, struct dword_set *set);
/* For an edit that has come to write `reg` at or just before a position. */
void note_write(struct stretches *code, unsigned position, unsigned reg);

#endif
