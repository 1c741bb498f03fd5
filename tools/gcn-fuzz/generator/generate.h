/* The seeded kernel generator. */
#ifndef FUZZ_GENERATE_H
#define FUZZ_GENERATE_H

#include "target.h"

#include <llvm-c/Core.h>
#include <stdint.h>

/* Adds the seed's kernel, and the functions that it calls, to `module`. Every name added starts
 * with the kernel's. The kernel follows launch.h, has no undefined behaviour, and writes only what
 * LLVM IR defines to the bit. */
void generate_kernel(LLVMModuleRef module, const struct target *target, uint32_t seed);

#endif
