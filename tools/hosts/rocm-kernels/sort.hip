// rocPRIM's sorts of one workgroup's items.
#include <hip/hip_runtime.h>
#include <rocprim/block/block_load_func.hpp>
#include <rocprim/block/block_radix_sort.hpp>
#include <rocprim/block/block_sort.hpp>
#include <rocprim/block/block_store_func.hpp>

constexpr unsigned threads = 256, items = 4;

extern "C" __global__ __launch_bounds__(threads) void radix_sort(float *all_keys, int *all_values) {
  size_t first = blockIdx.x * threads * items;
  float keys[items];
  int values[items];
  rocprim::block_load_direct_blocked(threadIdx.x, all_keys + first, keys);
  rocprim::block_load_direct_blocked(threadIdx.x, all_values + first, values);
  rocprim::block_radix_sort<float, threads, items, int>().sort(keys, values);
  rocprim::block_store_direct_blocked(threadIdx.x, all_keys + first, keys);
  rocprim::block_store_direct_blocked(threadIdx.x, all_values + first, values);
}

extern "C" __global__ __launch_bounds__(threads) void bitonic_sort(unsigned long *keys) {
  size_t index = blockIdx.x * threads + threadIdx.x;
  unsigned long key = keys[index];
  rocprim::block_sort<unsigned long, threads>().sort(key);
  keys[index] = key;
}
