#include "build.h"

#include "llvm-bridge.h"

#include <string.h>

static void mark_data(struct build *build, uint64_t address, uint64_t size, bool is_data) {
  uint64_t start = address - CONSTANTS_ADDRESS, limit = build->object->constants->len;
  for (uint64_t at = start; at < limit && at - start < size; at = at / 4 * 4 + 4)
    build->is_data[at / 4] = is_data;
}

static void find_data(struct build *build) {
  const struct gcn_object *object = build->object;
  for (unsigned i = 0; i < object->sections->len; i++) {
    const struct section *section = &g_array_index(object->sections, struct section, i);
    mark_data(build, section->address, section->size, section->is_programs);
  }
  GHashTableIter iterator;
  void *name, *entry;
  g_hash_table_iter_init(&iterator, object->symbols);
  while (g_hash_table_iter_next(&iterator, &name, &entry)) {
    const struct symbol *symbol = entry;
    if (g_str_has_suffix(name, ".kd"))
      mark_data(build, symbol->address, symbol->size, false);
  }
}

bool build_load(struct build *build, GBytes *bytes, const char *features,
                const struct signatures *signatures, char **error) {
  struct gcn_object *object =
      gcn_object_load(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL, error);
  if (!object)
    return false;
  size_t dwords = object->constants->len / 4 + 1;
  *build = (struct build){
      .object = object,
      .features = features ? features : "",
      .signatures = signatures,
      .callees = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, interface_free),
      .is_data = g_new0(bool, dwords),
      .roles = g_new0(uint8_t, dwords),
      .last_visits = g_new0(uint32_t, dwords),
  };
  find_data(build);
  if (object->metadata)
    build->metadata = json_from_message_pack(g_bytes_get_data(object->metadata, NULL),
                                             g_bytes_get_size(object->metadata));
  return true;
}

void build_clear(struct build *build) {
  gcn_object_free(build->object);
  json_decref(build->metadata);
  g_clear_pointer(&build->callees, g_hash_table_unref);
  g_free(build->is_data);
  g_free(build->roles);
  g_free(build->last_visits);
}

bool build_defines(const struct build *build, const char *name) {
  const struct symbol *symbol = g_hash_table_lookup(build->object->symbols, name);
  return symbol && symbol->is_function;
}

static const char *text_of(const json_t *map, const char *key) {
  const char *text = json_string_value(json_object_get(map, key));
  return text ? text : "";
}

static json_int_t number_of(const json_t *map, const char *key) {
  return json_integer_value(json_object_get(map, key));
}

const json_t *kernel_metadata(const struct build *build, const char *name) {
  g_autofree char *symbol = g_strconcat(name, ".kd", NULL);
  const json_t *kernels = json_object_get(build->metadata, "amdhsa.kernels");
  for (size_t i = 0; i < json_array_size(kernels); i++)
    if (g_str_equal(text_of(json_array_get(kernels, i), ".symbol"), symbol))
      return json_array_get(kernels, i);
  return NULL;
}

/* Kernel arguments */

/* The numbers of an argument that has no IR type. OpenCL names the type, and HIP does not. */
static struct field guess_field(const json_t *argument, unsigned size) {
  const char *kind = text_of(argument, ".value_kind"), *type = text_of(argument, ".type_name");
  if (g_str_equal(kind, "dynamic_shared_pointer"))
    return (struct field){.kind = FIELD_LDS_POINTER, .bits = 32};
  if (!g_str_equal(kind, "by_value"))
    return (struct field){.kind = FIELD_POINTER, .bits = size == 4 ? 32 : 64};
  const char *const floats[] = {"half", "float", "double"};
  for (unsigned i = 0; i < G_N_ELEMENTS(floats); i++)
    if (g_str_has_prefix(type, floats[i]))
      return (struct field){.kind = FIELD_FLOAT, .bits = 16 << i};
  bool is_integer = size < 4 || g_regex_match_simple("^u?(int|long)$", type, 0, 0);
  return (struct field){.kind = is_integer ? FIELD_INTEGER : FIELD_UNKNOWN,
                        .bits = 8 * MIN(size & -size, 8)};
}

static bool add_arguments(const struct build *build, const char *name, const json_t *list,
                          struct interface *interface) {
  for (size_t i = 0; i < json_array_size(list); i++) {
    const json_t *argument = json_array_get(list, i);
    uint64_t offset = number_of(argument, ".offset"), size = number_of(argument, ".size");
    if (offset > MAX_ARGUMENTS_SIZE || size > MAX_ARGUMENTS_SIZE - offset)
      return false;
    if (g_str_has_prefix(text_of(argument, ".value_kind"), "hidden_"))
      continue;
    g_ptr_array_add(interface->names, g_strdup(text_of(argument, ".name")));
    if (size == 0 || add_typed_argument(build->signatures, name, i, offset, size, interface))
      continue;
    struct field field = guess_field(argument, size);
    field.argument = i;
    for (field.offset = offset; field.offset + field.bits / 8 <= offset + size;
         field.offset += field.bits / 8)
      add_field(interface, field);
  }
  return true;
}

static struct interface *kernel_interface(const struct build *build, const char *name,
                                          char **error) {
  const json_t *kernel = kernel_metadata(build, name);
  struct interface *interface = interface_new(KERNEL);
  if (!kernel || !add_arguments(build, name, json_object_get(kernel, ".args"), interface)) {
    set_error(error, kernel ? "its metadata lists more arguments than a launch can pass"
                            : "the object has no metadata for it");
    interface_free(interface);
    return NULL;
  }
  json_int_t most = number_of(kernel, ".max_flat_workgroup_size");
  interface->max_items = most > 0 ? MIN(most, MAX_WORKGROUP_SIZE) : MAX_WORKGROUP_SIZE;
  interface->min_items = MIN(least_work_items(build->signatures, name), interface->max_items);
  interface->axes = workitem_axes(build->object, name);
  for (unsigned axis = 0; axis < AXES; axis++) {
    json_int_t size =
        json_integer_value(json_array_get(json_object_get(kernel, ".reqd_workgroup_size"), axis));
    interface->required_size[axis] = CLAMP(size, 0, MAX_WORKGROUP_SIZE);
  }
  return interface;
}

struct interface *read_interface(const struct build *build, const char *name, char **error) {
  if (is_kernel(build->object, name))
    return kernel_interface(build, name, error);
  return signature_interface(build->signatures, name, uses_flat_scratch(build, NULL), error);
}

const struct interface *callee_interface(struct build *build, const char *name) {
  if (!g_hash_table_contains(build->callees, name)) {
    g_autofree char *error = NULL;
    g_hash_table_insert(build->callees, g_strdup(name), read_interface(build, name, &error));
  }
  return g_hash_table_lookup(build->callees, name);
}

/* Features */

static bool has_feature(const struct build *build, const struct interface *interface,
                        const char *feature) {
  return strstr(build->features, feature) ||
         (interface && interface->features && strstr(interface->features, feature));
}

unsigned wave_size_of(const struct build *build, const char *name,
                      const struct interface *interface) {
  if (build->object->target->generation < 10)
    return 64;
  if (is_kernel(build->object, name))
    return number_of(kernel_metadata(build, name), ".wavefront_size") == 64 ? 64 : 32;
  return has_feature(build, interface, "+wavefrontsize64") ? 64 : 32;
}

bool uses_flat_scratch(const struct build *build, const struct interface *interface) {
  return build->object->target->has_architected_scratch ||
         (build->object->target->generation >= 9 &&
          has_feature(build, interface, "+enable-flat-scratch"));
}

bool has_pal_scratch(const struct build *build) {
  json_t *stages = json_object_get(
      json_array_get(json_object_get(build->metadata, "amdpal.pipelines"), 0), ".hardware_stages");
  for (void *at = json_object_iter(stages); at; at = json_object_iter_next(stages, at))
    if (number_of(json_object_iter_value(at), ".scratch_memory_size") > 0)
      return true;
  return false;
}
