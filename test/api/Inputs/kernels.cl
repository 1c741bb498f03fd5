// Each example has something to do here.

kernel void multiply(global int *p) {
  p += __builtin_amdgcn_workitem_id_x();
  *p *= 7;
}

// Two adds reach the backend only with -fno-slp-vectorize.
kernel void add(global float *restrict p, global const float *restrict q) {
  unsigned long i = 2 * __builtin_amdgcn_workitem_id_x();
  float x = p[i] + q[i], y = p[i + 1] + q[i + 1];
  p[i] = x;
  p[i + 1] = y;
}

kernel void sum(global int *p, int count) {
  local volatile int table[64];
  table[__builtin_amdgcn_workitem_id_x() % 64] = *p;
  int total = 0;
#pragma nounroll
  for (int i = 0; i < (count & 63); i++)
    total += table[i];
  *p = total;
}
