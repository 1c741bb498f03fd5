/* Records in a comparison how each side's code is made. */
#ifndef GCN_AB_DESCRIBE_H
#define GCN_AB_DESCRIBE_H

#include "input/plan.h"

void describe_sides(struct comparison *comparison, const struct plan *plan,
                    const struct options *options);

#endif
