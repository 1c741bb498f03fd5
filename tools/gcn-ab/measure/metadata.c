#include "measure/metadata.h"

#include "compare/llvm-bridge.h"
#include "measure/occupancy.h"

#include <string.h>

enum { NT_AMDGPU_METADATA = 32 };

static const struct {
  const char *key;
  enum figure figure;
} fields[] = {
    {".vgpr_count", FIGURE_VGPRS},
    {".agpr_count", FIGURE_AGPRS},
    {".sgpr_count", FIGURE_SGPRS},
    {".private_segment_fixed_size", FIGURE_SCRATCH},
    {".scratch_memory_size", FIGURE_SCRATCH}, /* PAL's name */
    {".sgpr_spill_count", FIGURE_SGPR_SPILLS},
    {".vgpr_spill_count", FIGURE_VGPR_SPILLS},
};

static void add_hsa_kernels(json_t *kernels, json_t *list) {
  size_t i;
  json_t *kernel;
  json_array_foreach(list, i, kernel) {
    const char *descriptor = json_string_value(json_object_get(kernel, ".symbol"));
    if (descriptor && g_str_has_suffix(descriptor, ".kd")) {
      g_autofree char *symbol = g_strndup(descriptor, strlen(descriptor) - strlen(".kd"));
      json_object_set_nocheck(kernels, symbol, kernel);
    }
  }
}

static void add_pal_shaders(json_t *kernels, json_t *pipeline) {
  const char *name;
  json_t *stage;
  json_object_foreach(json_object_get(pipeline, ".hardware_stages"), name, stage) {
    json_t *symbol = json_object_get(stage, ".entry_point_symbol");
    symbol = symbol ? symbol : json_object_get(stage, ".entry_point");
    if (json_is_string(symbol))
      json_object_set_nocheck(kernels, json_string_value(symbol), stage);
  }
}

json_t *metadata_kernels(const struct object *object) {
  size_t size;
  const void *note = elf_note(&object->elf, "AMDGPU", NT_AMDGPU_METADATA, &size);
  json_auto_t *metadata = note ? json_from_message_pack(note, size) : NULL;
  json_t *kernels = json_object();
  add_hsa_kernels(kernels, json_object_get(metadata, "amdhsa.kernels"));
  add_pal_shaders(kernels, json_array_get(json_object_get(metadata, "amdpal.pipelines"), 0));
  return kernels;
}

static int number(json_t *kernel, const char *key) {
  return (int)CLAMP(json_integer_value(json_object_get(kernel, key)), 0, G_MAXINT);
}

bool metadata_says_wave64(json_t *kernels, const char *symbol) {
  json_t *kernel = symbol ? json_object_get(kernels, symbol) : NULL;
  return number(kernel ? kernel : json_object_iter_value(json_object_iter(kernels)),
                ".wavefront_size") == 64;
}

/* From gfx90a on, the AGPRs follow the VGPRs in one file, and .vgpr_count covers both. On gfx908,
 * it is the larger of the two counts. */
static void read_figures(int64_t *figures, json_t *kernel, const struct target *target) {
  figures[FIGURE_AGPRS] = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
    if (json_is_integer(json_object_get(kernel, fields[i].key)))
      figures[fields[i].figure] = number(kernel, fields[i].key);
  if (!g_str_equal(target->cpu, "gfx908") && figures[FIGURE_VGPRS] >= figures[FIGURE_AGPRS])
    figures[FIGURE_VGPRS] -= figures[FIGURE_AGPRS];
}

static struct kernel_needs needs_of(struct function *function, json_t *kernel) {
  int largest_group = number(kernel, ".max_flat_workgroup_size");
  json_t *mode = json_object_get(kernel, ".workgroup_processor_mode");
  return (struct kernel_needs){
      .figures = function->figures,
      .lds_bytes = number(kernel, ".group_segment_fixed_size"),
      .smallest_group = json_object_get(kernel, ".reqd_workgroup_size") ? largest_group : 1,
      .largest_group = largest_group,
      .wave_size = number(kernel, ".wavefront_size"),
      .in_cu_mode = json_is_integer(mode) && json_integer_value(mode) == 0};
}

void metadata_read(GPtrArray *functions, json_t *kernels, const struct target *target) {
  g_autoptr(GArray) needs = g_array_new(false, false, sizeof(struct kernel_needs));
  for (unsigned i = 0; i < functions->len; i++) {
    struct function *function = functions->pdata[i];
    json_t *kernel = json_object_get(kernels, function->symbol);
    if (!kernel)
      continue;
    function->is_kernel = true;
    read_figures(function->figures, kernel, target);
    struct kernel_needs next = needs_of(function, kernel);
    if (next.largest_group)
      g_array_append_val(needs, next);
  }
  occupancy_find(needs, target);
}
