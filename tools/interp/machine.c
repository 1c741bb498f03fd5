/* Runs the waves of a workgroup, each up to its next barrier, and reports faults. */
#include "machine.h"

#include "decode.h"

#include <inttypes.h>

void fault(struct wave *wave, const char *format, ...) {
  struct machine *machine = wave->machine;
  va_list arguments;
  va_start(arguments, format);
  char *cause = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  machine->fault = g_strdup_printf("%s: %s", machine->instr->text, cause);
  g_free(cause);
  longjmp(machine->on_fault, 1);
}

uint64_t require_defined(struct wave *wave, struct value value, const char *use) {
  if (value.poison)
    fault(wave, "poison reaches %s", use);
  return value.bits;
}

uint64_t active_lanes(struct wave *wave) {
  return require_defined(wave, read_scalar(wave, REG_EXEC, wave->size / 32), "EXEC");
}

/* Prints the dwords that differ, those of a VGPR for the first lane in which they do. */
static void trace_changes(FILE *trace, const struct wave *before, const struct wave *after) {
  for (unsigned reg = 0; reg < SCALAR_FILE_SIZE + VECTOR_FILE_SIZE; reg++) {
    bool is_scalar = reg < SCALAR_FILE_SIZE;
    unsigned index = is_scalar ? reg : reg - SCALAR_FILE_SIZE;
    const struct dword *old = is_scalar ? &before->scalars[index] : before->vectors[index];
    const struct dword *new = is_scalar ? &after->scalars[index] : after->vectors[index];
    for (unsigned lane = 0; lane < (is_scalar ? 1 : after->size); lane++) {
      if (old[lane].bits == new[lane].bits && old[lane].poison == new[lane].poison)
        continue;
      g_autofree char *name = register_name(is_scalar ? OPERAND_SCALAR : OPERAND_VECTOR, index);
      fprintf(trace, is_scalar ? "  %s" : "  %s[%u]", name, lane);
      fprintf(trace, "=0x%x", new[lane].bits & ~new[lane].poison);
      if (new[lane].poison)
        fprintf(trace, "(poison 0x%x)", new[lane].poison);
      break;
    }
  }
}

static void execute_traced(struct wave *wave, struct wave *before) {
  struct machine *machine = wave->machine;
  *before = *wave;
  machine->instr->execute(wave, machine->instr);
  char *place = describe_code_address(machine->object, machine->instr_address);
  fprintf(machine->trace, "%s: %-48s", place, machine->instr->text);
  g_free(place);
  trace_changes(machine->trace, before, wave);
  fputc('\n', machine->trace);
}

static bool run_waves(struct machine *machine, struct decoder *decoder, struct wave *snapshot) {
  uint64_t steps = 0;
  /* After a round, every wave that has not finished is at the barrier. */
  for (bool at_barrier = true; at_barrier;) {
    at_barrier = false;
    for (struct wave *wave = machine->waves; wave < machine->waves + machine->wave_count; wave++) {
      if (wave->status == WAVE_AT_BARRIER)
        wave->status = WAVE_RUNNING;
      while (wave->status == WAVE_RUNNING) {
        if (wave->pc >= RETURN_ADDRESS && leave_code(wave))
          continue;
        machine->instr_address = wave->pc;
        machine->instr = decode(decoder, wave->pc, &machine->fault);
        if (!machine->instr)
          return false;
        if (++steps > machine->max_steps)
          fault(wave, "still running after %" PRIu64 " instructions", machine->max_steps);
        wave->pc += machine->instr->size;
        if (machine->observer && machine->observer->step)
          machine->observer->step(wave, machine->instr);
        if (snapshot)
          execute_traced(wave, snapshot);
        else
          machine->instr->execute(wave, machine->instr);
      }
      at_barrier |= wave->status == WAVE_AT_BARRIER;
    }
  }
  return true;
}

static bool run_until_fault(struct machine *machine, struct decoder *decoder,
                            struct wave *snapshot) {
  if (setjmp(machine->on_fault))
    return false;
  return run_waves(machine, decoder, snapshot);
}

bool machine_run(struct machine *machine, char **error) {
  unsigned wave_size = machine->waves->size;
  struct decoder **decoder = &machine->object->decoders[wave_size / 64];
  if (!*decoder)
    *decoder = decoder_new(machine->object, wave_size);
  struct wave *snapshot = machine->trace ? g_new(struct wave, 1) : NULL;
  bool finished = run_until_fault(machine, *decoder, snapshot);
  g_free(snapshot);
  if (finished)
    return true;
  g_autofree char *place = describe_code_address(machine->object, machine->instr_address);
  return set_error(error, "%s: %s", place, machine->fault);
}
