/* Machine IR for C, in the manner of LLVM-C: functions, blocks, instructions and operands.
 *
 * LLVM owns everything behind a Ref, and a Ref is good until its object is erased. Only a function
 * named Copy or Print hands over memory; release that with LLVMDisposeMessage. */
#ifndef GCN_SHIM_MIR_H
#define GCN_SHIM_MIR_H

#include "shim/types.h"

#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stdint.h>

LLVM_C_EXTERN_C_BEGIN

/* ---- Functions ---- */

typedef struct {
  bool ssa, no_virtual_registers, tracks_liveness, failed_isel;
  bool global_isel; /* that has selected it */
  bool optimized;   /* neither -O0 nor optnone holds for it */
} MIRProperties;

LLVMValueRef MIRGetIRFunction(MIRFunctionRef F);
MIRProperties MIRGetProperties(MIRFunctionRef F);
const char *MIRGetCPU(MIRFunctionRef F);
bool MIRHasFeature(MIRFunctionRef F, unsigned Feature);
unsigned MIRGetNumOpcodes(MIRFunctionRef F);
/* The target's machineFunctionInfo as YAML, defaults included. Slow. */
char *MIRCopyFunctionInfo(MIRFunctionRef F);

/* ---- Blocks ---- */

MIRBlockRef MIRGetFirstBlock(MIRFunctionRef F);
MIRBlockRef MIRGetNextBlock(MIRBlockRef B);
/* Block numbers are below MIRGetNumBlockIDs, and may have gaps. */
unsigned MIRGetNumBlockIDs(MIRFunctionRef F);
unsigned MIRGetBlockNumber(MIRBlockRef B);
unsigned MIRGetNumSuccessors(MIRBlockRef B);
MIRBlockRef MIRGetSuccessor(MIRBlockRef B, unsigned Index);
unsigned MIRGetNumPredecessors(MIRBlockRef B);
MIRBlockRef MIRGetPredecessor(MIRBlockRef B, unsigned Index);
/* Stores the reachable blocks in depth-first preorder, and returns their number. */
unsigned MIRGetBlocksDepthFirst(MIRFunctionRef F, MIRBlockRef *Blocks);
unsigned MIRGetNumLiveIns(MIRBlockRef B);
unsigned MIRGetLiveIn(MIRBlockRef B, unsigned Index);
/* Whether that register is listed without a mask of the parts that are live. */
bool MIRIsWholeLiveIn(MIRBlockRef B, unsigned Index);
/* Whether it is Reg or a tuple around it, and is listed with both halves of Reg. */
bool MIRLiveInCovers(MIRBlockRef B, unsigned Index, unsigned Reg);

/* ---- Operands, which are passed by value, in two machine registers ---- */

typedef enum {
  MIRNoOperand,
  MIRRegister,
  MIRImmediate,
  MIRFrameIndex,
  MIRGlobalAddress,
  MIRBasicBlock,
  MIRRegisterMask,
  MIRSymbol,
  MIROtherOperand
} MIROperandKind;

typedef struct {
  uint8_t kind; /* a MIROperandKind */
  bool def : 1, implicit : 1, kill : 1, dead : 1, undef : 1, renamable : 1, early_clobber : 1;
  bool tied : 1;
  uint16_t subreg;
  /* For anything but a register: the relocation, and the offset from a global. Only ever compare
   * it. */
  uint32_t reg;
  union {
    int64_t imm; /* an immediate or a frame index */
    /* The global, block, mask or symbol. For MIROtherOperand it is the operand itself, and good
     * only until its instruction changes. */
    const void *ref;
  };
} MIROperand;

/* ---- Instructions. A bundle is one instruction: its header sums up its operands. ---- */

typedef enum {
  MIRNoFPExcept = 1,
  MIRNoSignedZeros = 2,
  MIRNoNaNs = 4,
  MIRDisjoint = 8,
  MIRNoUnsignedWrap = 16,
  MIRFrameSetup = 32,
  MIRFrameDestroy = 64
} MIRInstrFlag;

/* These four skip debug instructions, so that -g changes no decision. */
MIRInstrRef MIRGetFirstInstr(MIRBlockRef B);
MIRInstrRef MIRGetLastInstr(MIRBlockRef B);
MIRInstrRef MIRGetNextInstr(MIRInstrRef I);
MIRInstrRef MIRGetPreviousInstr(MIRInstrRef I);

/* The instruction right behind I if that is a debug instruction, or else NULL. */
MIRInstrRef MIRGetNextDebugInstr(MIRInstrRef I);

MIRBlockRef MIRGetInstrBlock(MIRInstrRef I);
unsigned MIRGetOpcode(MIRInstrRef I);
bool MIRIsBundled(MIRInstrRef I);
/* A set of MIRInstrFlag. */
unsigned MIRGetInstrFlags(MIRInstrRef I);
/* Whether it is volatile or atomic, or says nothing of the memory that it accesses. */
bool MIRHasOrderedAccess(MIRInstrRef I);
/* Whether one of the two may store to what the other accesses. A no in either order holds. */
bool MIRMayAlias(MIRInstrRef A, MIRInstrRef B);
/* By the subtarget's scheduling model. For an MFMA, this is its number of passes. */
unsigned MIRGetLatency(MIRInstrRef I);
unsigned MIRGetNumOperands(MIRInstrRef I);
MIROperand MIRGetOperand(MIRInstrRef I, unsigned Index);
/* A global with this much more offset. Anything else, or too large a sum, gives MIRNoOperand. */
MIROperand MIRAddToGlobal(MIROperand Global, int Bytes);
/* The register that an operand names, and which part of it; 0 for none. */
unsigned MIRGetRegister(MIRInstrRef I, unsigned Index);
unsigned MIRGetSubRegisterIndex(MIRInstrRef I, unsigned Index);
/* Whether an operand is a def or a use of a register, and which, or an immediate without target
 * flags, and which: far cheaper than MIRGetOperand, for a pass that scans every instruction. */
typedef struct {
  bool is_def, is_use, is_immediate;
  bool is_last; /* it has a kill or a dead flag */
  int64_t value;
} MIRGlance;
MIRGlance MIRGlanceAtOperand(MIRInstrRef I, unsigned Index);
/* The mask of a call, or NULL if the operand is none. */
const uint32_t *MIRGetRegisterMask(MIRInstrRef I, unsigned Index);
/* Three flags of an operand that is a register. */
bool MIRIsDef(MIRInstrRef I, unsigned Index);
bool MIRIsImplicit(MIRInstrRef I, unsigned Index);
bool MIRIsUndef(MIRInstrRef I, unsigned Index);
char *MIRPrintInstr(MIRInstrRef I);

LLVM_C_EXTERN_C_END

#endif
