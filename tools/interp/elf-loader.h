/* Loads an ELF file into a struct gcn_object, in the place of a linker and a loader. */
#ifndef GCN_INTERP_ELF_LOADER_H
#define GCN_INTERP_ELF_LOADER_H

#include "object.h"

/* Fills in an object whose containers are empty. */
bool load_elf(struct gcn_object *object, const void *bytes, size_t size, char **error);

#endif
