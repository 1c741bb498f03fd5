/* The functions and loops that the terminal and Markdown reports single out. */
#ifndef GCN_AB_LISTS_H
#define GCN_AB_LISTS_H

#include "report/summary.h"

struct function_list {
  char *title;
  enum figure figure; /* by which it is ranked, or FIGURE_COUNT */
  GPtrArray *pairs;
};

struct changed_loop {
  const struct pair *pair;
  unsigned number; /* among the function's loops, from 1 */
  const struct loop_pair *loops;
};

struct cause_count {
  const char *cause;
  unsigned functions;
  const struct pair *first;
};

/* Of struct function_list. Each affected or one-sided function is in at least one. */
GArray *function_lists(const struct target_summary *target, const struct gate gates[FIGURE_COUNT]);
/* Of struct changed_loop, the largest change first. */
GArray *changed_loops(const struct target_summary *target);
/* Of struct cause_count, the commonest first. */
GArray *causes_of_not_running(const struct target_summary *target);

GPtrArray *pairs_that(const struct target_summary *target, bool (*test)(const struct pair *));
bool pair_is_blamed(const struct pair *pair);
bool pair_differs(const struct pair *pair);
bool pair_was_hashed(const struct pair *pair);

#endif
