/* Finds the mistakes that would fail every input, before any input is compiled. */
#ifndef GCN_AB_PREFLIGHT_H
#define GCN_AB_PREFLIGHT_H

#include "input/plan.h"

/* Exits with a usage error on a missing program, a bad flag or plugin, or an unknown CPU in
 * --mcpu. Fills in what the targets support. */
void preflight_check(const struct plan *plan, const struct options *options, GPtrArray *targets);

#endif
