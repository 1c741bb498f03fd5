/* The parts of an AMDGPU ELF object, relocatable or linked, that the figures come from. */
#ifndef GCN_AB_OBJECT_H
#define GCN_AB_OBJECT_H

#include "base/elf-file.h"

/* A place in the object is its offset in the file, which unlike an address is unique even in a
 * relocatable object. */
struct symbol {
  const char *name;
  uint64_t place;
  uint64_t size;
  const Elf64_Shdr *section;
};

struct object {
  struct elf elf;
  GArray *functions;       /* of struct symbol, by place, without aliases */
  GArray *data;            /* the same for all else that has a size */
  GHashTable *constants;   /* absolute symbols: name to value */
  GHashTable *relocations; /* place to the name of what is referred to there */
};

/* Returns what is wrong, or null. The object points into `file`. Clear it in either case. */
const char *object_read(struct object *object, GBytes *file);
void object_clear(struct object *object);

const uint8_t *object_code(const struct object *object, const struct symbol *symbol);

/* The name of what lies `distance` bytes from a function's start in memory: a symbol, what a
 * relocation puts there, or else a section. Null if nothing does. */
const char *object_name_near(const struct object *object, const struct symbol *function,
                             int64_t distance);

/* The string that -gcn-mark leaves in the .comment section, interned; or null. */
const char *object_mark(const struct object *object);

#endif
