/* Makes the module that llc will read. */
#ifndef GCN_AB_SOURCE_H
#define GCN_AB_SOURCE_H

#include "input/input.h"
#include "options/options.h"

struct source {
  const char *path;
  GBytes *module; /* for llc's stdin; null where llc can read the file itself */
  /* The shell commands that made the module, each followed by " | ". Null for bitcode out of a
   * bundle, which gcn-ab unpacks by itself. */
  char *pipeline;
  const char *triple; /* null to keep the module's own */
  bool wave64;        /* its functions ask for wave64 */
};

/* `bitcode` is a module that the input holds, or null if the input is the source. Adds clang's
 * warnings, and returns why llc cannot go on, or null. */
struct failure *source_prepare(struct source *source, const struct input *input, GBytes *bitcode,
                               const struct target *target, const struct options *options,
                               GPtrArray *warnings);
void source_clear(struct source *source);

#endif
