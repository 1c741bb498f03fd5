/* Starts one wave in a callable function or a graphics shader. */
#include "workgroup.h"

static struct machine *launch_wave(struct gcn_object *object, const struct launch *launch,
                                   char **error) {
  const struct symbol *symbol = g_hash_table_lookup(object->symbols, launch->name);
  if (!symbol || !symbol->is_function) {
    set_error(error, "the object has no function '%s'", launch->name);
    return NULL;
  }
  bool has_wave32 = object->target->generation >= 10;
  unsigned wave_size = launch->wave_size ? launch->wave_size : has_wave32 ? 32 : 64;
  if (wave_size != 64 && (wave_size != 32 || !has_wave32)) {
    set_error(error, "%s has no wave size %u", object->target->cpu, wave_size);
    return NULL;
  }
  if (!check_group_size(launch, wave_size, error))
    return NULL;
  struct machine *machine = machine_new(object, launch, wave_size, lds_capacity(object->target),
                                        launch->stack_pointer + DYNAMIC_STACK_SIZE);
  machine->waves->pc = symbol->address;
  return machine;
}

struct machine *launch_shader(struct gcn_object *object, const struct launch *launch,
                              char **error) {
  struct machine *machine = launch_wave(object, launch, error);
  if (machine)
    write_scalar(machine->waves, REG_MODE, 1, known(MODE_DENORMALS | MODE_DX10_CLAMP));
  return machine;
}

/* What the C calling convention passes on from the kernel. */
static void pass_implicit_arguments(struct wave *wave, const struct launch *launch) {
  add_runtime_memory(wave->machine, launch, HIDDEN_ARGUMENTS_SIZE);
  unsigned next = 4;
  push_scalar(wave, &next, 2, DISPATCH_ADDRESS);
  push_scalar(wave, &next, 2, QUEUE_ADDRESS);
  push_scalar(wave, &next, 2, KERNARG_ADDRESS);
  push_scalar(wave, &next, 2, 0); /* the dispatch ID */
  for (unsigned axis = 0; axis < AXES; axis++)
    push_scalar(wave, &next, 1, launch->grid.group_id[axis]);
  push_scalar(wave, &next, 1, 0); /* the kernel's row in the table of LDS addresses */
}

struct machine *launch_function(struct gcn_object *object, const struct launch *launch,
                                char **error) {
  struct machine *machine = launch_wave(object, launch, error);
  if (!machine)
    return NULL;
  struct wave *wave = machine->waves;
  bool flat_scratch = launch->flat_scratch || object->target->has_architected_scratch;
  uint64_t base = wave->scratch.address;
  unsigned next = 0;
  if (!flat_scratch)
    push_scratch_descriptor(wave, &next, base);
  if (launch->passes_implicit_arguments)
    pass_implicit_arguments(wave, launch);
  write_scalar(wave, RETURN_ADDRESS_SGPR, 2, known(RETURN_ADDRESS));
  write_scalar(wave, STACK_POINTER_SGPR, 1,
               known((uint64_t)launch->stack_pointer * (flat_scratch ? 1 : wave->size)));
  write_scalar(wave, REG_FLAT_SCRATCH, 2,
               known(machine->generation == 8 ? (base - SCRATCH_ADDRESS) >> 8 << 32 : base));
  write_scalar(wave, REG_MODE, 1, known(MODE_DENORMALS | MODE_DX10_CLAMP | MODE_IEEE));
  set_workitem_ids(wave, &launch->grid, WORKITEM_IDS_VGPR, 0);
  return machine;
}
