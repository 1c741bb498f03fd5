/* Kernels for one target that share a module, and so one start of llc and one JIT. */
#ifndef FUZZ_BATCH_H
#define FUZZ_BATCH_H

#include "target.h"

#include <llvm-c/Core.h>
#include <stdint.h>

struct batch {
  const struct target *target;
  const uint32_t *seeds;
  unsigned count;
  /* If set, the batch's one kernel is read from this IR file and not generated. */
  const char *file;
};

struct batch batch_slice(struct batch batch, unsigned first, unsigned count);

/* The batch's module, in a context of its own. Release both with batch_module_free(). */
LLVMModuleRef batch_module(struct batch batch);
void batch_module_free(LLVMModuleRef module);

GBytes *batch_bitcode(struct batch batch);

/* Checks that an IR file holds one kernel that follows launch.h, and finds the seed in its name. */
bool kernel_file_seed(const char *file, uint32_t *seed, GError **error);

#endif
