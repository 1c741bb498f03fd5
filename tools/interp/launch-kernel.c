/* Starts a kernel as its descriptor asks. */
#include "run.h"
#include "workgroup.h"

#include <string.h>

enum {
  MAX_SEGMENT_SIZE = 16 * 1024 * 1024,
  MAX_SCRATCH_SIZE = 2 * 1024 * 1024, /* For each lane. No CPU addresses more. */
  PRELOAD_PROLOGUE_SIZE = 256,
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

static void set_user_sgprs(struct wave *wave, const struct kernel_descriptor *descriptor,
                           const struct region *kernarg) {
  unsigned next = 0;
  if (descriptor->properties & WANTS_SCRATCH_DESCRIPTOR)
    push_scratch_descriptor(wave, &next, SCRATCH_ADDRESS);
  if (descriptor->properties & WANTS_DISPATCH_POINTER)
    push_scalar(wave, &next, 2, DISPATCH_ADDRESS);
  if (descriptor->properties & WANTS_QUEUE_POINTER)
    push_scalar(wave, &next, 2, QUEUE_ADDRESS);
  if (descriptor->properties & WANTS_KERNARG_POINTER)
    push_scalar(wave, &next, 2, KERNARG_ADDRESS);
  if (descriptor->properties & WANTS_DISPATCH_ID)
    push_scalar(wave, &next, 2, 0);
  /* On gfx8 it is an offset and a size. */
  if (descriptor->properties & WANTS_FLAT_SCRATCH_INIT)
    push_scalar(wave, &next, 2,
                wave->machine->generation == 8 ? (uint64_t)descriptor->scratch_size << 32
                                               : SCRATCH_ADDRESS);
  if (descriptor->properties & WANTS_SCRATCH_SIZE)
    push_scalar(wave, &next, 1, descriptor->scratch_size);

  size_t at = 4 * (size_t)field(descriptor->preload, 7, 9);
  unsigned end = MIN(next + field(descriptor->preload, 0, 7), SGPR_COUNT);
  for (; next < end && at + 4 <= kernarg->size; next++, at += 4) {
    uint32_t bits, defined;
    memcpy(&bits, kernarg->bytes + at, 4);
    memcpy(&defined, kernarg->defined + at, 4);
    write_scalar(wave, next, 1, (struct value){bits, ~defined});
  }
}

static void set_system_registers(struct wave *wave, const struct kernel_descriptor *descriptor,
                                 const struct grid *grid) {
  const struct target *target = wave->machine->object->target;
  unsigned next = field(descriptor->rsrc2, 1, 5);
  for (unsigned axis = 0; axis < AXES && target->generation < 12; axis++)
    if (field(descriptor->rsrc2, 7 + axis, 1))
      push_scalar(wave, &next, 1, grid->group_id[axis]);
  next += field(descriptor->rsrc2, 10, 1); /* The workgroup information stays poison. */
  if (!target->has_architected_scratch && field(descriptor->rsrc2, 0, 1))
    push_scalar(wave, &next, 1, wave->scratch.address - SCRATCH_ADDRESS);
  set_workitem_ids(wave, grid, 0,
                   target->packs_workitem_ids ? 0 : field(descriptor->rsrc2, 11, 2) + 1);

  uint32_t mode = field(descriptor->rsrc1, 12, 8);
  if (target->generation < 12)
    mode |= field(descriptor->rsrc1, 21, 1) * MODE_DX10_CLAMP |
            field(descriptor->rsrc1, 23, 1) * MODE_IEEE;
  write_scalar(wave, REG_MODE, 1, known(mode));
}

/* The hardware allocates registers in blocks. From gfx90a on, the AGPRs follow the VGPRs in one
 * file, and from gfx10 on every wave has all SGPRs. */
static void set_register_limits(struct machine *machine,
                                const struct kernel_descriptor *descriptor) {
  enum family family = machine->object->target->family;
  bool has_one_file = family >= FAMILY_GFX90A && family <= FAMILY_GFX950;
  unsigned block = family == FAMILY_GFX1250                     ? 16
                   : has_one_file || machine->waves->size == 32 ? 8
                                                                : 4;
  unsigned total = block * (field(descriptor->rsrc1, 0, 6) + 1);
  machine->vgpr_limit = has_one_file ? MIN(4 * (field(descriptor->rsrc3, 0, 6) + 1), total) : total;
  machine->agpr_limit = has_one_file ? total - machine->vgpr_limit : total;
  machine->sgpr_limit =
      machine->generation >= 10 ? SGPR_COUNT : 8 * (field(descriptor->rsrc1, 6, 4) + 1);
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

unsigned workitem_axes(const struct gcn_object *object, const char *kernel) {
  struct kernel_descriptor descriptor;
  uint64_t offset = find_descriptor(object, kernel)->address - CONSTANTS_ADDRESS;
  memcpy(&descriptor, object->constants->data + offset, sizeof descriptor);
  return MIN(field(descriptor.rsrc2, 11, 2) + 1, AXES);
}

static bool read_descriptor(const struct gcn_object *object, const struct launch *launch,
                            struct kernel_descriptor *descriptor, uint64_t *entry, char **error) {
  const struct symbol *symbol = find_descriptor(object, launch->name);
  if (!symbol)
    return set_error(error, "the object has no kernel '%s'", launch->name);
  memcpy(descriptor, object->constants->data + (symbol->address - CONSTANTS_ADDRESS),
         sizeof *descriptor);
  if (MAX(descriptor->lds_size + launch->dynamic_lds_size, descriptor->kernarg_size) >
      MAX_SEGMENT_SIZE)
    return set_error(error, "%s asks for a segment of more than %d bytes", launch->name,
                     MAX_SEGMENT_SIZE);
  if (descriptor->scratch_size > MAX_SCRATCH_SIZE)
    return set_error(error, "%s asks for more than %d bytes of scratch for each lane", launch->name,
                     MAX_SCRATCH_SIZE);
  *entry = symbol->address + descriptor->entry_offset;
  /* gfx1250 always preloads, and has no prologue. */
  if (launch->skips_preload_prologue && field(descriptor->preload, 0, 7) &&
      object->target->family != FAMILY_GFX1250)
    *entry += PRELOAD_PROLOGUE_SIZE;
  return true;
}

struct machine *launch_kernel(struct gcn_object *object, const struct launch *launch,
                              char **error) {
  struct kernel_descriptor descriptor = {0};
  uint64_t entry = 0;
  if (!read_descriptor(object, launch, &descriptor, &entry, error) ||
      !check_group_size(launch, MAX_WORKGROUP_SIZE, error))
    return NULL;
  size_t scratch_size = descriptor.scratch_size;
  if (descriptor.properties & USES_DYNAMIC_STACK)
    scratch_size += DYNAMIC_STACK_SIZE;
  bool is_wave32 = descriptor.properties & IS_WAVE32 || object->target->family == FAMILY_GFX1250;
  struct machine *machine =
      machine_new(object, launch, is_wave32 ? 32 : 64,
                  descriptor.lds_size + launch->dynamic_lds_size, scratch_size);
  set_register_limits(machine, &descriptor);
  struct region kernarg = add_runtime_memory(machine, launch, descriptor.kernarg_size);
  for (unsigned i = 0; i < machine->wave_count; i++) {
    struct wave *wave = &machine->waves[i];
    wave->pc = entry;
    set_user_sgprs(wave, &descriptor, &kernarg);
    set_system_registers(wave, &descriptor, &launch->grid);
  }
  return machine;
}

bool gcn_run_kernel(struct gcn_object *object, const struct gcn_launch *launch, char **error) {
  struct launch full = {
      .name = launch->kernel,
      .grid = single_group(launch->workgroup_size),
      .buffers = launch->buffers,
      .buffer_count = launch->buffer_count,
      .max_steps = launch->max_steps,
      .kernarg = launch->kernarg,
      .kernarg_size = launch->kernarg_size,
  };
  struct machine *machine = launch_kernel(object, &full, error);
  bool finished = machine && machine_run(machine, error);
  machine_free(machine);
  return finished;
}
