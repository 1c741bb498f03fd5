/* One side of the comparison: compile with llc, run on the interpreter, check the result. */
#ifndef FUZZ_DEVICE_H
#define FUZZ_DEVICE_H

#include "host.h"
#include "llc.h"
#include "outcome.h"

/* Gives each kernel its outcome. With `rule_counts`, adds the plugin's statistics for the modules
 * whose kernels all ran and were right. */
void device_run(const struct compiler *compiler, struct batch batch,
                const struct expectation *expected, struct outcome *outcomes,
                GHashTable *rule_counts);

/* For a single kernel that is wrong with the plugin, describes the first rewrite that makes it so.
 * Release with g_free(). */
char *device_bisect(const struct compiler *compiler, struct batch kernel,
                    const struct expectation *expected);

#endif
