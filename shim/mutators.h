/* All that changes a function. Only the commit in core/rewrite may use it. */
#ifndef GCN_SHIM_MUTATORS_H
#define GCN_SHIM_MUTATORS_H

#ifndef GCN_MAY_MUTATE
#error "only core/rewrite changes a function: describe an edit, as core/rewrite/edit.h says"
#endif

#include "shim/mir.h"

LLVM_C_EXTERN_C_BEGIN

/* Changes one operand to a register, an immediate, a frame index or a global address. A register
 * that replaces a register keeps its tie, and stays a def or a use, implicit or explicit. */
void MIRSetOperand(MIRInstrRef I, unsigned Index, MIROperand Operand);
/* Gives I a new opcode and exactly these operands, the implicit ones included. Explicit operands
 * are tied as the opcode demands, and a tied implicit use is tied to the first def. The location,
 * flags and memory operands stay. Kept has a bit for each old operand that stays too, and those
 * serve, in order, as the operands before First. */
void MIRSetInstr(MIRInstrRef I, unsigned Opcode, const MIROperand *Operands, unsigned Count,
                 unsigned First, uint64_t Kept);
/* The same, where only old operands remain. */
void MIRDropOperands(MIRInstrRef I, unsigned Opcode, uint64_t Kept);
/* Inserts an instruction without operands before Before, or at the end of B if that is NULL. It
 * takes the source location of Origin, and if asked its flags and memory operands. */
MIRInstrRef MIRCreateInstr(MIRBlockRef B, MIRInstrRef Before, unsigned Opcode, MIRInstrRef Origin,
                           bool CopyFlags);
void MIRMoveInstr(MIRInstrRef I, MIRBlockRef B, MIRInstrRef Before);
void MIREraseInstr(MIRInstrRef I);
/* Bundles what follows Empty, up to Last. Returns the header that takes the place of Empty. */
MIRInstrRef MIRCloseBundle(MIRInstrRef Empty, MIRInstrRef Last);
/* Has the target expand a pseudo as finalize-isel would. That erases I, and may add blocks. */
void MIRExpandPseudo(MIRInstrRef I);

/* Drops the flags, such as nuw and disjoint, that make promises about I's operands. */
void MIRDropPoisonFlags(MIRInstrRef I);
void MIRDropNoSignedZeros(MIRInstrRef I);
/* Records that I loads or stores the whole of a stack object. */
void MIRAddFrameAccess(MIRInstrRef I, int Index);

void MIRAddLiveIn(MIRBlockRef B, unsigned Reg);
void MIRClearKillFlags(MIRFunctionRef F, unsigned Reg);
void MIRReplaceRegister(MIRFunctionRef F, unsigned From, unsigned To);
void MIRSetRegisterClass(MIRFunctionRef F, unsigned Reg, int Class);
void MIRSetHint(MIRFunctionRef F, unsigned Reg, unsigned Hint);

LLVM_C_EXTERN_C_END

#endif
