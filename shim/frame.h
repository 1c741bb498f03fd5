/* The stack frame, and symbols as operands. */
#ifndef GCN_SHIM_FRAME_H
#define GCN_SHIM_FRAME_H

#include "shim/mir.h"

LLVM_C_EXTERN_C_BEGIN

typedef struct {
  unsigned object_count; /* without the fixed objects, whose indices are negative */
  bool has_objects;      /* with them */
  uint64_t size;         /* known after prologepilog */
} MIRFrame;

typedef struct {
  int64_t offset; /* known after prologepilog, unless the object is fixed */
  bool dead, spill_slot;
} MIRFrameObject;

MIRFrame MIRGetFrame(MIRFunctionRef F);
MIRFrameObject MIRGetFrameObject(MIRFunctionRef F, int Index);
/* The register that offsets count from, or 0 if they are absolute. */
unsigned MIRGetFrameRegister(MIRFunctionRef F);
bool MIRWantsRealignment(MIRFunctionRef F);

/* An operand for the symbol of this name. */
MIROperand MIRGetSymbol(MIRFunctionRef F, const char *Name);
/* The name of a MIRSymbol operand. It need not end with a null character. */
const char *MIRGetSymbolName(MIROperand Symbol, size_t *Length);

LLVM_C_EXTERN_C_END

#endif
