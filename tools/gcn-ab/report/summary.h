/* The sums that all reports show. */
#ifndef GCN_AB_SUMMARY_H
#define GCN_AB_SUMMARY_H

#include "model/comparison.h"

/* Over the functions for which both sides have the figure. */
struct total {
  unsigned functions;
  int64_t all[SIDE_COUNT];
  int64_t affected[SIDE_COUNT]; /* over those whose code or figures differ */
  unsigned helped;
  unsigned hurt;
};

struct run_total {
  unsigned functions;
  unsigned verdicts[VERDICT_KINDS];
  int64_t instructions; /* of B, also in the functions that did not run */
  int64_t covered;
};

struct target_summary {
  const struct target *target;
  GPtrArray *pairs;
  unsigned compared;
  unsigned affected;
  unsigned only[SIDE_COUNT];
  unsigned regressions;
  struct total totals[FIGURE_COUNT];
  struct run_total run;
  GHashTable *rules[SIDE_COUNT]; /* see rule_counts_add */
};

struct failed_input {
  const struct unit *unit;
  enum side side; /* or BOTH_SIDES */
  const struct failure *failure;
};

struct repeated_warning {
  const struct unit *unit; /* the first that gave it */
  struct warning warning;
};

struct mark_count {
  const char *mark;
  unsigned functions;
};

struct summary {
  const struct comparison *comparison;
  struct target_summary *targets;
  unsigned target_count;
  GArray *failures;          /* of struct failed_input */
  GArray *warnings;          /* of struct repeated_warning */
  GArray *marks[SIDE_COUNT]; /* of struct mark_count */
  unsigned functions[SIDE_COUNT];
  GPtrArray *notes;
  unsigned regressions;
  bool was_run;
  unsigned differing; /* functions with the verdict `differs` */
};

/* The summary points into the comparison. */
struct summary summary_of(const struct comparison *comparison);
void summary_clear(struct summary *summary);

double run_coverage(const struct run_total *run);
const char *failed_path(const struct failed_input *input);

#endif
