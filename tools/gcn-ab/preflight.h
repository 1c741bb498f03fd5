/* Finds the mistakes that would fail every input, before any input is compiled. */
#ifndef GCN_AB_PREFLIGHT_H
#define GCN_AB_PREFLIGHT_H

#include "options.h"

/* Exits with a usage error on a missing program, a bad flag or plugin, or an unknown CPU.
 * Fills in what the targets support. */
void preflight_check(struct options *options);

#endif
