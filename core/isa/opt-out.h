/* Turning the optional rules off for one function.
 *
 *   in IR:             define void @f() "gcn-no-optional-rules" { ... }
 *   in C, C++ and HIP: __attribute__((annotate("gcn-no-optional-rules"))) void f(void) { ... } */
#ifndef GCN_ISA_OPT_OUT_H
#define GCN_ISA_OPT_OUT_H

#include "shim/mir.h"

LLVM_C_EXTERN_C_BEGIN

/* Whether only lowerings and repairs may change the function. */
bool opts_out(MIRFunctionRef function);

/* Gives the attribute to each function that has the annotation. */
void read_opt_out_annotations(LLVMModuleRef module);

LLVM_C_EXTERN_C_END

#endif
