#include "launch.h"
#include "boundaries.h"

#include <string.h>

static uint32_t input_word(struct numbers *numbers) {
  switch (random_below(numbers->random, 4)) {
  case 0:
    return g_rand_int(numbers->random);
  case 1:
    return (uint32_t)boundary_integer(numbers, 32);
  case 2: { /* Either side of a constant that the kernel may compare with. */
    uint32_t centre = (uint32_t)boundary_integer(numbers, 32);
    return centre + random_below(numbers->random, 3) - 1;
  }
  default: /* Long runs of ones let a carry travel. */
    return g_rand_boolean(numbers->random) ? UINT32_MAX : g_rand_int(numbers->random);
  }
}

static void fill_row(struct numbers *numbers, struct input_row *row) {
  for (size_t i = 0; i < G_N_ELEMENTS(row->integers); i++) {
    uint64_t high = input_word(numbers);
    row->integers[i] = random_below(numbers->random, 4) == 0 ? boundary_integer(numbers, 64)
                                                             : high << 32 | input_word(numbers);
  }
  row->zero = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(row->f16); i++)
    row->f16[i] = (uint16_t)boundary_float(numbers, 16);
  for (size_t i = 0; i < G_N_ELEMENTS(row->f32); i++)
    row->f32[i] = (uint32_t)boundary_float(numbers, 32);
  for (size_t i = 0; i < G_N_ELEMENTS(row->f64); i++)
    row->f64[i] = boundary_float(numbers, 64);
}

void launch_init(struct launch *launch, uint32_t seed) {
  /* Full waves, and waves whose last lanes are never active. */
  static const unsigned lane_counts[] = {64, 64, 61, 40, 32, 29};
  struct numbers numbers = numbers_new(seed);
  g_snprintf(launch->kernel, sizeof launch->kernel, KERNEL_PREFIX "%u", seed);
  launch->lane_count = RANDOM_ITEM(numbers.random, lane_counts);
  fill_row(&numbers, &launch->input.shared);
  for (unsigned lane = 0; lane < MAX_LANES; lane++)
    fill_row(&numbers, &launch->input.lanes[lane]);
  numbers_free(&numbers);
}

void output_reset(struct output *output) {
  memset(output, 0xa5, sizeof *output);
}

char *output_difference(const struct output *expected, const struct output *actual) {
  for (unsigned lane = 0; lane < MAX_LANES; lane++) {
    const uint32_t *right = expected->lanes[lane], *found = actual->lanes[lane];
    if (memcmp(right, found, OUTPUT_ROW_BYTES) == 0)
      continue;
    size_t word = 0;
    while (right[word] == found[word])
      word++;
    return g_strdup_printf("lane %u has 0x%08x at output byte %zu, the host 0x%08x", lane,
                           found[word], word * sizeof *found, right[word]);
  }
  return NULL;
}
