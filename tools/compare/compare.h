/* Executes two builds of one module, A and B, on the same inputs and says whether they agree.
 * docs/checking.md describes the method.
 *
 * interface reads what a function takes, from metadata and signature. search chooses the draws,
 * with steer. For each draw, trial runs a side, with inputs, arguments, memory and calls, and
 * judge compares the two, with difference, races and probes. */
#ifndef GCN_COMPARE_COMPARE_H
#define GCN_COMPARE_COMPARE_H

#include "query.h"

/* Returns NULL, and a message to free, if an input is bad. Only one thread may use the result. */
struct comparison *comparison_new(const struct compare_options *options, char **error);
void comparison_free(struct comparison *comparison);

/* The sorted names of the functions that both sides define. The comparison owns them. */
GPtrArray *comparison_functions(const struct comparison *comparison);

void compare_function(struct comparison *comparison, const char *name,
                      struct compare_result *result);
void compare_result_clear(struct compare_result *result);

#endif
