/* Reads compile_commands.json. */
#ifndef GCN_AB_DATABASE_H
#define GCN_AB_DATABASE_H

#include "input/input.h"
#include "model/comparison.h"

/* Adds an input for each HIP and OpenCL entry, and a failed one for whatever cannot be read. */
void database_add_inputs(GPtrArray *inputs, const char *path, struct comparison *comparison);

#endif
