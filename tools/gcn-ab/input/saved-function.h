/* Reads one entry of a saved report's `functions`. */
#ifndef GCN_AB_SAVED_FUNCTION_H
#define GCN_AB_SAVED_FUNCTION_H

#include "model/model.h"

#include <jansson.h>

/* Adds its pair to the unit. Returns whether the entry is well-formed. */
bool saved_function_read(struct unit *unit, json_t *entry);

/* Null if the field is missing or no string. */
const char *saved_text(json_t *object, const char *key);
/* Zero if the field is missing or no count. */
uint64_t saved_count(json_t *object, const char *key);

#endif
