/* Decides what a draw on which A has finished says of B. */
#ifndef GCN_COMPARE_JUDGE_H
#define GCN_COMPARE_JUDGE_H

#include "probes.h"

enum finding { AGREES, DIFFERS, PROVES_NOTHING };

/* Runs B into `trial`, which the caller clears. Unless it agrees, `*cause` says why. `*work` grows
 * by that of all the runs that it took. */
enum finding judge(struct trial *a, const struct subject *b, struct probes *probes,
                   struct trial *trial, char **cause, uint64_t *work);

#endif
