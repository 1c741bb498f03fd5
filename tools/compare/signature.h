/* Reads interfaces from the module's IR. An object records nothing about the arguments and results
 * of a callable function or a shader, and no types for a kernel's. */
#ifndef GCN_COMPARE_SIGNATURE_H
#define GCN_COMPARE_SIGNATURE_H

#include "interface.h"

#include <llvm-c/Types.h>

struct signatures *signatures_read(GBytes *module, char **error);
void signatures_free(struct signatures *signatures);
LLVMModuleRef signatures_module(const struct signatures *signatures);

/* Returns NULL, and says why, if the module lacks the function or its convention is not known. */
struct interface *signature_interface(const struct signatures *signatures, const char *name,
                                      bool flat_scratch, char **error);

/* Adds the fields of a kernel's argument by its IR type. Returns false if the module has no such
 * argument of that size. */
bool add_typed_argument(const struct signatures *signatures, const char *kernel, unsigned argument,
                        unsigned offset, unsigned size, struct interface *interface);

/* What a kernel's attributes ask for, or 1. */
unsigned least_work_items(const struct signatures *signatures, const char *kernel);

#endif
