/* The file in which a user pins a function's arguments and launch. docs/checking.md gives its
 * format. */
#ifndef GCN_COMPARE_PINS_H
#define GCN_COMPARE_PINS_H

#include "interface.h"

/* A number, or a range of integers from which each draw takes one. */
struct pinned_value {
  uint64_t first;
  uint64_t span; /* How many follow the first. */
};

/* Its values repeat to fill an argument's fields, or the buffer that it points to. */
struct pinned_argument {
  unsigned argument;
  unsigned element_bits; /* Of the buffer, or 0 if the values are the argument's own. */
  GArray *values;
};

struct pins {
  GArray *arguments;
  struct grid grid; /* A part is not pinned if it is 0, or for the ID if has_group_id is not set. */
  bool has_group_id;
};

GKeyFile *pins_file_read(const char *path, char **error);

/* `file` may be NULL. The caller clears `pins` even after a failure. */
bool pins_for(GKeyFile *file, const char *function, const struct interface *interface,
              struct pins *pins, char **error);
void pins_clear(struct pins *pins);

const struct pinned_argument *find_pin(const struct pins *pins, unsigned argument);
uint64_t pinned_number(const struct pinned_argument *pin, uint64_t index, uint64_t hash);

#endif
