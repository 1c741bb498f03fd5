/* Sets listings side by side, with the diff program. */
#ifndef GCN_AB_ALIGN_H
#define GCN_AB_ALIGN_H

#include "model/model.h"

/* Gives B's labels the numbers of their counterparts in A, so that a label which one side gains or
 * loses does not change every later branch. Pairs without two different listings are skipped. */
void align_labels(const GPtrArray *pairs);

/* Returns, for each pair, a string with one character a line: '=' for a line that both listings
 * have, '-' for one of A's own and '+' for one of B's own. The string is empty for a pair without
 * two different listings, and where diff has failed. */
GPtrArray *align_lines(const GPtrArray *pairs, bool ignore_registers);

/* The output of diff -u, or null after printing why there is none. */
char *align_unified(const char *a, const char *b);

#endif
