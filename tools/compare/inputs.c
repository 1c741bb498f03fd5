#include "inputs.h"

#include <string.h>

/* The low half of a seed counts the draws. The first ones go through this table, so that a function
 * with time for only a few gets the ones that most often get far. */
static const struct opening {
  enum shape shape;
  enum style data, integers, floats;
} openings[] = {
    {SHAPE_FEW_ITEMS, STYLE_SMALL, STYLE_SMALL, STYLE_FLOATS},
    {SHAPE_FEW_ITEMS, STYLE_FRACTIONS, STYLE_SHARED_SIZE, STYLE_FRACTIONS},
    {SHAPE_FULL_WAVES, STYLE_HALVES, STYLE_SHARED_SIZE, STYLE_FLOATS},
    {SHAPE_ONE_ITEM, STYLE_SMALL_LONGS, STYLE_SIZES, STYLE_FLOATS},
    {SHAPE_PARTIAL_WAVE, STYLE_FLOATS, STYLE_SIZES, STYLE_WIDE_FLOATS},
    {SHAPE_FEW_ITEMS, STYLE_BITS, STYLE_SMALL, STYLE_FLOATS},
    {SHAPE_SQUARE, STYLE_SMALL, STYLE_SIZES, STYLE_FLOAT_BOUNDARIES},
    {SHAPE_FEW_ITEMS, STYLE_POINTERS, STYLE_SIZES, STYLE_FRACTIONS},
    {SHAPE_FEW_ITEMS, STYLE_BOUNDARIES, STYLE_BOUNDARIES, STYLE_FLOAT_BOUNDARIES},
    {SHAPE_FEW_ITEMS, STYLE_DOUBLES, STYLE_BITS, STYLE_WIDE_FLOATS},
};

#define PICK(hash, ...)                                                                            \
  ((const unsigned[]){__VA_ARGS__}[(hash) % (sizeof(unsigned[]){__VA_ARGS__} / sizeof(unsigned))])

static enum style any_data_style(uint64_t hash) {
  return hash >> 32 & 1 ? hash % STYLE_COUNT
                        : PICK(hash, STYLE_SMALL, STYLE_SIZES, STYLE_FLOATS, STYLE_FRACTIONS,
                               STYLE_HALVES, STYLE_BITS, STYLE_SMALL_LONGS);
}

static enum style any_integer_style(uint64_t hash) {
  return PICK(hash, STYLE_SMALL, STYLE_SMALL, STYLE_SIZES, STYLE_SIZES, STYLE_SIZES,
              STYLE_SHARED_SIZE, STYLE_BITS, STYLE_BOUNDARIES, STYLE_MIXED);
}

static enum style any_float_style(uint64_t hash) {
  return PICK(hash, STYLE_FLOATS, STYLE_FLOATS, STYLE_FRACTIONS, STYLE_FRACTIONS, STYLE_WIDE_FLOATS,
              STYLE_WIDE_FLOATS, STYLE_FLOAT_BOUNDARIES);
}

static struct opening opening_of(uint64_t seed, enum function_kind kind) {
  if ((uint32_t)seed < G_N_ELEMENTS(openings))
    return openings[(uint32_t)seed];
  /* Large workgroups cost much, while each lane of a callable function tries other arguments. */
  uint64_t hash = scramble(seed, SETTING_SHAPE);
  bool is_small = kind == KERNEL && hash >> 32 & 3;
  return (struct opening){
      is_small ? PICK(hash, SHAPE_ONE_ITEM, SHAPE_FEW_ITEMS, SHAPE_FEW_ITEMS) : hash % SHAPE_COUNT,
      any_data_style(scramble(seed, SETTING_DATA)),
      any_integer_style(scramble(seed, SETTING_INTEGERS)),
      any_float_style(scramble(seed, SETTING_FLOATS)),
  };
}

static uint32_t setting_or(const struct draw *draw, enum setting setting, uint32_t seeded) {
  return input_or(draw, setting_address(setting), seeded);
}

/* The launch */

static void choose_group_size(const struct interface *interface, enum shape shape, uint64_t hash,
                              unsigned *size) {
  unsigned most = interface->max_items, items = 1, rows = 1;
  if (shape == SHAPE_FEW_ITEMS) {
    rows = 1 + (hash >> 8 & 1);
    items = rows * (2 + hash % 3);
  } else if (shape == SHAPE_PARTIAL_WAVE) {
    items = (most > 64 ? 65 : 33) + hash % 24;
  } else if (shape == SHAPE_FULL_WAVES) {
    /* 1024 is LLVM's default, and says nothing of how the kernel is meant to be launched. */
    items = most < MAX_WORKGROUP_SIZE ? most : PICK(hash, 128, 256, 256);
  } else if (shape == SHAPE_SQUARE) {
    rows = 8;
    items = hash & 1 ? 64 : 128;
  }
  items = CLAMP(items, interface->min_items, most);
  if (interface->axes == 1 || items % rows != 0)
    rows = 1;
  unsigned layers = interface->axes == AXES && rows % 2 == 0 && hash >> 9 & 1 ? 2 : 1;
  size[0] = items / rows;
  size[1] = rows / layers;
  size[2] = layers;
}

static unsigned choose_lanes(struct inputs *inputs, enum shape shape, uint64_t hash,
                             unsigned wave_size) {
  unsigned count = shape == SHAPE_ONE_ITEM       ? 1
                   : shape == SHAPE_FEW_ITEMS    ? 2 + hash % 6
                   : shape == SHAPE_PARTIAL_WAVE ? wave_size / 2 + hash % (wave_size / 2)
                                                 : wave_size;
  if (inputs->pins->grid.group_size[0])
    count = MIN(work_items(&inputs->pins->grid), wave_size);
  inputs->lanes = low_mask(count);
  if (shape == SHAPE_SQUARE && !inputs->pins->grid.group_size[0])
    inputs->lanes &= scramble(hash, 0) | UINT64_C(1) << hash % wave_size;
  inputs->is_uniform = shape == SHAPE_FEW_ITEMS && hash >> 8 & 1;
  return count;
}

static void choose_grid(struct inputs *inputs, enum shape shape, unsigned wave_size) {
  const struct interface *interface = inputs->interface;
  const struct pins *pins = inputs->pins;
  struct grid *grid = &inputs->grid;
  uint64_t seed = inputs->draw->seed, hash = scramble(seed, shape + 100);
  if (interface->kind != KERNEL)
    *grid = single_group(choose_lanes(inputs, shape, hash, wave_size));
  else if (pins->grid.group_size[0])
    memcpy(grid->group_size, pins->grid.group_size, sizeof grid->group_size);
  else if (interface->required_size[0])
    memcpy(grid->group_size, interface->required_size, sizeof grid->group_size);
  else
    choose_group_size(interface, shape, hash, grid->group_size);

  /* Most kernels leave at once in a workgroup beyond their data, so half the draws are the first.
   */
  uint64_t fresh = scramble(seed, SETTING_GROUP);
  uint32_t place = setting_or(inputs->draw, SETTING_GROUP,
                              (uint32_t)seed < 4 || fresh >> 32 & 1 ? 0 : (uint32_t)fresh);
  for (unsigned axis = 0; axis < AXES; axis++, place >>= 8) {
    unsigned id = place & 8 && axis < 2 ? place & 7 : place & 1;
    unsigned count = pins->grid.group_count[axis];
    if (pins->has_group_id)
      id = pins->grid.group_id[axis];
    else if (count)
      id %= count;
    grid->group_id[axis] = id;
    grid->group_count[axis] = count ? count : id + 1 + (place >> 4 & 3);
  }
}

struct inputs inputs_new(const struct interface *interface, const struct pins *pins,
                         const struct draw *draw, unsigned wave_size) {
  struct opening opening = opening_of(draw->seed, interface->kind);
  struct inputs inputs = {
      .interface = interface,
      .pins = pins,
      .draw = draw,
      .is_uniform = true,
      .patience = MIN(setting_or(draw, SETTING_PATIENCE, 0), 16),
      .data_style = setting_or(draw, SETTING_DATA, opening.data) % STYLE_COUNT,
      .integer_style = setting_or(draw, SETTING_INTEGERS, opening.integers) % STYLE_COUNT,
      .float_style = setting_or(draw, SETTING_FLOATS, opening.floats) % STYLE_COUNT,
      .region = UINT64_MAX,
  };
  choose_grid(&inputs, setting_or(draw, SETTING_SHAPE, opening.shape) % SHAPE_COUNT, wave_size);
  return inputs;
}

/* Memory */

uint64_t style_address(uint64_t address) {
  return STYLE_INPUTS + 4 * (region_of(address) % (1 << 16));
}

static const struct pinned_argument *buffer_pin(const struct inputs *inputs, uint64_t region) {
  const GArray *fields = inputs->interface->fields;
  for (unsigned i = 0; inputs->pins->arguments->len && i < fields->len; i++) {
    const struct field *field = field_at(fields, i);
    const struct pinned_argument *pin = find_pin(inputs->pins, field->argument);
    if (pin && pin->element_bits && region_of(region_address(field->ordinal)) == region)
      return pin;
  }
  return NULL;
}

/* A kernel's buffers often have different types, so some regions get a style of their own. */
static void enter_region(struct inputs *inputs, uint64_t address) {
  uint64_t seed = inputs->draw->seed;
  inputs->region = region_of(address);
  inputs->region_seed = scramble(seed, style_address(address));
  bool is_own = (uint32_t)seed >= G_N_ELEMENTS(openings) && inputs->region_seed % 3 == 0;
  enum style style = is_own ? any_data_style(inputs->region_seed >> 8) : inputs->data_style;
  /* What a loaded pointer points to is mostly no pointer again. */
  if (style == STYLE_POINTERS && !is_in_argument_region(address) && inputs->region_seed % 4 != 0)
    style = any_data_style(scramble(seed, 0));
  inputs->region_style = input_or(inputs->draw, style_address(address), style) % STYLE_COUNT;
  inputs->region_pin = buffer_pin(inputs, inputs->region);
}

static uint32_t pinned_dword(const struct inputs *inputs, uint64_t address) {
  unsigned bytes = inputs->region_pin->element_bits / 8;
  uint64_t start = region_address(inputs->region - 1);
  uint32_t dword = 0;
  for (unsigned i = 0; i < 4; i++) {
    uint64_t offset = address + i - start, index = offset / bytes;
    uint64_t element =
        pinned_number(inputs->region_pin, index, scramble(inputs->region_seed, index));
    dword |= (element >> offset % bytes * 8 & 0xff) << 8 * i;
  }
  return dword;
}

uint32_t input_dword(struct inputs *inputs, uint64_t address) {
  if (region_of(address) != inputs->region)
    enter_region(inputs, address);
  if (inputs->region_pin)
    return pinned_dword(inputs, address);
  return input_or(inputs->draw, address,
                  styled_dword(inputs->region_style, inputs->region_seed, address));
}

/* Arguments */

static uint64_t seeded_number(const struct inputs *inputs, const struct field *field,
                              uint64_t address) {
  uint64_t seed = inputs->draw->seed, shared = scramble(seed, 0);
  uint64_t hash = scramble(seed, address), choice = scramble(hash, 0);
  bool is_own = (uint32_t)seed >= G_N_ELEMENTS(openings) && choice % 5 == 0;
  enum style integers = is_own ? any_integer_style(choice >> 8) : inputs->integer_style;
  enum style floats = is_own ? any_float_style(choice >> 8) : inputs->float_style;
  if (field->kind == FIELD_FLOAT)
    return styled_number(floats, field->bits, hash, shared);
  /* Integers are the likeliest, and as floats they do no harm. */
  unsigned guess = field->kind == FIELD_UNKNOWN ? (choice >> 40) % 8 : 7;
  if (guess == 0)
    return styled_number(floats, field->bits, hash, shared);
  if (guess <= 2 && field->bits == 64)
    return region_address(field->ordinal);
  if (guess <= 4 && field->bits == 64)
    return (uint32_t)styled_number(integers, 32, hash, shared) |
           styled_number(integers, 32, choice, shared) << 32;
  return styled_number(integers, field->bits, hash, shared);
}

/* Keeps what the attributes promise. */
static uint64_t constrain(const struct field *field, uint64_t number) {
  if (field->range_count)
    number = field->range_first +
             ((number - field->range_first) & low_mask(field->bits)) % field->range_count;
  if (field->kind == FIELD_FLOAT && field->is_finite) {
    uint64_t exponent = field->bits == 16   ? 0x7c00
                        : field->bits == 32 ? 0x7f800000
                                            : UINT64_C(0x7ff) << 52;
    if ((number & exponent) == exponent)
      number ^= UINT64_C(1) << (field->bits - 2);
  }
  return value_extend(known(number), field->bits, field->sign_extends).bits;
}

uint64_t input_number(const struct inputs *inputs, const struct field *field, uint64_t address) {
  uint64_t number = seeded_number(inputs, field, address);
  uint64_t high = field->bits > 32 ? input_or(inputs->draw, address + 4, number >> 32) : 0;
  return constrain(field, high << 32 | input_or(inputs->draw, address, number));
}

uint64_t argument_address(const struct inputs *inputs, const struct field *field, unsigned lane) {
  return ARGUMENT_INPUTS + (inputs->is_uniform ? 0 : (uint64_t)lane * LANE_SPACING) + field->offset;
}

bool is_steerable(const struct inputs *inputs, const struct field *field) {
  return field->kind <= FIELD_FLOAT && !find_pin(inputs->pins, field->argument);
}

/* The pointers to one memory share its upper part evenly. */
static uint64_t share_of(unsigned start, unsigned end, unsigned ordinal, unsigned count) {
  return start + (uint64_t)((end - start) / count & ~255U) * ordinal;
}

uint64_t input_argument(const struct inputs *inputs, unsigned index, unsigned lane) {
  const struct interface *interface = inputs->interface;
  const struct field *field = field_at(interface->fields, index);
  uint64_t address = argument_address(inputs, field, lane);
  const struct pinned_argument *pin = find_pin(inputs->pins, field->argument);
  if (pin && !pin->element_bits) {
    unsigned first = index;
    while (first > 0 && field_at(interface->fields, first - 1)->argument == field->argument)
      first--;
    uint64_t number = pinned_number(pin, index - first, scramble(inputs->draw->seed, address));
    return value_extend(known(number), field->bits, field->sign_extends).bits;
  }
  /* The lanes of a callable function get memory of their own, so that they do not race. */
  uint64_t apart = inputs->is_uniform ? 0 : lane;
  switch (field->kind) {
  case FIELD_POINTER:
    return (field->bits == 64 ? region_address(field->ordinal) : (field->ordinal + 1) << 24) +
           (pin ? 0 : apart << 16);
  case FIELD_BUFFER_BASE:
    return region_address(field->ordinal);
  case FIELD_BUFFER_EXTENT:
    return UINT64_C(0x0002000000000000) |
           (scramble(inputs->draw->seed, address) & 3 ? INT32_MAX : 40);
  case FIELD_LDS_POINTER:
    return share_of(32 * 1024, 64 * 1024, field->ordinal, interface->lds_pointers) + apart * 64;
  case FIELD_PRIVATE_POINTER:
    return share_of(1024, CALLER_FRAME_SIZE, field->ordinal, interface->private_pointers);
  default:
    return input_number(inputs, field, address);
  }
}
