/* A chip as LLVM's assembler sees it. It stands in for a function, of which has_opcode needs only
 * the features. */
#ifndef GCN_TEST_CHIP_H
#define GCN_TEST_CHIP_H

#include "shim/mir.h"

LLVM_C_EXTERN_C_BEGIN

/* Call it once the backend is initialised. */
MIRFunctionRef ChipCreate(const char *CPU);
void ChipDispose(MIRFunctionRef Chip);
/* The start of a real opcode's assembly, or NULL. */
const char *ChipGetMnemonic(MIRFunctionRef Chip, unsigned Opcode);

LLVM_C_EXTERN_C_END

#endif
