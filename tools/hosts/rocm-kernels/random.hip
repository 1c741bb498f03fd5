// rocRAND's generators and distributions.
#include <hip/hip_runtime.h>
#include <rocrand/rocrand_kernel.h>

#define GENERATOR(name, State, Value, draw)                                                        \
  extern "C" __global__ void name(Value *out, unsigned long seed, unsigned count) {                \
    unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;                                       \
    State state;                                                                                   \
    rocrand_init(seed, thread, 0, &state);                                                         \
    for (unsigned i = 0; i < count; i++)                                                           \
      out[thread * count + i] = draw;                                                              \
  }

GENERATOR(philox_normal, rocrand_state_philox4x32_10, float, rocrand_normal(&state))
GENERATOR(philox_poisson, rocrand_state_philox4x32_10, unsigned, rocrand_poisson(&state, 20.0))
GENERATOR(xorwow_uniform, rocrand_state_xorwow, float, rocrand_uniform(&state))
GENERATOR(mrg_log_normal, rocrand_state_mrg32k3a, double, rocrand_log_normal_double(&state, 0, 1))
