/* Takes an input as far as it goes without a side's llc. */
#ifndef GCN_AB_PARTS_H
#define GCN_AB_PARTS_H

#include "compile/source.h"

/* A module or a finished object. A library has many. */
struct part {
  GBytes *object; /* null for a module */
  struct source source;
};

struct parts {
  GArray *list; /* of struct part */
  GPtrArray *warnings;
  struct failure *failure;
};

void parts_prepare(struct parts *parts, struct origin origin, const struct target *target,
                   const struct options *options);
void parts_clear(struct parts *parts);

#endif
