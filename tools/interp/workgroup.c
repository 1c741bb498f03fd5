#include "workgroup.h"

#include <string.h>

enum {
  DEFAULT_MAX_STEPS = 10 * 1000 * 1000,
  /* Not 0, so that code which forgets the offset shows. */
  FIRST_WAVE_OFFSET = 0x10000,
};

/* Each buffer crosses a 4 GiB line after 256 bytes, so that a lost address carry shows. */
uint64_t gcn_buffer_address(size_t index) {
  return BUFFERS_ADDRESS + ((uint64_t)index << 34) + (UINT64_C(1) << 32) - 256;
}

struct grid single_group(unsigned work_items) {
  return (struct grid){.group_size = {work_items, 1, 1}, .group_count = {1, 1, 1}};
}

unsigned work_items(const struct grid *grid) {
  return grid->group_size[0] * grid->group_size[1] * grid->group_size[2];
}

unsigned lds_capacity(const struct target *target) {
  return 1024 * (target->family == FAMILY_GFX1250  ? 320
                 : target->family == FAMILY_GFX950 ? 160
                                                   : 64);
}

bool check_group_size(const struct launch *launch, unsigned limit, char **error) {
  unsigned count = work_items(&launch->grid);
  return (count >= 1 && count <= limit) ||
         set_error(error, "%s runs with 1 to %u work-items, not %u", launch->name, limit, count);
}

/* Memory */

static uint8_t *keep(struct machine *machine, void *allocation) {
  g_ptr_array_add(machine->allocations, allocation);
  return allocation;
}

static struct region poisoned_region(struct machine *machine, uint64_t address, size_t size) {
  return (struct region){address, size, keep(machine, g_malloc0(size)),
                         keep(machine, g_malloc0(size)), false};
}

/* Clearing megabytes of scratch would take longer than most runs. */
static struct region local_region(struct machine *machine, uint64_t address, size_t size) {
  if (!machine->observer)
    return poisoned_region(machine, address, size);
  return (struct region){address, size, keep(machine, g_malloc(size)),
                         keep(machine, g_malloc(size)), false};
}

static void add_region(struct machine *machine, struct region region) {
  g_array_append_val(machine->regions, region);
}

static void define(const struct region *region, size_t offset, const void *bytes, size_t size) {
  if (size == 0)
    return;
  memcpy(region->bytes + offset, bytes, size);
  memset(region->defined + offset, 0xff, size);
}

static void define_number(const struct region *region, size_t offset, uint64_t number,
                          size_t size) {
  define(region, offset, &number, size);
}

void write_private(struct wave *wave, unsigned lane, uint32_t address, struct dword dword) {
  uint64_t at = swizzle(address, lane, wave->size);
  uint32_t defined = ~dword.poison;
  memcpy(wave->scratch.bytes + at, &dword.bits, 4);
  memcpy(wave->scratch.defined + at, &defined, 4);
}

struct dword read_private(const struct wave *wave, unsigned lane, uint32_t address) {
  uint64_t at = swizzle(address, lane, wave->size);
  uint32_t bits, defined;
  memcpy(&bits, wave->scratch.bytes + at, 4);
  memcpy(&defined, wave->scratch.defined + at, 4);
  return (struct dword){bits, ~defined};
}

static void add_global_memory(struct machine *machine, const struct launch *launch) {
  for (size_t i = 0; i < launch->buffer_count; i++)
    add_region(machine, (struct region){gcn_buffer_address(i), launch->buffers[i].size,
                                        launch->buffers[i].data, NULL, false});
  const struct gcn_object *object = machine->object;
  add_region(machine, (struct region){CONSTANTS_ADDRESS, object->constants->len,
                                      object->constants->data, NULL, true});
  uint8_t *variables = object->variables->data;
  if (!machine->observer)
    variables = keep(machine, g_memdup2(variables, object->variables->len));
  add_region(machine, (struct region){object->variables_address, object->variables->len, variables,
                                      NULL, false});
}

/* Hidden arguments */

struct hidden_argument {
  const char *kind;
  unsigned offset, size; /* In code object versions 5 and 6. */
  uint64_t value;
};

enum { HIDDEN_ARGUMENT_COUNT = 17 };

static unsigned dimensions(const struct grid *grid) {
  unsigned count = AXES;
  while (count > 1 && grid->group_size[count - 1] == 1 && grid->group_count[count - 1] == 1)
    count--;
  return count;
}

static void list_hidden_arguments(const struct launch *launch, struct hidden_argument *list) {
  const struct grid *grid = &launch->grid;
  const struct hidden_argument arguments[HIDDEN_ARGUMENT_COUNT] = {
      {"hidden_block_count_x", 0, 4, grid->group_count[0]},
      {"hidden_block_count_y", 4, 4, grid->group_count[1]},
      {"hidden_block_count_z", 8, 4, grid->group_count[2]},
      {"hidden_group_size_x", 12, 2, grid->group_size[0]},
      {"hidden_group_size_y", 14, 2, grid->group_size[1]},
      {"hidden_group_size_z", 16, 2, grid->group_size[2]},
      {"hidden_remainder_x", 18, 2, 0},
      {"hidden_remainder_y", 20, 2, 0},
      {"hidden_remainder_z", 22, 2, 0},
      {"hidden_global_offset_x", 40, 8, 0},
      {"hidden_global_offset_y", 48, 8, 0},
      {"hidden_global_offset_z", 56, 8, 0},
      {"hidden_grid_dims", 64, 2, dimensions(grid)},
      {"hidden_dynamic_lds_size", 120, 4, launch->dynamic_lds_size},
      {"hidden_private_base", 192, 4, PRIVATE_APERTURE >> 32},
      {"hidden_shared_base", 196, 4, SHARED_APERTURE >> 32},
      {"hidden_queue_ptr", 200, 8, QUEUE_ADDRESS},
  };
  memcpy(list, arguments, sizeof arguments);
}

bool hidden_argument(const struct launch *launch, const char *kind, uint64_t *value) {
  struct hidden_argument list[HIDDEN_ARGUMENT_COUNT];
  list_hidden_arguments(launch, list);
  for (size_t i = 0; i < G_N_ELEMENTS(list); i++) {
    if (g_str_equal(list[i].kind, kind)) {
      *value = list[i].value;
      return true;
    }
  }
  return false;
}

static void define_hidden_arguments(const struct region *kernarg, size_t start,
                                    const struct launch *launch) {
  struct hidden_argument list[HIDDEN_ARGUMENT_COUNT];
  list_hidden_arguments(launch, list);
  for (size_t i = 0; i < G_N_ELEMENTS(list); i++)
    define_number(kernarg, start + list[i].offset, list[i].value, list[i].size);
}

static struct region add_runtime_region(struct machine *machine, uint64_t address, size_t size) {
  struct region region = poisoned_region(machine, address, size);
  region.is_read_only = true;
  add_region(machine, region);
  return region;
}

struct region add_runtime_memory(struct machine *machine, const struct launch *launch,
                                 size_t kernarg_segment_size) {
  struct region kernarg =
      add_runtime_region(machine, KERNARG_ADDRESS, MAX(kernarg_segment_size, launch->kernarg_size));
  define(&kernarg, 0, launch->kernarg, launch->kernarg_size);
  if (kernarg_segment_size >= launch->kernarg_size + HIDDEN_ARGUMENTS_SIZE)
    define_hidden_arguments(&kernarg, kernarg_segment_size - HIDDEN_ARGUMENTS_SIZE, launch);

  const struct grid *grid = &launch->grid;
  struct region packet = add_runtime_region(machine, DISPATCH_ADDRESS, 64);
  define_number(&packet, 2, dimensions(grid), 2);
  for (unsigned axis = 0; axis < AXES; axis++) {
    define_number(&packet, 4 + 2 * axis, grid->group_size[axis], 2);
    define_number(&packet, 12 + 4 * axis,
                  (uint64_t)grid->group_size[axis] * grid->group_count[axis], 4);
  }
  define_number(&packet, 10, 0, 2);
  define_number(&packet, 40, KERNARG_ADDRESS, 8);
  struct region queue = add_runtime_region(machine, QUEUE_ADDRESS, 256);
  define_number(&queue, 0x40, SHARED_APERTURE >> 32, 4);
  define_number(&queue, 0x44, PRIVATE_APERTURE >> 32, 4);
  return kernarg;
}

/* Waves */

/* gfx12 passes the workgroup's ID and the wave's number in trap temporaries. */
static void set_trap_temporaries(struct wave *wave, const struct grid *grid, unsigned number) {
  write_scalar(wave, REG_TTMP + 6, 1, known(0));
  write_scalar(wave, REG_TTMP + 7, 1, known(grid->group_id[2] << 16 | grid->group_id[1]));
  write_scalar(wave, REG_TTMP + 8, 1, known(number << 25));
  write_scalar(wave, REG_TTMP + 9, 1, known(grid->group_id[0]));
}

struct machine *machine_new(struct gcn_object *object, const struct launch *launch,
                            unsigned wave_size, size_t lds_size, size_t scratch_size) {
  struct machine *machine = g_new0(struct machine, 1);
  machine->object = object;
  machine->observer = launch->observer;
  machine->generation = object->target->generation;
  machine->max_steps = launch->max_steps ? launch->max_steps : DEFAULT_MAX_STEPS;
  machine->regions = g_array_new(false, false, sizeof(struct region));
  machine->allocations = g_ptr_array_new_with_free_func(g_free);
  machine->lds =
      local_region(machine, 0, machine->observer ? lds_capacity(object->target) : lds_size);
  add_global_memory(machine, launch);

  machine->wave_count = (work_items(&launch->grid) + wave_size - 1) / wave_size;
  g_assert(machine->wave_count > 0);
  machine->waves = g_new(struct wave, machine->wave_count);
  size_t wave_bytes = (scratch_size + 3) / 4 * 4 * wave_size;
  size_t wave_stride = (wave_bytes / FIRST_WAVE_OFFSET + 1) * FIRST_WAVE_OFFSET;
  for (unsigned i = 0; i < machine->wave_count; i++) {
    struct wave *wave = &machine->waves[i];
    wave_init(wave, machine, wave_size);
    wave->scratch =
        local_region(machine, SCRATCH_ADDRESS + FIRST_WAVE_OFFSET + i * wave_stride, wave_bytes);
    unsigned lanes = MIN(work_items(&launch->grid) - i * wave_size, wave_size);
    write_scalar(wave, REG_EXEC, 2, known(low_mask(lanes)));
    write_scalar(wave, REG_SCC, 1, (struct value){1, 1});
    if (machine->generation >= 12)
      set_trap_temporaries(wave, &launch->grid, i);
    if (object->target->has_architected_scratch)
      write_scalar(wave, REG_FLAT_SCRATCH, 2, known(wave->scratch.address));
  }
  return machine;
}

void machine_free(struct machine *machine) {
  if (!machine)
    return;
  g_array_unref(machine->regions);
  g_ptr_array_unref(machine->allocations);
  g_free(machine->waves);
  g_free(machine->fault);
  g_free(machine);
}

void push_scalar(struct wave *wave, unsigned *next, unsigned dwords, uint64_t value) {
  write_scalar(wave, *next, dwords, known(value));
  *next += dwords;
}

void make_scratch_descriptor(uint32_t descriptor[4], uint64_t base, unsigned wave_size) {
  descriptor[0] = (uint32_t)base;
  descriptor[1] = base >> 32 | BUFFER_SWIZZLED;
  descriptor[2] = UINT32_MAX;
  descriptor[3] = (wave_size == 64 ? 3 : 2) << BUFFER_INDEX_STRIDE_SHIFT;
}

void push_scratch_descriptor(struct wave *wave, unsigned *next, uint64_t base) {
  uint32_t descriptor[4];
  make_scratch_descriptor(descriptor, base, wave->size);
  for (unsigned i = 0; i < 4; i++)
    push_scalar(wave, next, 1, descriptor[i]);
}

void set_workitem_ids(struct wave *wave, const struct grid *grid, unsigned reg, unsigned axes) {
  const unsigned *size = grid->group_size;
  unsigned first = (wave - wave->machine->waves) * wave->size;
  for (uint64_t lanes = active_lanes(wave); lanes;) {
    unsigned lane = take_lane(&lanes), item = first + lane;
    unsigned id[AXES] = {item % size[0], item / size[0] % size[1], item / size[0] / size[1]};
    if (axes == 0)
      write_lane_of(wave, reg, lane, known(id[0] | id[1] << 10 | id[2] << 20));
    for (unsigned axis = 0; axis < axes && axis < AXES; axis++)
      write_lane_of(wave, reg + axis, lane, known(id[axis]));
  }
}
