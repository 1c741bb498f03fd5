/* Finds the rewrite behind a difference, by compiling again with -gcn-rule-limit. */
#ifndef GCN_AB_BISECT_H
#define GCN_AB_BISECT_H

#include "options/options.h"

/* Sets `rule` and `rewrite` in the pair's verdict. `draw` names the inputs that show the
 * difference. */
void bisect_difference(struct pair *pair, const char *draw, const struct options *options);

#endif
