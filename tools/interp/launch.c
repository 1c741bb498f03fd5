/* Sets up memory and registers as the runtime does for a kernel, or a caller for a function. */
#include "machine.h"

#include <string.h>

enum {
  DEFAULT_MAX_STEPS = 10 * 1000 * 1000,
  HIDDEN_ARGUMENTS_SIZE = 256,
  MAX_LDS_SIZE = 64 * 1024,
  MAX_SEGMENT_SIZE = 16 * 1024 * 1024,
  /* Each lane's scratch beyond the fixed size, where the compiler does not know the depth. */
  DYNAMIC_STACK_SIZE = 256 * 1024,
  /* A function's stack begins at this private address: not 0, and aligned no more than the ABI
   * promises, so that code which forgets the stack pointer or a realignment shows. */
  CALLER_FRAME_SIZE = 80,
  /* The first wave's offset in scratch is not 0 either. */
  FIRST_WAVE_OFFSET = 0x10000,
};

struct kernel_descriptor {
  uint32_t lds_size;
  uint32_t scratch_size;
  uint32_t kernarg_size;
  uint32_t reserved0;
  int64_t entry_offset;
  uint32_t reserved1[5];
  uint32_t rsrc3, rsrc1, rsrc2;
  uint16_t properties;
  uint16_t preload;
  uint32_t reserved2;
};

enum kernel_property {
  WANTS_SCRATCH_DESCRIPTOR = 1 << 0,
  WANTS_DISPATCH_POINTER = 1 << 1,
  WANTS_QUEUE_POINTER = 1 << 2,
  WANTS_KERNARG_POINTER = 1 << 3,
  WANTS_DISPATCH_ID = 1 << 4,
  WANTS_FLAT_SCRATCH_INIT = 1 << 5,
  WANTS_SCRATCH_SIZE = 1 << 6,
  IS_WAVE32 = 1 << 10,
  USES_DYNAMIC_STACK = 1 << 11,
};

static uint32_t field(uint32_t word, unsigned offset, unsigned width) {
  return word >> offset & low_mask(width);
}

/* Each buffer crosses a 4 GiB line after 256 bytes, so that a lost address carry shows. */
uint64_t gcn_buffer_address(size_t index) {
  return BUFFERS_ADDRESS + ((uint64_t)index << 34) + (UINT64_C(1) << 32) - 256;
}

/* Memory */

static uint8_t *allocate(struct machine *machine, size_t size) {
  uint8_t *bytes = g_malloc0(size);
  g_ptr_array_add(machine->allocations, bytes);
  return bytes;
}

static struct region poisoned_region(struct machine *machine, uint64_t address, size_t size) {
  return (struct region){address, size, allocate(machine, size), allocate(machine, size), false};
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

static void add_global_memory(struct machine *machine, const struct gcn_launch *launch) {
  for (size_t i = 0; i < launch->buffer_count; i++)
    add_region(machine, (struct region){gcn_buffer_address(i), launch->buffers[i].size,
                                        launch->buffers[i].data, NULL, false});
  const GByteArray *constants = machine->object->constants;
  add_region(machine,
             (struct region){CONSTANTS_ADDRESS, constants->len, constants->data, NULL, true});
  const GByteArray *variables = machine->object->variables;
  uint8_t *copy = g_memdup2(variables->data, variables->len);
  g_ptr_array_add(machine->allocations, copy);
  add_region(machine, (struct region){VARIABLES_ADDRESS, variables->len, copy, NULL, false});
}

/* The layout is that of code object version 5. */
static void define_hidden_arguments(const struct region *kernarg, size_t start,
                                    unsigned workgroup_size) {
  for (unsigned axis = 0; axis < 3; axis++) {
    define_number(kernarg, start + 4 * axis, 1, 4);                              /* block count */
    define_number(kernarg, start + 12 + 2 * axis, axis ? 1 : workgroup_size, 2); /* group size */
    define_number(kernarg, start + 18 + 2 * axis, 0, 2);                         /* remainder */
    define_number(kernarg, start + 40 + 8 * axis, 0, 8);                         /* global offset */
  }
  define_number(kernarg, start + 64, 1, 2); /* dimensions */
  define_number(kernarg, start + 192, PRIVATE_APERTURE >> 32, 4);
  define_number(kernarg, start + 196, SHARED_APERTURE >> 32, 4);
  define_number(kernarg, start + 200, QUEUE_ADDRESS, 8);
}

static struct region add_runtime_region(struct machine *machine, uint64_t address, size_t size) {
  struct region region = poisoned_region(machine, address, size);
  region.is_read_only = true;
  add_region(machine, region);
  return region;
}

/* Adds the kernel arguments, the dispatch packet and the queue. Returns the first. */
static struct region add_runtime_memory(struct machine *machine, const struct gcn_launch *launch,
                                        size_t segment_size) {
  struct region kernarg =
      add_runtime_region(machine, KERNARG_ADDRESS, MAX(segment_size, launch->kernarg_size));
  define(&kernarg, 0, launch->kernarg, launch->kernarg_size);
  if (segment_size >= launch->kernarg_size + HIDDEN_ARGUMENTS_SIZE)
    define_hidden_arguments(&kernarg, segment_size - HIDDEN_ARGUMENTS_SIZE, launch->workgroup_size);

  struct region packet = add_runtime_region(machine, DISPATCH_ADDRESS, 64);
  for (unsigned axis = 0; axis < 3; axis++) {
    define_number(&packet, 4 + 2 * axis, axis ? 1 : launch->workgroup_size, 2);
    define_number(&packet, 12 + 4 * axis, axis ? 1 : launch->workgroup_size, 4); /* grid size */
  }
  define_number(&packet, 10, 0, 2);
  struct region queue = add_runtime_region(machine, QUEUE_ADDRESS, 256);
  define_number(&queue, 0x40, SHARED_APERTURE >> 32, 4);
  define_number(&queue, 0x44, PRIVATE_APERTURE >> 32, 4);
  return kernarg;
}

/* Waves */

static struct machine *machine_new(struct gcn_object *object, const struct gcn_launch *launch,
                                   unsigned wave_size, size_t lds_size, size_t scratch_size) {
  struct machine *machine = g_new0(struct machine, 1);
  machine->object = object;
  machine->generation = object->target->generation;
  machine->max_steps = launch->max_steps ? launch->max_steps : DEFAULT_MAX_STEPS;
  machine->regions = g_array_new(false, false, sizeof(struct region));
  machine->allocations = g_ptr_array_new_with_free_func(g_free);
  machine->lds = poisoned_region(machine, 0, lds_size);
  add_global_memory(machine, launch);

  machine->wave_count = (launch->workgroup_size + wave_size - 1) / wave_size;
  g_assert(machine->wave_count > 0);
  machine->waves = g_new(struct wave, machine->wave_count);
  memset(machine->waves, 0xff, machine->wave_count * sizeof(struct wave));
  size_t wave_bytes = (scratch_size + 3) / 4 * 4 * wave_size;
  size_t wave_stride = (wave_bytes / FIRST_WAVE_OFFSET + 1) * FIRST_WAVE_OFFSET;
  for (unsigned i = 0; i < machine->wave_count; i++) {
    struct wave *wave = &machine->waves[i];
    wave->machine = machine;
    wave->size = wave_size;
    wave->status = WAVE_RUNNING;
    wave->scratch =
        poisoned_region(machine, SCRATCH_ADDRESS + FIRST_WAVE_OFFSET + i * wave_stride, wave_bytes);
    unsigned lanes = MIN(launch->workgroup_size - i * wave_size, wave_size);
    write_scalar(wave, REG_EXEC, 2, known(low_mask(lanes)));
    write_scalar(wave, REG_SCC, 1, (struct value){1, 1});
    /* gfx12 passes the workgroup ID and the wave's number in trap temporaries. */
    if (machine->generation >= 12) {
      write_scalar(wave, REG_TTMP + 7, 1, known(0));
      write_scalar(wave, REG_TTMP + 8, 2, known((uint64_t)i << 25));
    }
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

/* Writes the next SGPRs in the order of an ABI. */
static void push(struct wave *wave, unsigned *next, unsigned dwords, uint64_t value) {
  write_scalar(wave, *next, dwords, known(value));
  *next += dwords;
}

static void push_scratch_descriptor(struct wave *wave, unsigned *next, uint64_t base) {
  uint64_t index_stride = wave->size == 64 ? 3 : 2;
  push(wave, next, 2, base | (uint64_t)BUFFER_SWIZZLED << 32);
  push(wave, next, 1, UINT32_MAX);
  push(wave, next, 1, index_stride << BUFFER_INDEX_STRIDE_SHIFT);
}

static void set_workitem_ids(struct wave *wave, unsigned reg, unsigned axes) {
  unsigned first = (wave - wave->machine->waves) * wave->size;
  for (uint64_t lanes = active_lanes(wave); lanes;) {
    unsigned lane = take_lane(&lanes);
    for (unsigned axis = 0; axis < axes; axis++)
      wave->vectors[reg + axis][lane] = narrow(known(axis ? 0 : first + lane));
  }
}

/* Kernels */

static void set_user_sgprs(struct wave *wave, const struct kernel_descriptor *descriptor,
                           const struct region *kernarg) {
  unsigned next = 0;
  if (descriptor->properties & WANTS_SCRATCH_DESCRIPTOR)
    push_scratch_descriptor(wave, &next, SCRATCH_ADDRESS);
  if (descriptor->properties & WANTS_DISPATCH_POINTER)
    push(wave, &next, 2, DISPATCH_ADDRESS);
  if (descriptor->properties & WANTS_QUEUE_POINTER)
    push(wave, &next, 2, QUEUE_ADDRESS);
  if (descriptor->properties & WANTS_KERNARG_POINTER)
    push(wave, &next, 2, KERNARG_ADDRESS);
  if (descriptor->properties & WANTS_DISPATCH_ID)
    push(wave, &next, 2, 0);
  /* On gfx8 it is an offset and a size. */
  if (descriptor->properties & WANTS_FLAT_SCRATCH_INIT)
    push(wave, &next, 2,
         wave->machine->generation == 8 ? (uint64_t)descriptor->scratch_size << 32
                                        : SCRATCH_ADDRESS);
  if (descriptor->properties & WANTS_SCRATCH_SIZE)
    push(wave, &next, 1, descriptor->scratch_size);

  size_t at = 4 * (size_t)field(descriptor->preload, 7, 9);
  unsigned end = MIN(next + field(descriptor->preload, 0, 7), SGPR_COUNT);
  for (; next < end && at + 4 <= kernarg->size; next++, at += 4) {
    memcpy(&wave->scalars[next].bits, kernarg->bytes + at, 4);
    memcpy(&wave->scalars[next].poison, kernarg->defined + at, 4);
    wave->scalars[next].poison ^= UINT32_MAX;
  }
}

static void set_system_registers(struct wave *wave, const struct kernel_descriptor *descriptor) {
  const struct target *target = wave->machine->object->target;
  unsigned next = field(descriptor->rsrc2, 1, 5);
  for (unsigned axis = 0; axis < 3 && target->generation < 12; axis++)
    if (field(descriptor->rsrc2, 7 + axis, 1))
      push(wave, &next, 1, 0);
  next += field(descriptor->rsrc2, 10, 1); /* The workgroup information stays poison. */
  if (target->has_architected_scratch)
    write_scalar(wave, REG_FLAT_SCRATCH, 2, known(wave->scratch.address));
  else if (field(descriptor->rsrc2, 0, 1))
    push(wave, &next, 1, wave->scratch.address - SCRATCH_ADDRESS);
  set_workitem_ids(wave, 0, target->packs_workitem_ids ? 1 : field(descriptor->rsrc2, 11, 2) + 1);

  uint32_t mode = field(descriptor->rsrc1, 12, 8);
  if (target->generation < 12)
    mode |= field(descriptor->rsrc1, 21, 1) * MODE_DX10_CLAMP |
            field(descriptor->rsrc1, 23, 1) * MODE_IEEE;
  write_scalar(wave, REG_MODE, 1, known(mode));
}

static const struct symbol *find_descriptor(const struct gcn_object *object, const char *kernel) {
  g_autofree char *name = g_strconcat(kernel, ".kd", NULL);
  const struct symbol *symbol = g_hash_table_lookup(object->symbols, name);
  size_t size = sizeof(struct kernel_descriptor), limit = object->constants->len;
  return symbol && limit >= size && symbol->address - CONSTANTS_ADDRESS <= limit - size ? symbol
                                                                                        : NULL;
}

bool is_kernel(const struct gcn_object *object, const char *name) {
  return find_descriptor(object, name);
}

static bool check_size(const struct gcn_launch *launch, unsigned limit, char **error) {
  return (launch->workgroup_size >= 1 && launch->workgroup_size <= limit) ||
         set_error(error, "%s runs with 1 to %u work-items, not %u", launch->kernel, limit,
                   launch->workgroup_size);
}

struct machine *launch_kernel(struct gcn_object *object, const struct gcn_launch *launch,
                              char **error) {
  const struct symbol *symbol = find_descriptor(object, launch->kernel);
  if (!symbol) {
    set_error(error, "the object has no kernel '%s'", launch->kernel);
    return NULL;
  }
  struct kernel_descriptor descriptor;
  memcpy(&descriptor, object->constants->data + (symbol->address - CONSTANTS_ADDRESS),
         sizeof descriptor);
  if (MAX(descriptor.lds_size, MAX(descriptor.scratch_size, descriptor.kernarg_size)) >
      MAX_SEGMENT_SIZE) {
    set_error(error, "%s asks for a segment of more than %d bytes", launch->kernel,
              MAX_SEGMENT_SIZE);
    return NULL;
  }
  if (!check_size(launch, MAX_WORKGROUP_SIZE, error))
    return NULL;

  size_t scratch_size = descriptor.scratch_size;
  if (descriptor.properties & USES_DYNAMIC_STACK)
    scratch_size += DYNAMIC_STACK_SIZE;
  struct machine *machine = machine_new(object, launch, descriptor.properties & IS_WAVE32 ? 32 : 64,
                                        descriptor.lds_size, scratch_size);
  struct region kernarg = add_runtime_memory(machine, launch, descriptor.kernarg_size);
  for (unsigned i = 0; i < machine->wave_count; i++) {
    struct wave *wave = &machine->waves[i];
    wave->pc = symbol->address + descriptor.entry_offset;
    set_user_sgprs(wave, &descriptor, &kernarg);
    set_system_registers(wave, &descriptor);
  }
  return machine;
}

/* Callable functions */

static void set_up_call(struct wave *wave, const struct call_options *options) {
  const struct target *target = wave->machine->object->target;
  bool flat_scratch = options->flat_scratch || target->has_architected_scratch;
  unsigned next = 0;
  if (!flat_scratch)
    push_scratch_descriptor(wave, &next, wave->scratch.address);
  write_scalar(wave, 30, 2, known(RETURN_ADDRESS));
  write_scalar(wave, 32, 1, known(CALLER_FRAME_SIZE * (flat_scratch ? 1 : wave->size)));
  uint64_t base = wave->scratch.address;
  write_scalar(wave, REG_FLAT_SCRATCH, 2,
               known(target->generation == 8 ? (base - SCRATCH_ADDRESS) >> 8 << 32 : base));
  write_scalar(wave, REG_MODE, 1, known(MODE_DENORMALS | MODE_DX10_CLAMP | MODE_IEEE));
  set_workitem_ids(wave, 31, 1);
  for (size_t i = 0; i < options->stack_argument_count; i++)
    for (unsigned lane = 0; lane < wave->size; lane++)
      define_number(&wave->scratch, swizzle(CALLER_FRAME_SIZE + 4 * i, lane, wave->size),
                    options->stack_arguments[i], 4);
}

struct machine *launch_function(struct gcn_object *object, const struct gcn_launch *launch,
                                const struct call_options *options, char **error) {
  const struct symbol *symbol = g_hash_table_lookup(object->symbols, launch->kernel);
  if (!symbol || !symbol->is_function) {
    set_error(error, "the object has no function '%s'", launch->kernel);
    return NULL;
  }
  bool has_wave32 = object->target->generation >= 10;
  unsigned wave_size = options->wave_size ? options->wave_size : has_wave32 ? 32 : 64;
  if (wave_size != 64 && (wave_size != 32 || !has_wave32)) {
    set_error(error, "%s has no wave size %u", object->target->cpu, wave_size);
    return NULL;
  }
  if (!check_size(launch, wave_size, error))
    return NULL;
  struct machine *machine = machine_new(object, launch, wave_size, MAX_LDS_SIZE,
                                        DYNAMIC_STACK_SIZE + 4 * options->stack_argument_count);
  machine->waves->pc = symbol->address;
  set_up_call(machine->waves, options);
  return machine;
}
