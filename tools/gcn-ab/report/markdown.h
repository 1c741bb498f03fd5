/* The report for a pull request. */
#ifndef GCN_AB_MARKDOWN_H
#define GCN_AB_MARKDOWN_H

#include "report/summary.h"

/* Its first line, by which a bot can find its earlier comment. */
#define MARKDOWN_MARKER "<!-- gcn-ab -->"

/* Each list has at most `top` entries, and fewer if the comment would be too long. */
char *markdown_report(const struct summary *summary, unsigned top);

#endif
