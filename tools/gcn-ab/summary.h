/* The sums that all reports show. */
#ifndef GCN_AB_SUMMARY_H
#define GCN_AB_SUMMARY_H

#include "options.h"

/* Over the functions for which both sides have the figure. */
struct total {
  unsigned functions;
  int64_t all[SIDE_COUNT];
  int64_t affected[SIDE_COUNT]; /* over those whose code or figures differ */
  unsigned helped;
  unsigned hurt;
};

struct rule_count {
  const char *name;
  uint64_t fired[SIDE_COUNT];
};

struct target_summary {
  const struct target *target;
  GPtrArray *pairs;
  unsigned compared;
  unsigned affected;
  unsigned only[SIDE_COUNT];
  unsigned regressions;
  struct total totals[FIGURE_COUNT];
  GArray *rules; /* of struct rule_count, by name */
};

struct failed_input {
  const struct unit *unit;
  const char *sides; /* "A", "B" or "both" */
  const struct failure *failure;
};

struct summary {
  const struct options *options;
  struct target_summary *targets; /* as many as in the options */
  GArray *failures;               /* of struct failed_input */
  unsigned regressions;
};

/* The summary points into the units. */
struct summary summary_of(const GPtrArray *units, const struct options *options);
void summary_clear(struct summary *summary);

/* B lacks the function, or is worse in one of the gated figures. */
bool is_regression(const struct pair *pair, const struct options *options);

#endif
