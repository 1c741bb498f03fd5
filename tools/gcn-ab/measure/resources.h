/* Registers, occupancy, scratch, spills and fired rules, from llc's remarks and resource symbols.
 */
#ifndef GCN_AB_RESOURCES_H
#define GCN_AB_RESOURCES_H

#include "measure/object.h"

/* What follows a function's name in the resource symbols that are read. Ends in NULL. */
extern const char *const resource_suffixes[];

/* Makes llc keep local symbols, and write the remarks to the process's extra stream. */
void resources_add_flags(GPtrArray *llc_command);

/* Without remarks, it reads the symbols alone. */
void resources_read(GPtrArray *functions, const struct object *object, GBytes *remarks,
                    const char *cpu);

#endif
