/* Decides what is compared with what, on which targets. */
#ifndef GCN_AB_PLAN_H
#define GCN_AB_PLAN_H

#include "input/input.h"
#include "options/options.h"

struct plan {
  GPtrArray *inputs[SIDE_COUNT];        /* the same list twice, unless a side has its own */
  struct comparison *saved[SIDE_COUNT]; /* the report that a side is taken from, or null */
  enum side saved_side[SIDE_COUNT];
  GHashTable *origins; /* from each unit to an array of SIDE_COUNT */
};

/* Gives the comparison its targets, its files, and a unit without results for each job. */
struct plan plan_make(const struct options *options, struct comparison *comparison);
void plan_clear(struct plan *plan);

bool plan_side_has(const struct plan *plan, enum side side, bool (*kind)(const struct input *));
const struct origin *plan_origins(const struct plan *plan, const struct unit *unit);

#endif
