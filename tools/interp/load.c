/* Makes and frees an object, with the decoders that it has come to own. */
#include "decode.h"
#include "elf-loader.h"

#include <string.h>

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
