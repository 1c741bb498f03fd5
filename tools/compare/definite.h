/* Gives a value to what a module leaves undefined. */
#ifndef GCN_COMPARE_DEFINITE_H
#define GCN_COMPARE_DEFINITE_H

#include <glib.h>
#include <llvm-c/Types.h>
#include <stdbool.h>

/* The bitcode of a function and its callees, with all zeros or all ones in place of `undef`,
 * `poison` and the first contents of private memory. NULL if the module has no such function. */
GBytes *definite_bitcode(LLVMModuleRef module, const char *name, bool ones);

#endif
