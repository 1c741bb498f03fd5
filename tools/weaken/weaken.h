/* Included in the copy of a source file whose terms can be weakened at run time.
 *
 *   GCN_WEAKEN=N        term N always has the value that drops it from its condition
 *   GCN_WEAKEN=-1       so have all shortcuts at once
 *   GCN_WEAKEN_LOG=PATH each term that has the other value adds its number to that file */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

struct weakening {
  bool is_known, is_dropped;
};

static inline bool weakened(struct weakening *state, int number, bool dropped_value, bool value) {
  if (value == dropped_value)
    return value;
  if (!state->is_known) {
    const char *chosen = getenv("GCN_WEAKEN"), *path = getenv("GCN_WEAKEN_LOG");
    *state = (struct weakening){true, chosen && strtol(chosen, NULL, 10) == number};
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
      fprintf(log, "%d\n", number);
      fclose(log);
    }
  }
  return state->is_dropped ? dropped_value : value;
}
