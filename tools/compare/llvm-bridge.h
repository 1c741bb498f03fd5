/* The two things that the comparison needs of LLVM and that LLVM-C lacks. */
#ifndef GCN_COMPARE_LLVM_BRIDGE_H
#define GCN_COMPARE_LLVM_BRIDGE_H

#include <jansson.h>
#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Returns NULL for bytes that are no MessagePack. */
json_t *json_from_message_pack(const void *bytes, size_t size);

/* The first value of a parameter's `range` attribute, and the number of its values. */
bool parameter_range(LLVMValueRef parameter, uint64_t *first, uint64_t *count);

#ifdef __cplusplus
}
#endif

#endif
