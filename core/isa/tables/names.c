/* The names by which the C API looks things up. They are offsets into one string, since pointers
 * would cost every load of the plugin a relocation each. */
#include "core/isa/tables/generator.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static struct entry {
  const char *name;
  unsigned kind, number;
} entries[NO_OPCODE];

static int by_kind_and_name(const void *left, const void *right) {
  const struct entry *a = left, *b = right;
  return a->kind != b->kind ? (int)a->kind - (int)b->kind : strcasecmp(a->name, b->name);
}

static unsigned collect_names(void) {
  unsigned count = 0, bit;
  for (unsigned opcode = 0; opcode < pseudo_count(); opcode++)
    entries[count++] = (struct entry){BackendGetOpcode(opcode).name, OPCODE_NAME, opcode};
  for (unsigned reg = 1; reg < BackendGetNumRegisters(); reg++)
    if (has_own_name(reg))
      entries[count++] = (struct entry){BackendGetRegister(reg).name, REGISTER_NAME, reg};
  const char *name;
  for (unsigned n = 0; (name = BackendGetFeature(n, &bit)); n++)
    entries[count++] = (struct entry){name, FEATURE_NAME, bit};
  return count;
}

void write_names(struct output out) {
  unsigned count = collect_names();
  qsort(entries, count, sizeof *entries, by_kind_and_name);
  fputs("const char name_text[] =\n", out.tables);
  for (unsigned i = 0; i < count; i++)
    fprintf(out.tables, "\"%s\\0\"\n", entries[i].name);
  fputs(";\nconst struct name_entry name_table[] = {\n", out.tables);
  for (size_t i = 0, offset = 0; i < count; offset += strlen(entries[i++].name) + 1)
    fprintf(out.tables, "{%zu,%u,%u},\n", offset, entries[i].kind, entries[i].number);
  fputs("};\n", out.tables);
  fprintf(out.names, "enum { NAME_COUNT = %u };\n", count);
}
