/* gcnpasses.h: rules and machine passes of your own, for LLVM's AMDGPU backend.
 * SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * Build a shared library that links libgcnpasses.so and has one GCN_LIBRARY. A host loads it in the
 * plugin's place. own-rules.md in the manual is the guide, and this file is the reference.
 *
 * Ownership: the plugin owns everything behind a Ref and every string that it returns, and copies
 * the strings that it is given. There is nothing to free.
 *
 *   GCNPassRef, GCNRuleRef, GCNOpcodeRef   last as long as the process
 *   GCNFunctionRef, GCNBlockRef, GCNLoopRef,
 *   GCNOperandRef, GCNDraftRef             last until your callback returns
 *   GCNInstrRef                            the same, unless a commit erases or replaces it first
 *
 * Opcodes, instructions, blocks and loops are equal when their Refs are. Callbacks may run in
 * several threads at once, each on a function of its own. A name that does not exist ends the host
 * with an error. */
#ifndef GCNPASSES_H
#define GCNPASSES_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* The major version changes when old libraries would break, and the minor when calls are added. */
#define GCN_API_MAJOR 1
#define GCN_API_MINOR 0

typedef struct GCNOpaquePass *GCNPassRef;
typedef struct GCNOpaqueRule *GCNRuleRef;
typedef const struct GCNOpaqueOpcode *GCNOpcodeRef;
typedef struct GCNOpaqueFunction *GCNFunctionRef;
typedef struct GCNOpaqueBlock *GCNBlockRef;
typedef const struct GCNOpaqueLoop *GCNLoopRef;
typedef struct GCNOpaqueInstr *GCNInstrRef;
/* A register or a constant. NULL stands for no operand, and every call accepts it. */
typedef const struct GCNOpaqueOperand *GCNOperandRef;
/* An instruction that is not in the function yet. */
typedef struct GCNOpaqueDraft *GCNDraftRef;

/* ---- Opcodes ---- */

/* By its name in Machine IR, such as "V_ADD_F32_e64". Not every chip has every opcode. */
GCNOpcodeRef GCNGetOpcodeByName(const char *Name);
const char *GCNGetOpcodeName(GCNOpcodeRef Opcode);

typedef enum {
  GCNScalarALU,
  GCNVectorALU,
  GCNMatrix, /* MFMA, WMMA, SWMMAC and the AGPR moves */
  GCNLDSAccess,
  GCNFlatAccess, /* global and scratch too */
  GCNBufferAccess,
  GCNImageAccess,
  GCNLoad,
  GCNStore,
  GCNMove,
  GCNCall,
  GCNTerminator
} GCNKind;

bool GCNIsKind(GCNOpcodeRef Opcode, GCNKind Kind);

/* ---- Adding passes and rules. Call these only from GCN_LIBRARY. ---- */

/* GCN_LIBRARY { ... } is run once, when a host loads the library. */
#define GCN_LIBRARY                                                                                \
  static void GCNSetUp(void);                                                                      \
  __attribute__((constructor)) static void GCNOnLoad(void) {                                       \
    GCNLoadLibrary(GCN_API_MAJOR, GCN_API_MINOR, GCNSetUp);                                        \
  }                                                                                                \
  static void GCNSetUp(void)

void GCNLoadLibrary(unsigned Major, unsigned Minor, void (*SetUp)(void));

typedef enum {
  GCNInSSA,           /* virtual registers and long forms; folding and shrinking follow */
  GCNAfterAllocation, /* copies are moves; shrinking and scheduling follow */
  GCNLate             /* after scheduling; only more dual issue, waits and hazard fixes follow */
} GCNPoint;

/* A new pass. It does not run at -O0 or under optnone. Name is for -run-pass and -print-after. A
 * name is made of lower-case letters, digits and dashes. */
GCNPassRef GCNAddPass(const char *Name, const char *Title, GCNPoint Point);
/* An optimising pass of the plugin, such as "gcn-fold-operands", or of an earlier library. Each
 * time that it runs, the rules of libraries go over the function before its own. */
GCNPassRef GCNGetPassByName(const char *Name);

/* Has the pass call Run for each function, after its rules. Run may report, or make edits with
 * GCNBeginEdit and GCNCommit. */
void GCNAddFunctionCallback(GCNPassRef Pass, void (*Run)(GCNFunctionRef F, void *Data), void *Data);

/* Describes an edit and returns true, or returns false, which drops whatever it has described. */
typedef bool (*GCNPropose)(GCNFunctionRef F, GCNInstrRef I, void *Data);

/* A rule in the group `extra`; a pass takes up to 64. Propose is offered each instruction in turn,
 * and the same one again after a commit. It may be NULL for a rule that GCNBeginEdit names. */
GCNRuleRef GCNAddRule(GCNPassRef Pass, const char *Name, const char *Meaning, GCNPropose Propose,
                      void *Data);
/* Offers the rule only instructions of the opcodes and kinds that these two calls name. */
void GCNMatchOpcode(GCNRuleRef Rule, GCNOpcodeRef Opcode);
void GCNMatchKind(GCNRuleRef Rule, GCNKind Kind);
/* Commits the rule's edits even if the code gets no cheaper. The rule must then come to an end by
 * itself; if it does not, the compile fails with an error. */
void GCNIgnoreCost(GCNRuleRef Rule);

/* ---- The function and its chip ---- */

const char *GCNGetFunctionName(GCNFunctionRef F);
const char *GCNGetCPU(GCNFunctionRef F);
/* 9 for gfx9, 10 for gfx10, and so on. */
unsigned GCNGetGeneration(GCNFunctionRef F);
unsigned GCNGetWaveSize(GCNFunctionRef F);
/* By its name in -mattr, such as "dot7-insts". */
bool GCNHasFeature(GCNFunctionRef F, const char *Name);
bool GCNHasOpcode(GCNFunctionRef F, GCNOpcodeRef Opcode);
bool GCNIsSSA(GCNFunctionRef F);
bool GCNIsAllocated(GCNFunctionRef F);
bool GCNOptimizesForSize(GCNFunctionRef F);

/* An optimisation remark at I's source line, which -pass-remarks=PASS or clang's -Rpass=PASS shows.
 */
void GCNEmitRemark(GCNFunctionRef F, GCNInstrRef I, const char *Format, ...)
    __attribute__((format(printf, 3, 4)));

/* ---- Blocks and loops. Walks end with NULL. ---- */

GCNBlockRef GCNGetFirstBlock(GCNFunctionRef F);
GCNBlockRef GCNGetNextBlock(GCNBlockRef B);
GCNBlockRef GCNGetSuccessor(GCNBlockRef B, unsigned Index);
GCNBlockRef GCNGetPredecessor(GCNBlockRef B, unsigned Index);
bool GCNDominates(GCNFunctionRef F, GCNBlockRef Upper, GCNBlockRef Lower);

/* The innermost loop around B, irreducible ones included, or NULL. */
GCNLoopRef GCNGetLoop(GCNFunctionRef F, GCNBlockRef B);
GCNLoopRef GCNGetParentLoop(GCNLoopRef L);
GCNBlockRef GCNGetLoopHeader(GCNLoopRef L);
/* 1 for an outermost loop, and 0 for NULL. */
unsigned GCNGetLoopDepth(GCNLoopRef L);

/* ---- Instructions. Walks stay in their block, and skip debug instructions. A bundle is one
 * instruction, which no edit may change. ---- */

GCNInstrRef GCNGetFirstInstr(GCNBlockRef B);
GCNInstrRef GCNGetLastInstr(GCNBlockRef B);
GCNInstrRef GCNGetNextInstr(GCNInstrRef I);
GCNInstrRef GCNGetPreviousInstr(GCNInstrRef I);
GCNBlockRef GCNGetInstrBlock(GCNInstrRef I);
GCNOpcodeRef GCNGetOpcode(GCNInstrRef I);
/* As Machine IR. The text lasts until your callback returns. */
const char *GCNPrintInstr(GCNFunctionRef F, GCNInstrRef I);

typedef enum {
  GCNNoFPExcept,
  GCNNoSignedZeros,
  GCNNoNaNs,
  GCNDisjoint,
  GCNNoUnsignedWrap
} GCNInstrFlag;

/* LLVM merges equal instructions and keeps the flags of one, so all but GCNNoFPExcept can be false
 * for some readers of the result. */
bool GCNHasFlag(GCNInstrRef I, GCNInstrFlag Flag);

/* An operand's part in its operation, which is the same in every encoding. Sources are in the order
 * of the assembly's long form, and a short form's implicit VCC is spelled out:
 *
 *   v_addc_u32_e32 v0, vcc, v1, v2, vcc   Dst v0, Mask vcc, sources v1, v2, vcc
 *   v_cmp_lt_f32_e64 s[0:1], v1, v2       Mask s[0:1], sources v1, v2
 *   s_addk_i32 s0, K                      Dst s0, sources s0, K
 *   s_bitset1_b32 s0, N                   Dst s0, sources N, s0 */
typedef enum {
  GCNDst,
  GCNMask, /* a carry-out or a compare's result */
  GCNSrc0,
  GCNSrc1,
  GCNSrc2,
  GCNVectorAddress, /* these four belong to memory instructions */
  GCNScalarAddress,
  GCNOffset,
  GCNData
} GCNRole;

GCNOperandRef GCNGetOperand(GCNFunctionRef F, GCNInstrRef I, GCNRole Role);
/* By its place in Machine IR, implicit operands included; NULL behind the last. */
GCNOperandRef GCNGetOperandAt(GCNFunctionRef F, GCNInstrRef I, unsigned Index);

/* A source has the first four. In packed arithmetic, GCNAbs negates the high half, and a plain
 * source has GCNOpSelHi. GCNDst has the others. */
typedef enum {
  GCNNeg = 1,
  GCNAbs = 2,
  GCNOpSel = 4,
  GCNOpSelHi = 8,
  GCNClamp = 32,
  GCNTimes2 = 64,
  GCNTimes4 = 128,
  GCNHalved = 256
} GCNModifier;

/* A set of GCNModifier. */
unsigned GCNGetModifiers(GCNFunctionRef F, GCNInstrRef I, GCNRole Role);
bool GCNHasModifiers(GCNFunctionRef F, GCNInstrRef I);

/* ---- Operands ---- */

typedef enum { GCNNoBank, GCNSGPRs, GCNVGPRs, GCNAGPRs } GCNBank;

/* A 32-bit immediate is held sign-extended, so give 0xffffffff as -1. */
GCNOperandRef GCNGetImmediate(GCNFunctionRef F, int64_t Value);
/* By its name in Machine IR, such as "vcc", "exec_lo", "scc" or "vgpr7". GCNGetTuple makes tuples.
 */
GCNOperandRef GCNGetRegisterByName(GCNFunctionRef F, const char *Name);
/* A new virtual register, or after allocation NULL. */
GCNOperandRef GCNCreateRegister(GCNFunctionRef F, GCNBank Bank, unsigned Bits);
/* These bits of a register, or NULL. */
GCNOperandRef GCNGetPart(GCNFunctionRef F, GCNOperandRef Reg, unsigned Offset, unsigned Bits);
/* The physical register whose low half is Low and whose high half is High, or NULL. */
GCNOperandRef GCNGetTuple(GCNFunctionRef F, GCNOperandRef Low, GCNOperandRef High);

/* GCNNoBank for a constant, and for a virtual register that may end up in several banks. Special
 * registers count as SGPRs. */
GCNBank GCNGetBank(GCNFunctionRef F, GCNOperandRef Op);
/* The width of a register; 0 for anything else. */
unsigned GCNGetBits(GCNFunctionRef F, GCNOperandRef Op);
bool GCNIsVirtual(GCNOperandRef Op);
/* Whether Op is an immediate. If so, and Value is not NULL, stores it there. */
bool GCNIsImmediate(GCNOperandRef Op, int64_t *Value);
/* Whether a 32-bit source gets this value with no literal. */
bool GCNIsInlineConstant(GCNFunctionRef F, int32_t Value);
bool GCNIsSameOperand(GCNOperandRef A, GCNOperandRef B);

/* ---- Analyses. They describe the code as of the last commit. A no may mean "not known". ---- */

/* For an operand that an instruction reads: the one instruction that wrote it, or NULL. That of a
 * physical register must be near, and in the same block. */
GCNInstrRef GCNGetDef(GCNFunctionRef F, GCNOperandRef Source);
/* Whether a source is an immediate, or a register into which its def moves one. */
bool GCNGetConstant(GCNFunctionRef F, GCNOperandRef Source, int64_t *Value);
/* For an operand that an instruction writes: stores the instructions that read that value, and
 * returns their number. Returns -1 if there are more than Capacity, or if some may be out of sight.
 */
int GCNGetReaders(GCNFunctionRef F, GCNOperandRef Result, GCNInstrRef *Readers, unsigned Capacity);

/* Whether I reads or writes any part of a register, implicitly or not. */
bool GCNReads(GCNInstrRef I, GCNOperandRef Reg);
bool GCNWrites(GCNInstrRef I, GCNOperandRef Reg);
/* Whether all that I does is to write its registers. */
bool GCNIsPure(GCNInstrRef I);
/* Whether nothing may move across I. */
bool GCNIsBarrier(GCNInstrRef I);
/* Whether nothing reads the value that a physical register has behind I. */
bool GCNIsDeadAfter(GCNFunctionRef F, GCNInstrRef I, GCNOperandRef Reg);
/* After allocation: an SGPR or VGPR of 32 or 64 bits that is free from before First to behind Last,
 * which follows in its block, and that costs no occupancy and no wait. NULL if there is none. */
GCNOperandRef GCNFindFreeRegister(GCNFunctionRef F, GCNInstrRef First, GCNInstrRef Last,
                                  GCNBank Bank, unsigned Bits);
/* Whether EXEC is the same at First as at Second, which follows it in its block. */
bool GCNHaveSameLanes(GCNFunctionRef F, GCNInstrRef First, GCNInstrRef Second);

/* What the commit counts for an ALU instruction: issue slots, of which a slow one takes several,
 * and bytes. */
unsigned GCNGetSlots(GCNFunctionRef F, GCNInstrRef I);
unsigned GCNGetBytes(GCNFunctionRef F, GCNInstrRef I);

/* ---- Drafts ---- */

/* An instruction with no modifiers. If it writes SCC, nothing may read that result. */
GCNDraftRef GCNCreateDraft(GCNFunctionRef F, GCNOpcodeRef Opcode, GCNOperandRef Dst,
                           GCNOperandRef Src0, GCNOperandRef Src1, GCNOperandRef Src2);
/* A copy of I. Once it is changed, nothing may read an SCC result of it either. */
GCNDraftRef GCNCopyInstr(GCNFunctionRef F, GCNInstrRef I);
void GCNSetOpcode(GCNDraftRef D, GCNOpcodeRef Opcode);
void GCNSetOperand(GCNDraftRef D, GCNRole Role, GCNOperandRef Op);
void GCNSetModifiers(GCNDraftRef D, GCNRole Role, unsigned Modifiers);
/* Says that the finished draft leaves in SCC what the instruction that it replaces did. */
void GCNKeepSCC(GCNDraftRef D);
/* Whether the chip can encode it, if need be commuted or in its short or long form. */
bool GCNEncodes(GCNDraftRef D);

/* ---- Edits ----
 *
 * Describing an edit changes nothing. Your rule answers for why the new code computes the same. The
 * commit answers for the rest, and refuses the whole edit unless:
 *
 *  - each draft encodes, and a second one for an instruction keeps what the first has changed;
 *  - each source still has, where it is now read, the value that it had in the instruction from
 *    which you got it, in the lanes that read it;
 *  - no live register is overwritten, and no def is lost that something reads;
 *  - nothing crosses a barrier, and no later pass of LLVM is known to misread the result;
 *  - the code gets cheaper, with the waits that LLVM will add, and stays within the register
 *    budget;
 *  - -gcn-disable-rules and -gcn-rule-limit allow it.
 *
 * -pass-remarks-missed=gcn says why it refused. After a yes, kill flags, live-ins and debug values
 * are up to date. */

void GCNReplace(GCNFunctionRef F, GCNInstrRef I, GCNDraftRef D);
/* Changes one operand of any instruction; Index is as in GCNGetOperandAt. */
void GCNReplaceOperandAt(GCNFunctionRef F, GCNInstrRef I, unsigned Index, GCNOperandRef Op);
/* Instructions that arrive on one side of At keep the order in which they were described. */
void GCNInsertBefore(GCNFunctionRef F, GCNInstrRef At, GCNDraftRef D);
void GCNInsertAfter(GCNFunctionRef F, GCNInstrRef At, GCNDraftRef D);
void GCNMoveBefore(GCNFunctionRef F, GCNInstrRef I, GCNInstrRef At);
void GCNMoveAfter(GCNFunctionRef F, GCNInstrRef I, GCNInstrRef At);
void GCNErase(GCNFunctionRef F, GCNInstrRef I);
/* Erases a pure instruction if, with the edit as it stands, nothing reads its results; and then
 * likewise the defs of its virtual sources. I may be NULL. Returns whether it is erased. */
bool GCNEraseIfUnused(GCNFunctionRef F, GCNInstrRef I);
/* Has every reader of one whole virtual register read another. Erase the first one's def too. */
void GCNReplaceUses(GCNFunctionRef F, GCNOperandRef Reg, GCNOperandRef With);
/* Says that a physical register already holds what an erased instruction would write to it. The
 * commit takes your word. */
void GCNKeepValue(GCNFunctionRef F, GCNOperandRef Reg);

/* Only for a function callback; a rule's edit is begun and committed for it. A new edit drops the
 * one before it. Remarks point to At. */
void GCNBeginEdit(GCNFunctionRef F, GCNRuleRef Rule, GCNInstrRef At);
bool GCNCommit(GCNFunctionRef F);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
