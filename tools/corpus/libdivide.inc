/* C, compiled by make-corpus against Debian's libdivide-dev. */
#include "uniform-kernel.h"

#include <libdivide.h>

#define DIVIDER_KERNELS(type)                                                                      \
  KERNEL(libdivide_##type##_gen, first)                                                            \
  KERNEL(libdivide_##type##_do, first, data)                                                       \
  KERNEL(libdivide_##type##_recover, data)

DIVIDER_KERNELS(u32)
DIVIDER_KERNELS(s32)
DIVIDER_KERNELS(u64)
DIVIDER_KERNELS(s64)
DIVIDER_KERNELS(u64_branchfree)
DIVIDER_KERNELS(s64_branchfree)
