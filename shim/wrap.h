// Conversions between the C handles and LLVM's classes, for the shim's own files.
#ifndef GCN_SHIM_WRAP_H
#define GCN_SHIM_WRAP_H

#include "shim/types.h"

#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/Support/CBindingWrapping.h>

namespace llvm {
DEFINE_SIMPLE_CONVERSION_FUNCTIONS(MachineFunction, MIRFunctionRef)
DEFINE_SIMPLE_CONVERSION_FUNCTIONS(MachineBasicBlock, MIRBlockRef)
DEFINE_SIMPLE_CONVERSION_FUNCTIONS(MachineInstr, MIRInstrRef)
} // namespace llvm

// A global's offset lies above its target flags. One that does not fit makes a MIROtherOperand.
constexpr unsigned FlagBits = 6;

#endif
