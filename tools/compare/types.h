/* Breaks IR types down into fields. */
#ifndef GCN_COMPARE_TYPES_H
#define GCN_COMPARE_TYPES_H

#include "interface.h"

#include <llvm-c/Target.h>

/* Both append to `fields`, each a copy of `model` with its own kind, offset and size. The first
 * lays the value out as in memory, from the model's offset on. The second lays it out as a call
 * does, where each number begins a dword and only 16-bit vector elements share one. It returns the
 * offset of the next dword. */
void fields_in_memory(GArray *fields, LLVMTargetDataRef layout, LLVMTypeRef type,
                      struct field model);
unsigned fields_in_registers(GArray *fields, LLVMTargetDataRef layout, LLVMTypeRef type,
                             struct field model);

#endif
