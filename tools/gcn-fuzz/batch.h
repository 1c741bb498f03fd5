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
  /* If set, the paths of real modules. The batch's one kernel is a mutant of a function in them. */
  const GPtrArray *originals;
  GBytes *bitcode; /* NULL, or what batch_bitcode() has returned before. */
};

struct batch batch_slice(struct batch batch, unsigned first, unsigned count);

/* Cuts a batch that llc has failed on into the kernels before the one that its log blames, that
 * one, and those after it. The outer parts may be empty. */
enum { BATCH_PARTS = 3 };
void batch_split(struct batch batch, const char *log, struct batch parts[BATCH_PARTS]);

/* If not, stock's code is the reference. */
bool batch_suits_host(struct batch batch);

/* The batch's module, in a context of its own. Release both with batch_module_free(). */
LLVMModuleRef batch_module(struct batch batch);
void batch_module_free(LLVMModuleRef module);

GBytes *batch_bitcode(struct batch batch);

/* Checks that an IR file holds one kernel that follows launch.h, and finds the seed in its name. */
bool kernel_file_seed(const char *file, uint32_t *seed, GError **error);

/* The sorted paths of the IR files in and below a folder that define a function. Returns NULL if
 * there is none, or if one cannot be read. */
GPtrArray *find_originals(const char *folder, GError **error);

#endif
