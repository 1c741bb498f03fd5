/* Reads a JSON file that the user names. */
#ifndef GCN_AB_JSON_FILE_H
#define GCN_AB_JSON_FILE_H

#include <jansson.h>

/* Returns null and sets *error if it cannot. */
json_t *json_file_read(const char *path, char **error);

#endif
