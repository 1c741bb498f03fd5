// Counts hashed keys in a private array that a callee updates: calls and stack addresses.

constexpr unsigned bucket_count = 32;

__device__ __attribute__((noinline)) void count_key(unsigned *buckets, unsigned key) {
  key = (key ^ key >> 16) * 0x45d9f3bu;
  key = (key ^ key >> 16) * 0x45d9f3bu;
  buckets[(key ^ key >> 16) % bucket_count]++;
}

extern "C" __global__ void histogram(unsigned *counts, const unsigned *keys, unsigned per_lane) {
  unsigned lane = __builtin_amdgcn_workitem_id_x();
  unsigned buckets[bucket_count] = {};
  for (unsigned i = 0; i < per_lane; i++)
    count_key(buckets, keys[lane * per_lane + i]);
  for (unsigned i = 0; i < bucket_count; i++)
    counts[lane * bucket_count + i] = buckets[i];
}
