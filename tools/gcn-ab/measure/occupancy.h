/* The occupancy of finished kernels, which no object records. */
#ifndef GCN_AB_OCCUPANCY_H
#define GCN_AB_OCCUPANCY_H

#include "model/figure.h"
#include "model/target.h"

struct kernel_needs {
  int64_t *figures; /* with the registers; they get the occupancy */
  int lds_bytes;
  int smallest_group;
  int largest_group;
  int wave_size;
  bool in_cu_mode;
};

void occupancy_find(const GArray *kernels, const struct target *target);

#endif
