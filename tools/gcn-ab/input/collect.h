/* Turns the paths on the command line into a list of inputs. */
#ifndef GCN_AB_COLLECT_H
#define GCN_AB_COLLECT_H

#include "input/input.h"
#include "model/comparison.h"

/* Each file once, folders expanded in name order. A path that gives no input is a usage error.
 *
 * A folder often holds both sources and what was built from them. Where both sides get it, its
 * sources count. Where one side does, the last stage of each file counts. */
GPtrArray *collect_inputs(char **paths, bool for_one_side, struct comparison *comparison);

#endif
