/* What a draw means for one function. Both sides get the same. */
#ifndef GCN_COMPARE_INPUTS_H
#define GCN_COMPARE_INPUTS_H

#include "draw.h"
#include "pins.h"
#include "styles.h"

enum shape {
  SHAPE_ONE_ITEM,
  SHAPE_FEW_ITEMS,
  SHAPE_PARTIAL_WAVE, /* For a kernel, after a full one. */
  SHAPE_FULL_WAVES,
  SHAPE_SQUARE, /* For the others, a full wave of which only some lanes are active. */
  SHAPE_COUNT
};

/* A callable function's private pointers point into this much of its caller's frame. */
enum { CALLER_FRAME_SIZE = 48 * 1024, DYNAMIC_LDS_SIZE = 16 * 1024 };

struct inputs {
  const struct interface *interface;
  const struct pins *pins;
  const struct draw *draw;
  struct grid grid;
  uint64_t lanes;  /* Those that are active in a callable function or a shader. */
  bool is_uniform; /* All lanes get the same arguments. */
  unsigned patience;
  enum style data_style, integer_style, float_style;
  /* The region that was read last. */
  uint64_t region, region_seed;
  enum style region_style;
  const struct pinned_argument *region_pin;
};

/* `wave_size` is the smaller of the sides'. */
struct inputs inputs_new(const struct interface *interface, const struct pins *pins,
                         const struct draw *draw, unsigned wave_size);

/* The first value of the dword at an address, in global memory or among the other inputs. */
uint32_t input_dword(struct inputs *inputs, uint64_t address);

/* A number that is not a pointer, whose changes the draw lists at `address`. */
uint64_t input_number(const struct inputs *inputs, const struct field *field, uint64_t address);

/* The value of the argument field number `index` in a lane. */
uint64_t input_argument(const struct inputs *inputs, unsigned index, unsigned lane);
uint64_t argument_address(const struct inputs *inputs, const struct field *field, unsigned lane);
bool is_steerable(const struct inputs *inputs, const struct field *field);

/* Where a draw lists the style of the region that holds an address. */
uint64_t style_address(uint64_t address);

#endif
