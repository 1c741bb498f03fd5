/* A kernel's resources as its object's metadata declares them, for code that has no remarks. */
#ifndef GCN_AB_METADATA_H
#define GCN_AB_METADATA_H

#include "measure/object.h"
#include "model/function.h"
#include "model/target.h"

#include <jansson.h>

/* A JSON object from each kernel's or shader's symbol to its entry in the metadata. */
json_t *metadata_kernels(const struct object *object);

/* Whether a function runs in wave64. One that is no kernel runs as the object's kernels do. */
bool metadata_says_wave64(json_t *kernels, const char *symbol);

/* Sets the registers, scratch, spills and occupancy of the functions that are kernels. */
void metadata_read(GPtrArray *functions, json_t *kernels, const struct target *target);

#endif
