#include "target.h"

#include <string.h>

const char default_targets[] =
    "gfx803,gfx900,gfx90a,gfx942,gfx950,gfx1010,gfx1030,gfx1100:true16,gfx1150,gfx1201,"
    "gfx900:flat-scratch,gfx942:no-xnack,gfx1010:wave64:no-xnack,gfx1030:wave64,gfx1100:fake16,"
    "gfx1200:wave64:true16,"
    "gfx900:no-xnack:optsize,gfx942:xnack:minsize,gfx1100:wave64:fake16:optsize,"
    "gfx1150:fake16:minsize,gfx1201:true16:optsize,"
    "gfx803:tight,gfx90a:xnack:tight,gfx1030:tight,gfx1100:tight,gfx1201:fake16:tight,"
    "gfx803:O0,gfx1100:O0,gfx942:O0,gfx900:gisel,gfx1030:gisel,gfx1200:gisel,"
    "gfx900:cross-lane,gfx942:cross-lane,gfx1100:cross-lane,gfx1201:wave64:cross-lane,"
    "gfx900:shader,gfx1030:wave64:shader,gfx1100:shader,gfx1201:shader";

const char default_mutant_targets[] =
    "gfx803,gfx900,gfx90a:xnack,gfx942,gfx950:no-xnack,gfx1010,gfx1030,gfx1030:wave64,gfx1100,"
    "gfx1100:wave64,gfx1150:fake16,gfx1201,gfx1201:true16";

static const struct modifier {
  const char *name;
  const char *feature, *llc_flags; /* With neither, it is the generator's. */
} modifiers[] = {
    {"wave32", .feature = "+wavefrontsize32"},
    {"wave64", .feature = "+wavefrontsize64"},
    {"true16", .feature = "+real-true16"},
    {"fake16", .feature = "-real-true16"},
    {"flat-scratch", .feature = "+enable-flat-scratch"},
    {"xnack", .feature = "+xnack"},
    {"no-xnack", .feature = "-xnack"},
    {"O0", .llc_flags = "-O0"},
    /* What GlobalISel cannot select goes to SelectionDAG. */
    {"gisel", .llc_flags = "-global-isel -global-isel-abort=0"},
    {.name = "optsize"},
    {.name = "minsize"},
    {.name = "tight"},
    {.name = "cross-lane"},
    {.name = "shader"},
};

static void target_free(void *pointer) {
  struct target *target = pointer;
  g_free(target->name);
  g_free(target->cpu);
  g_free(target->features);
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
  g_autoptr(GString) features = g_string_new(NULL);
  const char *generator_modifier = NULL;
  g_string_printf(flags, "-mcpu=%s", parts[0]);
  for (char **part = parts + 1; *part; part++) {
    const struct modifier *modifier = find_modifier(*part, error);
    if (!modifier)
      return NULL;
    if (modifier->feature)
      g_string_append_printf(features, "%s%s", features->len ? "," : "", modifier->feature);
    else if (modifier->llc_flags)
      g_string_append_printf(flags, " %s", modifier->llc_flags);
    else
      generator_modifier = modifier->name;
  }
  if (features->len)
    g_string_append_printf(flags, " -mattr=%s", features->str);
  struct target *target = g_new(struct target, 1);
  *target = (struct target){.name = g_strdup(name),
                            .cpu = g_strdup(parts[0]),
                            .features = g_strdup(features->str),
                            .llc_flags = g_strsplit(flags->str, " ", -1),
                            .generator_modifier = generator_modifier};
  /* PAL's metadata describes one shader of each stage, and a batch has many. */
  target->triple =
      target_has_modifier(target, "shader") ? "amdgcn-mesa-mesa3d" : "amdgcn-amd-amdhsa";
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

unsigned target_generation(const struct target *target) {
  const char *digits = target->cpu + strlen("gfx");
  return strlen(digits) == 4 ? 10 + digits[1] - '0' : digits[0] - '0';
}

unsigned target_wave_size(const struct target *target) {
  return target_generation(target) < 10 || target_has_modifier(target, "wave64") ? 64 : 32;
}

bool target_has_flat_scratch(const struct target *target) {
  return target_has_modifier(target, "flat-scratch") || target_generation(target) >= 11 ||
         g_str_has_prefix(target->cpu, "gfx94") || g_str_has_prefix(target->cpu, "gfx95");
}

bool target_has_agprs(const struct target *target) {
  static const char *const cpus[] = {"gfx908", "gfx90a", "gfx942", "gfx950", NULL};
  return g_strv_contains(cpus, target->cpu);
}

bool target_has_modifier(const struct target *target, const char *modifier) {
  g_auto(GStrv) parts = g_strsplit(target->name, ":", -1);
  return g_strv_contains((const char *const *)parts, modifier);
}

bool target_suits_host(const struct target *target) {
  return !target_has_modifier(target, "cross-lane") && !target_has_modifier(target, "shader");
}
