/* Target IDs, such as gfx900 and gfx942:sramecc+:xnack-. */
#ifndef GCN_AB_TARGET_H
#define GCN_AB_TARGET_H

#include <glib.h>
#include <stdbool.h>

#define DEFAULT_TRIPLE "amdgcn-amd-amdhsa"
/* Stands for the target of an input that failed before it could name one. */
#define UNKNOWN_TARGET "unknown"

struct target {
  char *id;
  char *cpu;
  char *features; /* as -mattr takes them; null if the ID sets none */
  bool has_disassembler;
  char *refusal; /* why nothing can be compiled for it, or null */
};

/* The ID with its features in LLVM's order, or null if it has others than xnack and sramecc. */
char *target_id_checked(const char *id);
/* The ID at the end of a name such as hipv4-amdgcn-amd-amdhsa--gfx942:xnack-, or null. */
const char *target_id_in(const char *name);
char *target_cpu_of(const char *id);
char *target_features_of(const char *id);
/* The same CPU, and no feature that is on in one and off in the other. */
bool target_ids_agree(const char *first, const char *second);

struct target *target_new(const char *id);
void target_free(void *data);

#endif
