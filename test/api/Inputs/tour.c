/* Prints what the API says of each function, and makes the edits that no other library here makes.
 */
#include <gcnpasses.h>
#include <inttypes.h>
#include <stdio.h>

#define OPCODE(name) GCNGetOpcodeByName(#name)

static unsigned numberOf(GCNFunctionRef F, GCNBlockRef B) {
  unsigned Number = 0;
  for (GCNBlockRef Other = GCNGetFirstBlock(F); Other != B; Other = GCNGetNextBlock(Other))
    Number++;
  return Number;
}

static void printBlock(GCNFunctionRef F, GCNBlockRef B) {
  GCNLoopRef Loop = GCNGetLoop(F, B);
  printf("block %u: depth %u", numberOf(F, B), GCNGetLoopDepth(Loop));
  if (Loop)
    printf(" header %u parent %d", numberOf(F, GCNGetLoopHeader(Loop)), !!GCNGetParentLoop(Loop));
  for (unsigned N = 0; GCNGetPredecessor(B, N); N++)
    printf(" from %u", numberOf(F, GCNGetPredecessor(B, N)));
  for (unsigned N = 0; GCNGetSuccessor(B, N); N++)
    printf(" to %u%s", numberOf(F, GCNGetSuccessor(B, N)),
           GCNDominates(F, B, GCNGetSuccessor(B, N)) ? " dominated" : "");
  printf(" ends with %s\n", GCNGetOpcodeName(GCNGetOpcode(GCNGetLastInstr(B))));
}

static void printSource(GCNFunctionRef F, GCNInstrRef I, GCNRole Role) {
  GCNOperandRef Op = GCNGetOperand(F, I, Role);
  int64_t Value;
  if (!Op)
    return;
  printf(" role %d bank %d mods %u", Role, GCNGetBank(F, Op), GCNGetModifiers(F, I, Role));
  if (GCNGetConstant(F, Op, &Value))
    printf(" is %" PRId64, Value);
  if (GCNGetDef(F, Op))
    printf(" by %s", GCNGetOpcodeName(GCNGetOpcode(GCNGetDef(F, Op))));
  printf(";");
}

static void printInstr(GCNFunctionRef F, GCNInstrRef I) {
  GCNOperandRef Dst = GCNGetOperand(F, I, GCNDst), SCC = GCNGetRegisterByName(F, "scc");
  GCNInstrRef Readers[1], Previous = GCNGetPreviousInstr(I);
  printf("%s\n  slots %u bytes %u pure %d barrier %d scc %d%d dead %d lanes %d readers %d mods %u;",
         GCNPrintInstr(F, I), GCNGetSlots(F, I), GCNGetBytes(F, I), GCNIsPure(I), GCNIsBarrier(I),
         GCNReads(I, SCC), GCNWrites(I, SCC), GCNIsDeadAfter(F, I, SCC),
         !Previous || GCNHaveSameLanes(F, Previous, I), GCNGetReaders(F, Dst, Readers, 1),
         GCNGetModifiers(F, I, GCNDst));
  for (GCNRole Role = GCNSrc0; Role <= GCNData; Role++)
    printSource(F, I, Role);
  printf("\n");
}

static void print(GCNFunctionRef F, void *Data) {
  (void)Data;
  printf("%s on %s: gfx%u wave%u dot7 %d gfx11 %d ssa %d allocated %d optsize %d\n",
         GCNGetFunctionName(F), GCNGetCPU(F), GCNGetGeneration(F), GCNGetWaveSize(F),
         GCNHasFeature(F, "dot7-insts"), GCNHasFeature(F, "gfx11-insts"), GCNIsSSA(F),
         GCNIsAllocated(F), GCNOptimizesForSize(F));
  for (GCNBlockRef B = GCNGetFirstBlock(F); B; B = GCNGetNextBlock(B)) {
    printBlock(F, GCNGetInstrBlock(GCNGetFirstInstr(B)));
    for (GCNInstrRef I = GCNGetFirstInstr(B); I; I = GCNGetNextInstr(I))
      printInstr(F, I);
  }
}

/* ~~x  ->  x */
static bool doubleNot(GCNFunctionRef F, GCNInstrRef I, void *Data) {
  (void)Data;
  GCNInstrRef Inner = GCNGetDef(F, GCNGetOperandAt(F, I, 1));
  if (!GCNIsSSA(F) || !Inner || GCNGetOpcode(Inner) != GCNGetOpcode(I))
    return false;
  GCNReplaceUses(F, GCNGetOperand(F, I, GCNDst), GCNGetOperand(F, Inner, GCNSrc0));
  GCNErase(F, I);
  GCNEraseIfUnused(F, Inner);
  return true;
}

/* v_swap_b32 a, b  ->  three moves through a free register */
static bool expandSwap(GCNFunctionRef F, GCNInstrRef I, void *Data) {
  (void)Data;
  GCNOperandRef A = GCNGetOperandAt(F, I, 3), B = GCNGetOperandAt(F, I, 2);
  GCNOperandRef Spare = GCNGetPart(F, GCNFindFreeRegister(F, I, I, GCNVGPRs, 64), 32, 32);
  GCNInsertBefore(F, I, GCNCreateDraft(F, OPCODE(V_MOV_B32_e32), Spare, A, NULL, NULL));
  GCNReplace(F, I, GCNCreateDraft(F, OPCODE(V_MOV_B32_e32), A, B, NULL, NULL));
  GCNInsertAfter(F, I, GCNCreateDraft(F, OPCODE(V_MOV_B32_e32), B, Spare, NULL, NULL));
  return true;
}

/* A move goes if the same stands right before it. */
static bool repeatedMove(GCNFunctionRef F, GCNInstrRef I, void *Data) {
  (void)Data;
  GCNInstrRef Previous = GCNGetPreviousInstr(I);
  if (!Previous || GCNGetOpcode(Previous) != GCNGetOpcode(I) ||
      !GCNIsSameOperand(GCNGetOperandAt(F, I, 0), GCNGetOperandAt(F, Previous, 0)) ||
      !GCNIsSameOperand(GCNGetOperandAt(F, I, 1), GCNGetOperandAt(F, Previous, 1)))
    return false;
  GCNErase(F, I);
  GCNKeepValue(F, GCNGetOperand(F, I, GCNDst));
  return true;
}

/* Gives a load an offset and a float add a halved result, and moves each up by one. */
static bool meddle(GCNFunctionRef F, GCNInstrRef I, void *Data) {
  (void)Data;
  GCNDraftRef D = GCNCopyInstr(F, I);
  int64_t Offset = 0;
  if (GCNIsImmediate(GCNGetOperand(F, I, GCNOffset), &Offset))
    GCNSetOperand(D, GCNOffset, GCNGetImmediate(F, 8));
  else
    GCNSetModifiers(D, GCNDst, GCNClamp | GCNHalved);
  GCNReplace(F, I, D);
  GCNMoveBefore(F, I, GCNGetPreviousInstr(I));
  return !Offset && !GCNGetModifiers(F, I, GCNDst);
}

GCN_LIBRARY {
  GCNAddFunctionCallback(GCNAddPass("tour-print", "Print", GCNLate), print, NULL);
  GCNPassRef Pass = GCNAddPass("tour-edit", "Edit", GCNLate);
  GCNMatchOpcode(GCNAddRule(Pass, "double-not", "", doubleNot, NULL), OPCODE(V_NOT_B32_e32));
  GCNMatchKind(GCNAddRule(Pass, "repeated-move", "", repeatedMove, NULL), GCNMove);
  GCNRuleRef Swap = GCNAddRule(Pass, "expand-swap", "", expandSwap, NULL);
  GCNMatchOpcode(Swap, OPCODE(V_SWAP_B32));
  GCNIgnoreCost(Swap);
  GCNRuleRef Meddle = GCNAddRule(GCNGetPassByName("tour-edit"), "meddle", "", meddle, NULL);
  GCNMatchKind(Meddle, GCNLoad);
  GCNMatchOpcode(Meddle, OPCODE(V_ADD_F32_e64));
  GCNIgnoreCost(Meddle);
}
