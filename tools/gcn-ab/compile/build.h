/* One object of one side, and the means to make it again with another flag. */
#ifndef GCN_AB_BUILD_H
#define GCN_AB_BUILD_H

#include "base/process.h"
#include "compile/source.h"

struct build {
  GBytes *object;
  const struct source *source; /* null for finished code */
  const struct side_options *side;
  const struct target *target;
  bool wave64;         /* asked for by the module, the assembly or a flag */
  bool reads_metadata; /* see struct measurement */
  bool wants_cycles;
};

bool build_loads_plugin(const struct build *build);

/* Runs the build's llc, with a further flag unless that is null. The object is in llc->output.
 * Returns whether llc succeeded. */
bool build_run_llc(struct process *llc, const struct build *build, const char *flag);

/* The functions that this run of llc made, or with null those of the finished code. Sets *failure
 * if some or all figures are missing. */
GPtrArray *build_measure(const struct build *build, const struct process *llc,
                         struct failure **failure);

/* The shell line that makes the object, without the flags that only measure; or null. */
char *build_reproducing_line(const struct build *build);

/* llc with a side's plugin and flags. */
GPtrArray *command_for_side(const struct side_options *side);
/* The same, writing an object file for a target. A null triple keeps the module's own. */
GPtrArray *command_for_object(const struct side_options *side, const char *triple,
                              const struct target *target);

#endif
