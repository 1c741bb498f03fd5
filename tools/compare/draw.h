/* A draw is one choice of everything that a run reads: the launch, the arguments and all memory.
 *
 * Each input is a dword with an address of its own. Its value is a function of the draw's seed and
 * that address, unless the draw lists another. */
#ifndef GCN_COMPARE_DRAW_H
#define GCN_COMPARE_DRAW_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Where the inputs lie that are not in global memory. Each lane has its own from LANE_SPACING on.
 */
#define SETTING_INPUTS UINT64_C(0x330000000000)
#define STYLE_INPUTS UINT64_C(0x331000000000)
#define ARGUMENT_INPUTS UINT64_C(0x340000000000)
#define PRIVATE_INPUTS UINT64_C(0x350000000000)
#define LDS_INPUTS UINT64_C(0x360000000000)
#define CALL_INPUTS UINT64_C(0x370000000000)
enum { LANE_SPACING = 1 << 20 };

enum setting {
  SETTING_SHAPE,
  SETTING_GROUP, /* Chooses the workgroup's place in the grid. */
  SETTING_DATA,
  SETTING_INTEGERS,
  SETTING_FLOATS,
  SETTING_PATIENCE, /* Each step lets loops run four times as long. */
};

struct draw {
  uint64_t seed;
  GHashTable *changes; /* From an input's address to its value. */
};

struct draw draw_new(uint64_t seed);
struct draw draw_copy(const struct draw *draw);
void draw_clear(struct draw *draw);

/* "SEED,ADDRESS=VALUE,...", in hexadecimal. */
char *draw_to_text(const struct draw *draw);
bool draw_from_text(const char *text, struct draw *draw, char **error);

void change_input(struct draw *draw, uint64_t address, uint32_t value);
/* The value that the draw lists for an input, or else `seeded`. */
uint32_t input_or(const struct draw *draw, uint64_t address, uint32_t seeded);

static inline uint64_t setting_address(enum setting setting) {
  return SETTING_INPUTS + 4 * (uint64_t)setting;
}

/* A well-spread function of two numbers. */
static inline uint64_t scramble(uint64_t first, uint64_t second) {
  uint64_t bits = first * UINT64_C(0x9e3779b97f4a7c15) + second;
  bits = (bits ^ bits >> 32) * UINT64_C(0xd6e8feb86659fd93);
  bits = (bits ^ bits >> 32) * UINT64_C(0xd6e8feb86659fd93);
  return bits ^ bits >> 32;
}

/* A table whose keys are 64-bit numbers, given as_key(). */
GHashTable *number_table_new(void);

static inline void *as_key(uint64_t number) {
  return GSIZE_TO_POINTER(number); /* NOLINT(performance-no-int-to-ptr) */
}

#endif
