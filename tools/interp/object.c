#include "object.h"

#include "decode.h"
#include "elf-loader.h"

#include <inttypes.h>
#include <string.h>

bool set_error(char **error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  *error = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return false;
}

struct gcn_object *gcn_object_load(const void *bytes, size_t size, const char *cpu, char **error) {
  struct gcn_object *object = g_new0(struct gcn_object, 1);
  object->constants = g_byte_array_new();
  object->variables = g_byte_array_new();
  object->sections = g_array_new(false, false, sizeof(struct section));
  object->symbols = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  object->undefined = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
  if (load_elf(object, bytes, size, error) &&
      (!cpu || strcmp(cpu, object->target->cpu) == 0 ||
       set_error(error, "the object is for %s, not for %s", object->target->cpu, cpu)))
    return object;
  gcn_object_free(object);
  return NULL;
}

void gcn_object_free(struct gcn_object *object) {
  if (!object)
    return;
  for (size_t i = 0; i < G_N_ELEMENTS(object->decoders); i++)
    decoder_free(object->decoders[i]);
  g_byte_array_unref(object->constants);
  g_byte_array_unref(object->variables);
  g_hash_table_unref(object->symbols);
  g_hash_table_unref(object->undefined);
  g_array_unref(object->sections);
  g_bytes_unref(object->metadata);
  g_free(object);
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
