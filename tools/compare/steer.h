/* Changes a draw so that a run may take the other way at a turning.
 *
 * Most conditions compare an input, or an input plus a constant, with something else. So an input
 * that has an operand's value gets the other operand's, or a recent one moves by their distance. */
#ifndef GCN_COMPARE_STEER_H
#define GCN_COMPARE_STEER_H

#include "trail.h"

struct draw steer(const struct trail *trail, const struct turning *turning, GRand *random);

#endif
