/* Runs one side's llc on one unit, and measures what it made. */
#ifndef GCN_AB_COMPILE_H
#define GCN_AB_COMPILE_H

#include "source.h"

void compile_side(struct unit *unit, enum side which, const struct source *source,
                  const struct options *options);

#endif
