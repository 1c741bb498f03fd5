/* Reads JSON reports back, from the first release on. docs/gcn-ab-json.md describes them. */
#ifndef GCN_AB_SAVED_H
#define GCN_AB_SAVED_H

#include "model/comparison.h"

/* One report, or the merge of all shards of one. Whatever is amiss is a usage error. */
struct comparison *saved_read(char **paths);

#endif
