/* Finding opcodes, registers and features by name. */
#include "core/isa/tables/generator.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void fail(const char *format, ...) {
  va_list args;
  va_start(args, format);
  fputs("gcn-isa-tables: ", stderr);
  vfprintf(stderr, format, args);
  fputc('\n', stderr);
  va_end(args);
  exit(1);
}

struct entry {
  const char *name;
  int opcode;
};

static int by_name(const void *a, const void *b) {
  return strcmp(((const struct entry *)a)->name, ((const struct entry *)b)->name);
}

int find_opcode(const char *name) {
  static struct entry sorted[NO_OPCODE];
  unsigned count = BackendGetNumOpcodes();
  if (count >= NO_OPCODE)
    fail("%u opcodes do not fit in 16 bits", count);
  if (!sorted[0].name) {
    for (unsigned opcode = 0; opcode < count; opcode++)
      sorted[opcode] = (struct entry){BackendGetOpcode(opcode).name, (int)opcode};
    qsort(sorted, count, sizeof *sorted, by_name);
  }
  const struct entry *found =
      bsearch(&(struct entry){.name = name}, sorted, count, sizeof *sorted, by_name);
  return found ? found->opcode : -1;
}

unsigned pseudo_count(void) {
  static unsigned count;
  if (!count)
    while (BackendGetOpcode(count).pseudo)
      count++;
  return count;
}

unsigned opcode_named(const char *name) {
  int opcode = find_opcode(name);
  if (opcode < 0)
    fail("this LLVM has no opcode %s", name);
  return opcode;
}

unsigned register_named(const char *name) {
  for (unsigned reg = 1; reg < BackendGetNumRegisters(); reg++)
    if (strcmp(BackendGetRegister(reg).name, name) == 0)
      return reg;
  fail("this LLVM has no register %s", name);
}

unsigned feature_named(const char *name) {
  unsigned bit;
  const char *other;
  for (unsigned n = 0; (other = BackendGetFeature(n, &bit)); n++)
    if (strcmp(other, name) == 0)
      return bit;
  fail("this LLVM has no feature %s", name);
}
