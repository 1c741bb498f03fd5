/* C, compiled by make-corpus against Debian's libxxhash-dev. */
#include "uniform-kernel.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

KERNEL(XXH32, data, first, second)
KERNEL(XXH64, data, first, second)
KERNEL(XXH3_64bits_withSeed, data, first, second)
KERNEL(XXH3_128bits_withSeed, data, first, second)
