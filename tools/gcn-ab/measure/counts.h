/* The figures that follow from an instruction's mnemonic. */
#ifndef GCN_AB_COUNTS_H
#define GCN_AB_COUNTS_H

#include "measure/decode.h"
#include "model/figure.h"

/* Sets those figures to zero. */
void counts_start(int64_t figures[FIGURE_COUNT]);
void counts_add(int64_t figures[FIGURE_COUNT], const struct instruction *instruction);

#endif
