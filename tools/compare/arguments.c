#include "arguments.h"

#include "calls.h"

#include <string.h>

enum {
  /* Keeps the alignment, so that a realigned frame moves too. */
  STACK_SHIFT = 1024,
  FIRST_HIDDEN_BUFFER = 120,
  MERGED_WAVE_OFFSET_SGPR = 5,
  MERGED_TABLE_SGPR = 8,
};

/* Where the PAL and Mesa drivers keep a shader's scratch descriptor. PAL takes the address's high
 * half from the pc. */
#define DRIVER_TABLE_ADDRESS (CONSTANTS_ADDRESS + UINT64_C(0x80000000))

/* A number narrower than a register is extended there, and its carrier's mask does the rest. */
static void fill_block(const struct trial *trial, unsigned lane, uint8_t *block) {
  const struct interface *interface = trial->inputs.interface;
  struct trail *trail = trial->conditions.trail;
  for (unsigned i = 0; i < interface->fields->len; i++) {
    const struct field *field = field_at(interface->fields, i);
    uint64_t value = input_argument(&trial->inputs, i, lane);
    memcpy(block + field->offset, &value,
           MAX((field->bits + 7) / 8, interface->kind == KERNEL ? 1 : 4));
    if (trail && is_steerable(&trial->inputs, field))
      note_argument(trail, lane, argument_address(&trial->inputs, field, lane), value, field->bits);
  }
}

static struct launch launch_of(struct trial *trial) {
  const struct subject *subject = trial->subject;
  return (struct launch){
      .name = subject->name,
      .grid = trial->inputs.grid,
      .max_steps = UINT64_MAX,
      .observer = &trial->observer,
      .dynamic_lds_size = DYNAMIC_LDS_SIZE,
      .skips_preload_prologue = trial->inputs.draw->seed & 1,
      .wave_size = subject->wave_size,
      .flat_scratch = uses_flat_scratch(subject->build, subject->interface),
      .passes_implicit_arguments = !subject->interface->uses_gfx_convention,
      .stack_pointer = trial->stack_pointer,
  };
}

/* Kernels */

/* The sides may differ in which hidden arguments they have, so each follows its own list. */
static void add_hidden_arguments(const json_t *list, const struct launch *launch,
                                 uint8_t *segment) {
  for (size_t i = 0; i < json_array_size(list); i++) {
    const json_t *argument = json_array_get(list, i);
    const char *kind = json_string_value(json_object_get(argument, ".value_kind"));
    uint64_t offset = json_integer_value(json_object_get(argument, ".offset"));
    uint64_t size = json_integer_value(json_object_get(argument, ".size"));
    if (!kind || !g_str_has_prefix(kind, "hidden_") || size > 8 || offset > launch->kernarg_size ||
        size > launch->kernarg_size - offset)
      continue;
    uint64_t value = 0;
    if (!hidden_argument(launch, kind, &value))
      value = region_address(FIRST_HIDDEN_BUFFER + g_str_hash(kind) % 8);
    memcpy(segment + offset, &value, size);
  }
}

static struct machine *start_kernel(struct trial *trial, char **error) {
  const struct subject *subject = trial->subject;
  const json_t *kernel = subject->metadata;
  json_int_t stated = json_integer_value(json_object_get(kernel, ".kernarg_segment_size"));
  struct launch launch = launch_of(trial);
  launch.kernarg_size = CLAMP(stated, subject->interface->size, 2 * MAX_ARGUMENTS_SIZE);
  g_autofree uint8_t *segment = g_malloc0(launch.kernarg_size + 1);
  launch.kernarg = segment;
  fill_block(trial, 0, segment);
  add_hidden_arguments(json_object_get(kernel, ".args"), &launch, segment);
  return launch_kernel(subject->build->object, &launch, error);
}

/* Callable functions and shaders */

static void pass_parameters(const struct trial *trial, struct wave *wave, unsigned first_sgpr) {
  const GArray *parameters = trial->inputs.interface->parameters;
  g_autofree uint32_t *block = g_new0(uint32_t, parameters->len + 2);
  uint64_t lanes = trial->inputs.lanes;
  for (bool is_first = true; lanes; is_first = false) {
    unsigned lane = take_lane(&lanes);
    if (is_first || !trial->inputs.is_uniform)
      fill_block(trial, lane, (uint8_t *)block);
    for (unsigned i = 0; i < parameters->len; i++) {
      struct carrier carrier = *carrier_at(parameters, i);
      carrier.index += carrier.place == IN_SGPR ? first_sgpr : 0;
      if (is_first || carrier.place != IN_SGPR)
        write_carrier(wave, &carrier, lane, (struct value){block[i] & carrier.mask, ~carrier.mask});
    }
  }
}

static struct machine *start_callable(struct trial *trial, char **error) {
  trial->stack_pointer = CALLER_FRAME_SIZE + DEFAULT_STACK_POINTER +
                         (trial->conditions.leftovers == LEFTOVERS_POISON ? STACK_SHIFT : 0);
  struct launch launch = launch_of(trial);
  struct machine *machine = launch_function(trial->subject->build->object, &launch, error);
  if (!machine)
    return NULL;
  write_scalar(machine->waves, REG_EXEC, 2, known(trial->inputs.lanes));
  write_scalar(machine->waves, REG_MODE, 1, known(trial->subject->interface->mode));
  if (trial->conditions.leftovers != LEFTOVERS_POISON)
    mark_preserved_registers(machine->waves);
  pass_parameters(trial, machine->waves, 0);
  return machine;
}

static unsigned count_carriers(const GArray *carriers, unsigned place) {
  unsigned count = 0;
  for (unsigned i = 0; i < carriers->len; i++)
    count += carrier_at(carriers, i)->place == place;
  return count;
}

/* PAL has the descriptor of a compute shader second, and adapts it to wave32 in the shader. */
static void add_driver_table(struct wave *wave) {
  uint32_t *table = g_new(uint32_t, 8);
  g_ptr_array_add(wave->machine->allocations, table);
  make_scratch_descriptor(table, SCRATCH_ADDRESS, MAX_LANES);
  make_scratch_descriptor(table + 4, SCRATCH_ADDRESS, MAX_LANES);
  struct region region = {.address = DRIVER_TABLE_ADDRESS,
                          .size = 8 * sizeof *table,
                          .bytes = (uint8_t *)table,
                          .is_read_only = true};
  g_array_append_val(wave->machine->regions, region);
}

/* Each driver has its own way to tell a shader where its scratch is. */
static void pass_scratch(const struct subject *subject, struct wave *wave, unsigned first_free) {
  const struct interface *interface = subject->interface;
  bool is_merged = interface->merges_stages && wave->machine->generation >= 9;
  add_driver_table(wave);
  if (subject->build->object->os_abi == ABI_MESA)
    write_scalar(wave, 0, 2,
                 known(interface->is_compute_shader
                           ? SCRATCH_ADDRESS | (uint64_t)BUFFER_SWIZZLED << 32
                           : DRIVER_TABLE_ADDRESS));
  if (has_pal_scratch(subject->build) && !subject->build->object->target->has_architected_scratch) {
    unsigned reg = is_merged ? MERGED_TABLE_SGPR : 0;
    write_scalar(wave, reg, 1, known((uint32_t)DRIVER_TABLE_ADDRESS));
    first_free = MAX(first_free, reg + 1);
  }
  write_scalar(wave, is_merged ? MERGED_WAVE_OFFSET_SGPR : first_free, 1,
               known(wave->scratch.address - SCRATCH_ADDRESS));
}

static struct machine *start_shader(struct trial *trial, char **error) {
  const struct subject *subject = trial->subject;
  const GArray *parameters = subject->interface->parameters;
  struct launch launch = launch_of(trial);
  struct machine *machine = launch_shader(subject->build->object, &launch, error);
  if (!machine)
    return NULL;
  struct wave *wave = machine->waves;
  write_scalar(wave, REG_EXEC, 2, known(trial->inputs.lanes));
  write_scalar(wave, REG_MODE, 1, known(subject->interface->mode));
  unsigned first_sgpr = subject->build->object->os_abi == ABI_MESA ? 2 : 0;
  pass_parameters(trial, wave, first_sgpr);
  pass_scratch(subject, wave, first_sgpr + count_carriers(parameters, IN_SGPR));
  /* The hardware also gives inputs to the helper lanes of a quad, and may add a pair of
   * barycentrics that the signature lacks. */
  for (unsigned reg = 0; reg < count_carriers(parameters, IN_VGPR) + 2; reg++)
    for (unsigned lane = 0; lane < wave->size; lane++)
      if (read_lane_of(wave, reg, lane).poison == UINT32_MAX)
        write_lane_of(wave, reg, lane,
                      known(styled_number(STYLE_FRACTIONS, 32, scramble(reg, lane), 0)));
  return machine;
}

struct machine *start_function(struct trial *trial, char **error) {
  switch (trial->subject->interface->kind) {
  case KERNEL:
    return start_kernel(trial, error);
  case CALLABLE:
    return start_callable(trial, error);
  default:
    return start_shader(trial, error);
  }
}
