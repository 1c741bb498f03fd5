/* Works through a plan's units, several at a time. */
#ifndef GCN_AB_SCHEDULE_H
#define GCN_AB_SCHEDULE_H

#include "input/plan.h"

/* Fills in the results of the comparison's units. */
void schedule_units(struct comparison *comparison, const struct plan *plan,
                    const struct options *options);

#endif
