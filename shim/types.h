/* The handles that all of the shim shares. */
#ifndef GCN_SHIM_TYPES_H
#define GCN_SHIM_TYPES_H

typedef struct MIROpaqueFunction *MIRFunctionRef;
typedef struct MIROpaqueBlock *MIRBlockRef;
typedef struct MIROpaqueInstr *MIRInstrRef;

#endif
