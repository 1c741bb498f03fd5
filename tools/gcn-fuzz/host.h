/* The truth: a batch's IR, compiled for this machine and run through LLVM's JIT. */
#ifndef FUZZ_HOST_H
#define FUZZ_HOST_H

#include "batch.h"
#include "launch.h"

/* A kernel's launch and the output that it should give, or else the code that it should act like.
 */
struct expectation {
  GBytes *stock_object; /* NULL if the host has run the kernel. */
  struct launch launch;
  struct output output;
};

/* Returns one expectation for each kernel, or NULL on failure. Release with g_free(). */
struct expectation *host_run(struct batch batch, GError **error);

#endif
