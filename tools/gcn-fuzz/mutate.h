/* Small changes to real code, which has shapes that the generator does not think of. */
#ifndef FUZZ_MUTATE_H
#define FUZZ_MUTATE_H

#include <glib.h>
#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stdint.h>

/* The path, among `originals`, of the module that a seed changes. */
const char *original_of(const GPtrArray *originals, uint32_t seed);

bool can_mutate(LLVMModuleRef module);

/* Cuts the module down to one function and what that needs, names the function after the seed, and
 * changes some of its constants, predicates, operators and attributes. */
void mutate_module(LLVMModuleRef module, uint32_t seed);

#endif
