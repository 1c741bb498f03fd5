#include "target.h"

#include <string.h>

const char default_targets[] =
    "gfx803,gfx900,gfx942,gfx1030,gfx1100:true16,gfx1200:fake16,"
    "gfx803,gfx900,gfx942,gfx1030:wave64,gfx1100:wave64:fake16,gfx1200:wave64:true16,"
    "gfx900:flat-scratch,gfx1030,gfx1100:fake16,gfx1200:true16,"
    "gfx803:O0,gfx1100:O0,gfx942:O0,gfx900:gisel,gfx1030:gisel,gfx1200:gisel";

static const struct modifier {
  const char *name;
  const char *llc_flags;
} modifiers[] = {
    {"wave32", "-mattr=+wavefrontsize32"},
    {"wave64", "-mattr=+wavefrontsize64"},
    {"true16", "-mattr=+real-true16"},
    {"fake16", "-mattr=-real-true16"},
    {"flat-scratch", "-mattr=+enable-flat-scratch"},
    {"O0", "-O0"},
    /* What GlobalISel cannot select goes to SelectionDAG. */
    {"gisel", "-global-isel -global-isel-abort=0"},
};

static void target_free(void *pointer) {
  struct target *target = pointer;
  g_free(target->name);
  g_free(target->cpu);
  g_strfreev(target->llc_flags);
  g_free(target);
}

static const struct modifier *find_modifier(const char *name, GError **error) {
  g_autoptr(GString) valid = g_string_new(NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(modifiers); i++) {
    if (strcmp(modifiers[i].name, name) == 0)
      return &modifiers[i];
    g_string_append_printf(valid, " %s", modifiers[i].name);
  }
  g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
              "unknown target modifier '%s'; the modifiers are:%s", name, valid->str);
  return NULL;
}

static struct target *target_parse(const char *name, GError **error) {
  if (!g_regex_match_simple("^gfx[0-9a-f]+(:|$)", name, 0, 0)) {
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "the target '%s' does not start with a CPU such as gfx1030", name);
    return NULL;
  }
  g_auto(GStrv) parts = g_strsplit(name, ":", -1);
  g_autoptr(GString) flags = g_string_new(NULL);
  g_string_printf(flags, "-mcpu=%s", parts[0]);
  for (char **part = parts + 1; *part; part++) {
    const struct modifier *modifier = find_modifier(*part, error);
    if (!modifier)
      return NULL;
    g_string_append_printf(flags, " %s", modifier->llc_flags);
  }
  struct target *target = g_new(struct target, 1);
  target->name = g_strdup(name);
  target->cpu = g_strdup(parts[0]);
  target->llc_flags = g_strsplit(flags->str, " ", -1);
  return target;
}

GPtrArray *targets_parse(const char *list, GError **error) {
  g_auto(GStrv) names = g_strsplit(list, ",", -1);
  if (!names[0]) {
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "the list of targets is empty");
    return NULL;
  }
  g_autoptr(GPtrArray) targets = g_ptr_array_new_with_free_func(target_free);
  for (char **name = names; *name; name++) {
    struct target *target = target_parse(*name, error);
    if (!target)
      return NULL;
    g_ptr_array_add(targets, target);
  }
  return g_steal_pointer(&targets);
}

bool target_has_flat_scratch(const struct target *target) {
  return target_has_modifier(target, "flat-scratch") ||
         g_regex_match_simple("^gfx(9[45].|1[1-9]..)$", target->cpu, 0, 0);
}

bool target_has_agprs(const struct target *target) {
  static const char *const cpus[] = {"gfx908", "gfx90a", "gfx942", "gfx950", NULL};
  return g_strv_contains(cpus, target->cpu);
}

bool target_has_modifier(const struct target *target, const char *modifier) {
  g_auto(GStrv) parts = g_strsplit(target->name, ":", -1);
  return g_strv_contains((const char *const *)parts, modifier);
}
