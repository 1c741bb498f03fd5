/* Compares the effects of two trials. */
#ifndef GCN_COMPARE_DIFFERENCE_H
#define GCN_COMPARE_DIFFERENCE_H

#include "trial.h"

/* Describes the first effect in which B differs from A, or returns NULL. Bits that are poison in A
 * do not count. Neither do those in which A differs from `a_again`, unless that is NULL. */
char *find_difference(const struct trial *a, const struct trial *b, const struct trial *a_again);

/* Whether most of what a trial stored is poison, so that agreeing with it means little. */
bool is_mostly_poison(const struct trial *trial);

#endif
