/* Finds the results that the IR leaves undefined, such as the fourth element of a stored float3.
 *
 * For those, llc stores whatever a register holds, which the machine code does not tell from a
 * value that is meant. So stock llc compiles the function twice more, with zeros and with ones for
 * all that is undefined, and a result in which these two probes disagree is undefined. */
#ifndef GCN_COMPARE_PROBES_H
#define GCN_COMPARE_PROBES_H

#include "trial.h"

enum { PROBE_COUNT = 2 };

/* Starts as zeros. The probes are compiled on first need. */
struct probes {
  bool were_tried;
  unsigned count; /* Of those that compiled. */
  struct build builds[PROBE_COUNT];
  struct subject subjects[PROBE_COUNT];
};

void probes_clear(struct probes *probes);

/* Turns A's undefined results into poison. Returns false if not even their places are defined. */
bool poison_undefined(struct probes *probes, struct trial *a, struct conditions conditions,
                      uint64_t *work);

#endif
