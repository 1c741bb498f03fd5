/* Where each loop stands in the source, from the object's line tables. */
#ifndef GCN_AB_SOURCE_LINES_H
#define GCN_AB_SOURCE_LINES_H

#include "measure/object.h"

/* `functions` holds a struct function for each of the object's, in its order. */
void source_lines_find(GPtrArray *functions, const struct object *object, GBytes *file);

#endif
