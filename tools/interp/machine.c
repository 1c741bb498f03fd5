#include "machine.h"

void wave_init(struct wave *wave, struct machine *machine, unsigned size) {
  memset(wave, 0, offsetof(struct wave, vectors));
  memset(wave->scalars, 0xff, sizeof wave->scalars);
  wave->machine = machine;
  wave->size = size;
  wave->status = WAVE_RUNNING;
}

void fault(struct wave *wave, const char *format, ...) {
  struct machine *machine = wave->machine;
  va_list arguments;
  va_start(arguments, format);
  char *cause = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  machine->fault = g_strjoin(": ", machine->instr ? machine->instr->text : cause,
                             machine->instr ? cause : NULL, NULL);
  g_free(cause);
  longjmp(machine->on_fault, 1);
}
