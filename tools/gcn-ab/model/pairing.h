/* Finds for each of A's functions and loops the one of B that it became. */
#ifndef GCN_AB_PAIRING_H
#define GCN_AB_PAIRING_H

#include "model/model.h"

/* Fills in the unit's pairs. Returns whether it left out a kernel body that nothing calls. */
bool unit_pair_functions(struct unit *unit, bool keep_kernel_bodies);

#endif
