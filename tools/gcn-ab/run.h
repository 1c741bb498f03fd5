/* Compiles every input for every target on both sides, several at a time. */
#ifndef GCN_AB_RUN_H
#define GCN_AB_RUN_H

#include "options.h"

/* Returns the units by target and then by input, whatever order they finished in. */
GPtrArray *run_all(const struct options *options);

#endif
