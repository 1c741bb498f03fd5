/* Turns an object into functions with their listings, loops and figures. */
#ifndef GCN_AB_MEASURE_H
#define GCN_AB_MEASURE_H

#include "base/failure.h"
#include "model/function.h"
#include "model/target.h"

struct measurement {
  GBytes *object;
  GBytes *remarks; /* llc's; null for finished code */
  const struct target *target;
  bool wave64; /* whatever the metadata says */
  /* Kernels' resources come from the metadata even where there are remarks, so that they compare
   * fairly with those of finished code. */
  bool reads_metadata;
  bool wants_cycles;
};

/* Returns the object's functions, and sets *failure if some or all figures are missing. */
GPtrArray *measure_object(const struct measurement *measurement, struct failure **failure);

#endif
