/* --diff: one function's figures, loops and listings. */
#ifndef GCN_AB_DIFF_H
#define GCN_AB_DIFF_H

#include "report/summary.h"

/* Whether the text is a part of the function's symbol or demangled name. */
bool diff_may_mean(const char *text, const struct pair *pair);

/* Prints the function that the text names best, for every file and target that has it. Returns
 * why it cannot, or null. */
char *diff_print(const struct summary *summary, const char *text, bool ignore_registers);

#endif
