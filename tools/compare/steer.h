/* Changes a draw so that a run may take the other way at a turning.
 *
 * Most conditions compare an input, or an input plus a constant, with something else. So an input
 * that has an operand's value gets the other operand's, or a recent one moves by their distance. */
#ifndef GCN_COMPARE_STEER_H
#define GCN_COMPARE_STEER_H

#include "inputs.h"
#include "trail.h"

struct draw steer(const struct trail *trail, const struct turning *turning, GRand *random);

/* Makes all the latest tests for equality hold at once. Only then does a checksum that is compared
 * and never stored have an effect. Returns false, and no draw, if there is nothing to change. */
bool steer_to_match(const struct trail *trail, const struct turning *turning, GRand *random,
                    struct draw *draw);

/* Brings the operands of a few compares together, where a wrong predicate or constant shows. */
struct draw steer_to_edge(const struct trail *trail, GRand *random);

/* For a loop that is long by design. */
struct draw wait_longer(const struct trail *trail, unsigned patience, enum shape shape);

/* Makes the integers that the draw does not list small, and with them most trip counts. */
void make_small(struct draw *draw);

#endif
