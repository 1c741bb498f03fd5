#include "object.h"

#include <inttypes.h>
#include <string.h>

bool set_error(char **error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  *error = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return false;
}

/* Of several names for one function, the least. */
static const char *function_at(const struct gcn_object *object, uint64_t address,
                               uint64_t *offset) {
  const char *found = NULL;
  GHashTableIter iterator;
  void *name, *entry;
  g_hash_table_iter_init(&iterator, object->symbols);
  while (g_hash_table_iter_next(&iterator, &name, &entry)) {
    const struct symbol *symbol = entry;
    if (symbol->is_function && address - symbol->address < symbol->size &&
        (!found || strcmp(name, found) < 0)) {
      found = name;
      *offset = address - symbol->address;
    }
  }
  return found;
}

char *describe_code_address(const struct gcn_object *object, uint64_t address) {
  uint64_t offset = 0;
  const char *name = function_at(object, address, &offset);
  return name ? g_strdup_printf("%s+0x%" PRIx64, name, offset)
              : g_strdup_printf("0x%" PRIx64, address);
}

static uint64_t portable_place(unsigned name_hash, uint64_t offset) {
  return PORTABLE_ADDRESS + ((uint64_t)(name_hash % 32749) << 28) + offset;
}

uint64_t portable_address(const struct gcn_object *object, uint64_t address) {
  if (address < CONSTANTS_ADDRESS || address >= PORTABLE_ADDRESS)
    return address;
  for (unsigned i = 0; i < object->sections->len; i++) {
    const struct section *section = &g_array_index(object->sections, struct section, i);
    if (address - section->address < section->size)
      return portable_place(section->name_hash, address - section->address);
  }
  uint64_t offset = 0;
  const char *name = function_at(object, address, &offset);
  return name ? portable_place(g_str_hash(name), offset) : address;
}
