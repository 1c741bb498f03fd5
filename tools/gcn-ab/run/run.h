/* --run: executes both sides of each function and gives it a verdict. docs/checking.md is the
 * manual. */
#ifndef GCN_AB_RUN_H
#define GCN_AB_RUN_H

#include "options/options.h"

/* The unit's functions must still have their builds. */
void run_unit(struct unit *unit, const struct options *options);

/* Once all units have run, notes the functions that the options name and no input has. Exits if
 * that left nothing to run. */
void run_check_names(struct comparison *comparison, const struct options *options);

#endif
