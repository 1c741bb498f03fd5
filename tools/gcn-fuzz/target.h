/* A CPU and the way it is compiled for, written as in `gfx1100:wave64:O0`. */
#ifndef FUZZ_TARGET_H
#define FUZZ_TARGET_H

#include <glib.h>
#include <stdbool.h>

#define DEVICE_TRIPLE "amdgcn-amd-amdhsa"

struct target {
  char *name;
  char *cpu;
  GStrv llc_flags;
};

/* The targets that seeds are spread over unless the user names others. */
extern const char default_targets[];

/* Parses a comma-separated list into an array of `struct target *`. Returns NULL on failure. */
GPtrArray *targets_parse(const char *list, GError **error);

bool target_has_flat_scratch(const struct target *target);
bool target_has_agprs(const struct target *target);
bool target_has_modifier(const struct target *target, const char *modifier);

#endif
