/* Has gcn-run execute functions of two objects. It is a child process, so that the time limit
 * applies and a crash costs one verdict. */
#ifndef GCN_AB_EXECUTE_H
#define GCN_AB_EXECUTE_H

#include "compile/build.h"

#include <jansson.h>

struct execution {
  const struct options *options;
  const struct build *builds[SIDE_COUNT];
  GBytes *objects[SIDE_COUNT];
  const char *draw; /* the only inputs to try, or null to search */
};

struct execution execution_of(const struct pair *pair, const struct options *options);

/* Returns gcn-run's result for each of `count` pairs, as an array. Where gcn-run fails, the verdict
 * is `not-run`. */
json_t *execute(const struct execution *execution, struct pair *const *pairs, unsigned count);

json_t *result_not_run(const char *cause);
enum verdict_kind result_kind(json_t *result);

/* The path of gcn-run. */
char *executor_path(void);

#endif
