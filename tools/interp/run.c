#include "run.h"

#include "decode.h"
#include "execute.h"
#include "global.h"
#include "trace.h"

#include <inttypes.h>

static void check_register_count(struct wave *wave, char file, unsigned end, unsigned limit) {
  if (end > limit)
    fault_illegal(wave, "%c%u is beyond the %u that the kernel declares", file, end - 1, limit);
}

static void prepare(struct wave *wave, const struct instr *instr) {
  const struct machine *machine = wave->machine;
  if (machine->vgpr_limit) {
    check_register_count(wave, 'v', instr->vgpr_end, machine->vgpr_limit);
    check_register_count(wave, 'a', instr->agpr_end, machine->agpr_limit);
    check_register_count(wave, 's', instr->sgpr_end, machine->sgpr_limit);
  }
  check_waits(wave, instr);
  for (unsigned i = 0; instr->reads_zero_flags && i < 2; i++) {
    struct value mask = read_scalar(wave, i ? REG_EXEC : REG_VCC, wave->size / 32);
    write_scalar(wave, i ? REG_EXECZ : REG_VCCZ, 1, value_xor(value_nonzero(mask), known(1)));
  }
}

static void step(struct wave *wave, struct decoder *decoder, struct wave *snapshot) {
  struct machine *machine = wave->machine;
  machine->instr_address = wave->pc;
  const struct instr *instr = machine->instr = decode(decoder, wave->pc);
  if (!instr)
    fault(wave, "there is no code here");
  if (++machine->steps > machine->max_steps)
    fault(wave, "still running after %" PRIu64 " instructions", machine->max_steps);
  wave->pc += instr->size;
  prepare(wave, instr);
  if (machine->observer && machine->observer->step)
    machine->observer->step(wave, instr);
  if (snapshot)
    execute_traced(wave, snapshot);
  else
    instr->execute(wave, instr);
}

static void run_wave(struct wave *wave, struct decoder *decoder, struct wave *snapshot) {
  while (wave->status == WAVE_RUNNING) {
    if (wave->pc >= RETURN_ADDRESS) {
      /* Every function begins by waiting for all loads. */
      finish_loads(wave);
      if (leave_code(wave))
        continue;
    }
    step(wave, decoder, snapshot);
  }
}

static bool wake_waves(struct machine *machine, enum wave_status status) {
  bool any = false;
  for (struct wave *wave = machine->waves; wave < machine->waves + machine->wave_count; wave++) {
    if (wave->status == status) {
      wave->status = WAVE_RUNNING;
      any = true;
    }
  }
  return any;
}

static void run_waves(struct machine *machine, struct wave *snapshot) {
  struct decoder *decoder = object_decoder(machine->object, machine->waves->size);
  /* With no wave asleep, every wave that has not finished is at the barrier. */
  do {
    for (unsigned i = 0; i < machine->wave_count; i++)
      run_wave(&machine->waves[i], decoder, snapshot);
  } while (wake_waves(machine, WAVE_ASLEEP) || wake_waves(machine, WAVE_AT_BARRIER));
}

static bool run_until_fault(struct machine *machine, struct wave *snapshot) {
  if (setjmp(machine->on_fault))
    return false;
  run_waves(machine, snapshot);
  return true;
}

struct decoder *object_decoder(struct gcn_object *object, unsigned wave_size) {
  struct decoder **decoder = &object->decoders[wave_size / 64];
  if (!*decoder)
    *decoder = decoder_new(object, wave_size);
  return *decoder;
}

bool machine_run(struct machine *machine, char **error) {
  struct wave *snapshot = machine->trace ? g_new(struct wave, 1) : NULL;
  bool finished = run_until_fault(machine, snapshot);
  g_free(snapshot);
  if (finished)
    return true;
  g_autofree char *place = describe_code_address(machine->object, machine->instr_address);
  return set_error(error, "%s: %s", place, machine->fault);
}
