// rocPRIM's device-wide reductions.
#include <hip/hip_runtime.h>
#include <iostream>
#include <rocprim/device/device_reduce.hpp>

hipError_t sum(void *scratch, size_t &size, const double *in, double *out, size_t count) {
  return rocprim::reduce(scratch, size, in, out, count, rocprim::plus<double>());
}

hipError_t least(void *scratch, size_t &size, const short *in, short *out, size_t count) {
  return rocprim::reduce(scratch, size, in, out, count, rocprim::minimum<short>());
}
