/* One side's object, with what its metadata says. */
#ifndef GCN_COMPARE_BUILD_H
#define GCN_COMPARE_BUILD_H

#include "signature.h"

#include <jansson.h>

struct build {
  struct gcn_object *object;
  json_t *metadata; /* May be NULL. */
  const char *features;
  const struct signatures *signatures; /* May be NULL. */
  GHashTable *callees;                 /* From an undefined function's name to its interface. */
  /* For each dword of the object's constants, whether it is the program's data. The rest, such as
   * code and kernel descriptors, is not the same in two builds. */
  bool *is_data;
  /* One of each for every dword of the object's constants. trial-run.c keeps them. */
  uint8_t *roles;
  uint32_t *last_visits;
  uint32_t trial_count;
};

bool build_load(struct build *build, GBytes *bytes, const char *features,
                const struct signatures *signatures, char **error);
void build_clear(struct build *build);
bool build_defines(const struct build *build, const char *name);

/* A kernel's entry in the metadata, or NULL. */
const json_t *kernel_metadata(const struct build *build, const char *name);

/* Returns NULL, and says why, for a function that cannot be launched. The caller frees it. */
struct interface *read_interface(const struct build *build, const char *name, char **error);

/* The build owns the result, which is NULL if the module does not declare the function. */
const struct interface *callee_interface(struct build *build, const char *name);

/* How the function was compiled. */
unsigned wave_size_of(const struct build *build, const char *name,
                      const struct interface *interface);
bool uses_flat_scratch(const struct build *build, const struct interface *interface);

/* Whether a shader for the PAL driver may look for its scratch descriptor. */
bool has_pal_scratch(const struct build *build);

#endif
