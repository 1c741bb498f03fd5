/* Looks into a module before llc does, in a child process, since bad bitcode can crash LLVM. */
#ifndef GCN_AB_INSPECT_H
#define GCN_AB_INSPECT_H

#include <glib.h>
#include <stdbool.h>

struct inspection {
  char *refusal; /* why llc would not make code for the target from this module, or null */
  /* A copy that makes llc keep the resource symbols; null where none is needed. */
  GBytes *module;
  bool has_triple;
  bool wave64;
};

/* Reads `module`, or the file where that is null. A module that does not parse gives an empty
 * result, which leaves the diagnostic to llc. */
struct inspection inspect_module(const char *path, GBytes *module, const char *cpu,
                                 bool triple_is_overridden);

#endif
