/* --blame: compiles again without each rule in turn, to find the one behind a loss. */
#ifndef GCN_AB_BLAME_H
#define GCN_AB_BLAME_H

#include "options/options.h"

/* The unit's functions must still have their builds. */
void blame_unit(struct unit *unit, const struct options *options);

#endif
