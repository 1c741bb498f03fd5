#include "probes.h"

#include "definite.h"
#include "trial-run.h"

#include <gio/gio.h>

static const char *triple_flag(const struct gcn_object *object) {
  return object->os_abi == ABI_HSA    ? "-mtriple=amdgcn-amd-amdhsa"
         : object->os_abi == ABI_PAL  ? "-mtriple=amdgcn-amd-amdpal"
         : object->os_abi == ABI_MESA ? "-mtriple=amdgcn-amd-mesa3d"
                                      : "-mtriple=amdgcn";
}

/* NULL if llc fails. It is a process of its own, because its errors end the process. */
static GBytes *compile_like(const struct build *build, GBytes *bitcode) {
  g_autofree char *cpu = g_strconcat("-mcpu=", build->object->target->cpu, NULL);
  g_autofree char *features = g_strconcat("-mattr=", build->features, NULL);
  g_autoptr(GSubprocess) llc = g_subprocess_new(
      G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
          G_SUBPROCESS_FLAGS_STDERR_SILENCE,
      NULL, STOCK_LLC, triple_flag(build->object), cpu, features, "-filetype=obj", NULL);
  g_autoptr(GBytes) object = NULL;
  return llc && g_subprocess_communicate(llc, bitcode, NULL, &object, NULL, NULL) &&
                 g_subprocess_get_successful(llc)
             ? g_steal_pointer(&object)
             : NULL;
}

static bool add_probe(struct probes *probes, const struct subject *a) {
  const struct signatures *signatures = a->build->signatures;
  g_autoptr(GBytes) bitcode =
      signatures ? definite_bitcode(signatures_module(signatures), a->name, probes->count) : NULL;
  g_autoptr(GBytes) object = bitcode ? compile_like(a->build, bitcode) : NULL;
  g_autofree char *error = NULL;
  struct build *build = &probes->builds[probes->count];
  if (!object || !build_load(build, object, a->build->features, signatures, &error) ||
      !build_defines(build, a->name))
    return false;
  probes->subjects[probes->count++] = subject_new(build, a->name, a->interface);
  return true;
}

void probes_clear(struct probes *probes) {
  for (unsigned i = 0; i < PROBE_COUNT; i++) {
    subject_clear(&probes->subjects[i]);
    build_clear(&probes->builds[i]);
  }
}

static bool poison_disagreements(const struct effects *zeros, const struct effects *ones,
                                 const struct effects *effects) {
  for (unsigned i = 0; i < zeros->list->len; i++) {
    const struct effect *zero = effect_at(zeros, i), *one = find_effect(ones, zero->key);
    struct effect *effect = find_effect(effects, zero->key);
    if (!one)
      return false;
    if (effect && (zero->value.bits ^ one->value.bits) & ~(zero->value.poison | one->value.poison))
      effect->value.poison = UINT32_MAX;
  }
  return zeros->list->len == ones->list->len;
}

bool poison_undefined(struct probes *probes, struct trial *a, struct conditions conditions,
                      uint64_t *work) {
  while (!probes->were_tried)
    probes->were_tried = !add_probe(probes, a->subject) || probes->count == PROBE_COUNT;
  if (probes->count < PROBE_COUNT)
    return true;
  struct trial trials[PROBE_COUNT];
  for (unsigned i = 0; i < PROBE_COUNT; i++) {
    trial_run(&trials[i], &probes->subjects[i], &a->inputs, conditions);
    *work += trials[i].work;
  }
  bool is_defined = trials[0].ending == trials[1].ending &&
                    (trials[0].ending != FINISHED ||
                     poison_disagreements(&trials[0].effects, &trials[1].effects, &a->effects));
  for (unsigned i = 0; i < PROBE_COUNT; i++)
    trial_clear(&trials[i]);
  return is_defined;
}
