#include "interface.h"

struct interface *interface_new(enum function_kind kind) {
  struct interface *interface = g_new(struct interface, 1);
  *interface = (struct interface){
      .kind = kind,
      .fields = g_array_new(false, false, sizeof(struct field)),
      .names = g_ptr_array_new_with_free_func(g_free),
      .min_items = 1,
      .max_items = MAX_WORKGROUP_SIZE,
      .axes = 1,
      .parameters = g_array_new(false, false, sizeof(struct carrier)),
      .results = g_array_new(false, false, sizeof(struct carrier)),
      .result_fields = g_array_new(false, false, sizeof(struct field)),
  };
  return interface;
}

void interface_free(void *data) {
  struct interface *interface = data;
  if (!interface)
    return;
  g_array_unref(interface->fields);
  g_ptr_array_unref(interface->names);
  g_array_unref(interface->parameters);
  g_array_unref(interface->results);
  g_array_unref(interface->result_fields);
  g_free(interface->features);
  g_free(interface);
}

void add_field(struct interface *interface, struct field field) {
  if (field.kind == FIELD_LDS_POINTER)
    field.ordinal = interface->lds_pointers++;
  else if (field.kind == FIELD_PRIVATE_POINTER)
    field.ordinal = interface->private_pointers++;
  else if (field.kind == FIELD_POINTER || field.kind == FIELD_BUFFER_BASE ||
           (field.kind == FIELD_UNKNOWN && field.bits == 64))
    field.ordinal = interface->global_pointers++;
  interface->size = MAX(interface->size, field.offset + (field.bits + 7) / 8);
  g_array_append_val(interface->fields, field);
}
