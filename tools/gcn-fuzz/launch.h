/* What a kernel is given, on the host and on the interpreter alike:
 *
 *   define amdgpu_kernel void @seedN(ptr addrspace(1) %output, ptr addrspace(4) %input)
 *
 * The number N decides the input and the number of lanes. The host runs the lanes one after
 * another. Where they communicate, tools/compare chooses the launches and the input instead. */
#ifndef FUZZ_LAUNCH_H
#define FUZZ_LAUNCH_H

#include <stddef.h>
#include <stdint.h>

#define KERNEL_PREFIX "seed"

enum { MAX_LANES = 64, OUTPUT_ROW_BYTES = 2048 };

struct input_row {
  uint64_t integers[15];
  uint64_t zero; /* A zero that the compiler cannot see. */
  uint16_t f16[16];
  uint32_t f32[8];
  uint64_t f64[8];
};

struct input {
  struct input_row shared;
  struct input_row lanes[MAX_LANES];
};

struct output {
  uint32_t lanes[MAX_LANES][OUTPUT_ROW_BYTES / sizeof(uint32_t)];
};

struct launch {
  char kernel[32];
  unsigned lane_count;
  struct input input;
};

void launch_init(struct launch *launch, uint32_t seed);

/* Fills the output with a pattern, so that a missing store of zero shows too. */
void output_reset(struct output *output);

/* Describes the first difference, or returns NULL if there is none. Release with g_free(). */
char *output_difference(const struct output *expected, const struct output *actual);

#endif
