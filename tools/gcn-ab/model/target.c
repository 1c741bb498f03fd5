#include "model/target.h"

#include <string.h>

static const char *const feature_names[] = {"sramecc", "xnack"};

/* '+', '-', or 0 where the ID leaves the feature open. */
static char setting_of(const char *id, const char *feature) {
  g_autofree char *start = g_strconcat(":", feature, NULL);
  const char *found = strstr(id, start);
  char sign = found ? found[strlen(start)] : 0;
  return sign == '+' || sign == '-' ? sign : 0;
}

char *target_id_checked(const char *id) {
  GString *ordered = g_string_new_len(id, (gssize)strcspn(id, ":"));
  for (size_t i = 0; i < G_N_ELEMENTS(feature_names); i++)
    if (setting_of(id, feature_names[i]))
      g_string_append_printf(ordered, ":%s%c", feature_names[i], setting_of(id, feature_names[i]));
  return g_string_free(ordered, ordered->len != strlen(id));
}

const char *target_id_in(const char *name) {
  const char *start = strstr(name, "amdgcn-") ? strstr(name, "-gfx") : NULL;
  return start ? start + 1 : NULL;
}

char *target_cpu_of(const char *id) {
  return g_strndup(id, strcspn(id, ":"));
}

char *target_features_of(const char *id) {
  GString *features = g_string_new(NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(feature_names); i++)
    if (setting_of(id, feature_names[i]))
      g_string_append_printf(features, "%s%c%s", features->len ? "," : "",
                             setting_of(id, feature_names[i]), feature_names[i]);
  return g_string_free(features, features->len == 0);
}

bool target_ids_agree(const char *first, const char *second) {
  size_t length = strcspn(first, ":");
  if (length != strcspn(second, ":") || strncmp(first, second, length) != 0)
    return false;
  for (size_t i = 0; i < G_N_ELEMENTS(feature_names); i++) {
    char one = setting_of(first, feature_names[i]), other = setting_of(second, feature_names[i]);
    if (one && other && one != other)
      return false;
  }
  return true;
}

struct target *target_new(const char *id) {
  struct target *target = g_new(struct target, 1);
  *target = (struct target){
      .id = g_strdup(id), .cpu = target_cpu_of(id), .features = target_features_of(id)};
  return target;
}

void target_free(void *data) {
  struct target *target = data;
  g_free(target->id);
  g_free(target->cpu);
  g_free(target->features);
  g_free(target->refusal);
  g_free(target);
}
