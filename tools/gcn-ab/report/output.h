/* Report files, which replace nothing but earlier reports, and are written whole or not at all. */
#ifndef GCN_AB_OUTPUT_H
#define GCN_AB_OUTPUT_H

#include "options/options.h"
#include "report/summary.h"

/* Both exit with a usage error. The check changes no file. */
void output_check_paths(const struct options *options, bool shows_saved);
void output_write_reports(const struct summary *summary, const struct options *options);

bool output_takes_stdout(const struct options *options);

#endif
