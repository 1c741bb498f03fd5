/* C++ names as people write them. */
#ifndef GCN_AB_DEMANGLE_H
#define GCN_AB_DEMANGLE_H

#include "model/model.h"

void demangle_pairs(GPtrArray *pairs);

#endif
