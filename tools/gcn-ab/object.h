/* The parts of an AMDGPU ELF object that the figures come from. */
#ifndef GCN_AB_OBJECT_H
#define GCN_AB_OBJECT_H

#include "model.h"

struct function_symbol {
  char *name;
  const uint8_t *code;
  uint64_t size;
};

struct object {
  GArray *functions;     /* of struct function_symbol, in file order, without aliases */
  GHashTable *constants; /* absolute symbols: name to value */
  char *code_dump;       /* the listing that -mattr=+DumpCode leaves, or null */
  bool xnack;            /* the target has, or may have, XNACK replay on */
};

/* Returns an error message or null. The object points into `file`. Clear it in either case. */
char *object_read(struct object *object, GBytes *file);
void object_clear(struct object *object);

#endif
