/* Registers, their classes, and their defs and uses. A class is named by its number. */
#ifndef GCN_SHIM_REGISTERS_H
#define GCN_SHIM_REGISTERS_H

#include "shim/mir.h"

LLVM_C_EXTERN_C_BEGIN

enum { MIRNoClass = -1 };

/* A virtual register has this bit set, over an index below MIRGetNumVirtualRegisters. */
#define MIR_VIRTUAL_REGISTER 0x80000000u

/* ---- Classes. A result is MIRNoClass where there is none. ---- */

/* The class that an opcode demands of an explicit operand on this subtarget. */
int MIRGetOperandClass(MIRFunctionRef F, unsigned Opcode, unsigned Index);
int MIRGetCommonSubClass(MIRFunctionRef F, int A, int B);
/* The largest subclass of Super whose SubReg parts all lie in Part. */
int MIRGetMatchingSuperClass(MIRFunctionRef F, int Super, int Part, unsigned SubReg);
int MIRGetSubRegisterClass(MIRFunctionRef F, int Class, unsigned SubReg);
bool MIRClassContains(MIRFunctionRef F, int Class, unsigned Reg);

/* ---- Physical registers. A result is 0 where there is none. ---- */

unsigned MIRGetNumRegisters(MIRFunctionRef F);
unsigned MIRGetSubRegister(MIRFunctionRef F, unsigned Reg, unsigned SubReg);
/* The register of Class whose SubReg part is Reg. */
unsigned MIRGetSuperRegister(MIRFunctionRef F, unsigned Reg, unsigned SubReg, int Class);
bool MIRIsReserved(MIRFunctionRef F, unsigned Reg);
/* Whether Reg has one value throughout a function, as the aperture registers do. */
bool MIRIsConstantRegister(MIRFunctionRef F, unsigned Reg);
/* Whether any instruction names Reg or a register that overlaps it. Call masks do not count. */
bool MIRIsRegisterUsed(MIRFunctionRef F, unsigned Reg);
/* The registers that the calling convention preserves, ended by 0. */
const uint16_t *MIRGetCalleeSavedRegisters(MIRFunctionRef F);
/* Those of them that the prologue saves and the epilogue restores. */
unsigned MIRGetNumSavedRegisters(MIRFunctionRef F);
unsigned MIRGetSavedRegister(MIRFunctionRef F, unsigned Index);

/* ---- Virtual registers ---- */

typedef struct {
  MIRInstrRef instr;
  unsigned index;
} MIRUse;

unsigned MIRGetNumVirtualRegisters(MIRFunctionRef F);
unsigned MIRCreateRegister(MIRFunctionRef F, int Class);
int MIRGetRegisterClass(MIRFunctionRef F, unsigned Reg);
/* The one instruction that defines Reg, or NULL. */
MIRInstrRef MIRGetUniqueDef(MIRFunctionRef F, unsigned Reg);
/* Store the first Capacity uses, outside or inside debug instructions, and return how many. */
unsigned MIRGetUses(MIRFunctionRef F, unsigned Reg, MIRUse *Uses, unsigned Capacity);
unsigned MIRGetDebugUses(MIRFunctionRef F, unsigned Reg, MIRUse *Uses, unsigned Capacity);
/* The register that the allocator should try first for Reg, or 0. */
unsigned MIRGetHint(MIRFunctionRef F, unsigned Reg);

LLVM_C_EXTERN_C_END

#endif
