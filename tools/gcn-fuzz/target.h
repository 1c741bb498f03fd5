/* A CPU and the way it is compiled for, written as in `gfx1100:wave64:O0`. */
#ifndef FUZZ_TARGET_H
#define FUZZ_TARGET_H

#include <glib.h>
#include <stdbool.h>

struct target {
  char *name;
  char *cpu;
  const char *triple;
  char *features; /* As for -mattr. */
  GStrv llc_flags;
  /* A modifier that tells the generator what to write, and llc nothing. NULL if there is none. */
  const char *generator_modifier;
};

/* The targets that seeds are spread over unless the user names others. */
extern const char default_targets[], default_mutant_targets[];

/* Parses a comma-separated list into an array of `struct target *`. Returns NULL on failure. */
GPtrArray *targets_parse(const char *list, GError **error);

/* 8 for gfx803, 12 for gfx1201. */
unsigned target_generation(const struct target *target);
unsigned target_wave_size(const struct target *target);
bool target_has_flat_scratch(const struct target *target);
bool target_has_agprs(const struct target *target);
bool target_has_modifier(const struct target *target, const char *modifier);

/* Whether the host can run its generated kernels, since their lanes do not communicate. */
bool target_suits_host(const struct target *target);

#endif
