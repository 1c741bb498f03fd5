/* Gives one side of a unit its functions: by llc, from finished code or from a saved report. */
#ifndef GCN_AB_COMPILE_H
#define GCN_AB_COMPILE_H

#include "compile/parts.h"

/* Returns the builds, to which the functions point, and adds llc's warnings. `reads_metadata` is
 * that of struct measurement. */
GPtrArray *compile_parts(struct unit *unit, enum side side, const struct parts *parts,
                         bool reads_metadata, const struct options *options, GPtrArray *warnings);

/* `saved` keeps owning the functions. */
void compile_take_saved(struct compile *compile, const struct compile *saved);

#endif
