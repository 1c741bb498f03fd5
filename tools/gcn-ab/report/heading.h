/* What stands at the top of every report: how the sides are made, and how they differ. */
#ifndef GCN_AB_HEADING_H
#define GCN_AB_HEADING_H

#include "report/summary.h"

/* One sentence for each difference, or one that says that there is none. */
GPtrArray *heading_differences(const struct comparison *comparison);

/* A line for each side, then the differences, the marks and the notes. */
GPtrArray *heading_lines(const struct summary *summary);

#endif
