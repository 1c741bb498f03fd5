/* The text that gcn-fuzz prints. */
#ifndef FUZZ_REPORT_H
#define FUZZ_REPORT_H

#include "comparison.h"
#include "outcome.h"

/* Describes a disagreement, with the commands that reproduce it. `bisection` may be NULL. */
void report_kernel(GString *report, const struct comparison *comparison, struct batch kernel,
                   enum verdict verdict, const struct outcome *ours, const struct outcome *stock,
                   const char *bisection);

void print_summary(const unsigned verdicts[VERDICT_COUNT]);

#endif
