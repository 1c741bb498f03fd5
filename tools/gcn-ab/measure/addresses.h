/* Replaces distances by what they lead to, so that code which merely moves stays the same. */
#ifndef GCN_AB_ADDRESSES_H
#define GCN_AB_ADDRESSES_H

#include "measure/decode.h"

/* Sets the instructions' targets and labels, and puts symbols in place of PC-relative literals. */
void addresses_resolve(GArray *instructions, const struct object *object,
                       const struct symbol *function);

#endif
