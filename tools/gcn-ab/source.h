/* Makes the module that both sides' llc will read. */
#ifndef GCN_AB_SOURCE_H
#define GCN_AB_SOURCE_H

#include "options.h"

struct source {
  GBytes *module;     /* for llc's stdin; null where llc can read the input file itself */
  char *pipeline;     /* the shell commands that made the module, each followed by " | " */
  const char *triple; /* null to keep the module's own */
  bool wave64;        /* its functions ask for wave64 */
};

/* Returns why the unit cannot be compiled, or null. */
struct failure *source_prepare(struct source *source, const struct unit *unit,
                               const struct options *options);
void source_clear(struct source *source);

#endif
