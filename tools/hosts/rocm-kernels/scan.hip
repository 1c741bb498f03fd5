// rocPRIM's device-wide prefix sums.
#include <hip/hip_runtime.h>
#include <iostream>
#include <rocprim/device/device_scan.hpp>

hipError_t sum_floats(void *scratch, size_t &size, const float *in, float *out, size_t count) {
  return rocprim::inclusive_scan(scratch, size, in, out, count, rocprim::plus<float>());
}

hipError_t sum_longs(void *scratch, size_t &size, const long *in, long *out, size_t count) {
  return rocprim::exclusive_scan(scratch, size, in, out, 0L, count, rocprim::plus<long>());
}
