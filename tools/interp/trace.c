#include "trace.h"

#include "syntax.h"

/* Prints a register if it changed, a VGPR for the first lane in which it did. */
static void trace_register(FILE *trace, const struct wave *before, const struct wave *after,
                           enum operand_kind kind, unsigned reg) {
  struct operand operand = {.kind = kind, .reg = reg, .dwords = 1};
  for (unsigned lane = 0; lane < (kind == OPERAND_SCALAR ? 1 : after->size); lane++) {
    struct dword old = narrow(read_operand(before, &operand, lane));
    struct dword new = narrow(read_operand(after, &operand, lane));
    if (old.bits == new.bits && old.poison == new.poison)
      continue;
    g_autofree char *name = register_name(kind, reg);
    fprintf(trace, kind == OPERAND_SCALAR ? "  %s" : "  %s[%u]", name, lane);
    fprintf(trace, "=0x%x", new.bits & ~new.poison);
    if (new.poison)
      fprintf(trace, "(poison 0x%x)", new.poison);
    return;
  }
}

void execute_traced(struct wave *wave, struct wave *before) {
  struct machine *machine = wave->machine;
  *before = *wave;
  machine->instr->execute(wave, machine->instr);
  g_autofree char *place = describe_code_address(machine->object, machine->instr_address);
  fprintf(machine->trace, "%s: %-48s", place, machine->instr->text);
  for (unsigned reg = 0; reg < SCALAR_FILE_SIZE; reg++)
    trace_register(machine->trace, before, wave, OPERAND_SCALAR, reg);
  for (unsigned reg = 0; reg < VECTOR_FILE_SIZE; reg++)
    trace_register(machine->trace, before, wave, OPERAND_VECTOR, reg);
  fputc('\n', machine->trace);
}
