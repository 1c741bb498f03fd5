/* Telling the user of a host in which the plugin loads and cannot act. */
#ifndef GCN_PLUGIN_HOST_CHECKS_H
#define GCN_PLUGIN_HOST_CHECKS_H

#include <llvm-c/ExternC.h>

LLVM_C_EXTERN_C_BEGIN

/* When the library is opened, before it asks anything of LLVM. */
void check_host(void);
/* When the host asks for the plugin's entry point, and so shows that it has an LLVM. */
void check_llvm_host(void);

/* The file that this copy of the plugin came from. */
const char *plugin_path(void);
/* The file of the library that holds this address. */
const char *path_at(const void *address);

LLVM_C_EXTERN_C_END

#endif
