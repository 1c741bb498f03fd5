/* Rules that check nothing. Each acts in the function that has its name, on the first v_xor_b32,
 * and leaves every question to the commit. */
#include <gcnpasses.h>
#include <stddef.h>
#include <string.h>

#define OPCODE(name) GCNGetOpcodeByName(#name)

static GCNInstrRef next(GCNInstrRef I, unsigned Count) {
  while (Count--)
    I = GCNGetNextInstr(I);
  return I;
}

static GCNDraftRef moveOf(GCNFunctionRef F, const char *Dst, GCNOperandRef Src) {
  return GCNCreateDraft(F, OPCODE(V_MOV_B32_e32), GCNGetRegisterByName(F, Dst), Src, NULL, NULL);
}

static void twoLiterals(GCNFunctionRef F, GCNInstrRef I) {
  GCNDraftRef D = GCNCopyInstr(F, I);
  GCNSetOperand(D, GCNSrc0, GCNGetImmediate(F, 1000));
  GCNSetOperand(D, GCNSrc1, GCNGetImmediate(F, 2000));
  GCNReplace(F, I, D);
}

static void foreignOpcode(GCNFunctionRef F, GCNInstrRef I) {
  GCNDraftRef D = GCNCopyInstr(F, I);
  GCNSetOpcode(D, OPCODE(V_XOR3_B32_e64));
  GCNSetOperand(D, GCNSrc2, GCNGetImmediate(F, 0));
  GCNReplace(F, I, D);
}

static void writeV5(GCNFunctionRef F, GCNInstrRef I) {
  GCNInsertBefore(F, I, moveOf(F, "vgpr5", GCNGetImmediate(F, 0)));
}

static void writeSCC(GCNFunctionRef F, GCNInstrRef I) {
  GCNInsertBefore(F, I,
                  GCNCreateDraft(F, OPCODE(S_NOT_B32), GCNGetRegisterByName(F, "sgpr9"),
                                 GCNGetImmediate(F, 0), NULL, NULL));
}

static void eraseIt(GCNFunctionRef F, GCNInstrRef I) {
  GCNErase(F, I);
}

static void eraseNext(GCNFunctionRef F, GCNInstrRef I) {
  GCNErase(F, next(I, 1));
}

static void sink(GCNFunctionRef F, GCNInstrRef I) {
  GCNMoveAfter(F, I, next(I, 1));
}

static void swapNextTwo(GCNFunctionRef F, GCNInstrRef I) {
  GCNMoveAfter(F, next(I, 1), next(I, 2));
}

/* Reads the source of the move that made src0. */
static void forward(GCNFunctionRef F, GCNInstrRef I) {
  GCNInstrRef Move = GCNGetDef(F, GCNGetOperand(F, I, GCNSrc0));
  GCNDraftRef D = GCNCopyInstr(F, I);
  GCNSetOperand(D, GCNSrc0, GCNGetOperand(F, Move, GCNSrc0));
  GCNReplace(F, I, D);
}

static void lengthen(GCNFunctionRef F, GCNInstrRef I) {
  GCNDraftRef D = GCNCopyInstr(F, I);
  GCNSetOpcode(D, OPCODE(V_XOR_B32_e64));
  GCNReplace(F, I, D);
}

/* Each change starts from the instruction as it stands in the function. */
static void changeTwice(GCNFunctionRef F, GCNInstrRef I) {
  for (GCNRole Role = GCNSrc0; Role <= GCNSrc1; Role++) {
    GCNDraftRef D = GCNCopyInstr(F, I);
    GCNSetOperand(D, Role, GCNGetRegisterByName(F, "vgpr3"));
    GCNReplace(F, I, D);
  }
}

static void readStatus(GCNFunctionRef F, GCNInstrRef I) {
  GCNReplaceOperandAt(F, I, 1, GCNGetRegisterByName(F, "src_scc"));
}

static struct Blunder {
  const char *Name;
  void (*Describe)(GCNFunctionRef F, GCNInstrRef I);
  GCNRuleRef Rule;
} Blunders[] = {
    {"two-literals", twoLiterals, NULL},
    {"foreign-opcode", foreignOpcode, NULL},
    {"overwrite", writeV5, NULL},
    {"overwrite-scc", writeSCC, NULL},
    {"lose-def", eraseIt, NULL},
    {"lose-virtual-def", eraseIt, NULL},
    {"lose-store", eraseNext, NULL},
    {"use-before-def", sink, NULL},
    {"cross-barrier", sink, NULL},
    {"cross-exec", sink, NULL},
    {"cross-terminator", sink, NULL},
    {"cross-store", swapNextTwo, NULL},
    {"stale-source", forward, NULL},
    {"break-guard", readStatus, NULL},
    {"cost-more", lengthen, NULL},
    {"change-twice", changeTwice, NULL},
    {"lucky", sink, NULL},
};
enum { BlunderCount = sizeof Blunders / sizeof *Blunders };

static void run(GCNFunctionRef F, void *Data) {
  (void)Data;
  GCNInstrRef I = GCNGetFirstInstr(GCNGetFirstBlock(F));
  while (GCNGetOpcode(I) != OPCODE(V_XOR_B32_e32))
    I = GCNGetNextInstr(I);
  for (struct Blunder *B = Blunders; B < Blunders + BlunderCount; B++) {
    if (strcmp(B->Name, GCNGetFunctionName(F)) != 0)
      continue;
    GCNBeginEdit(F, B->Rule, I);
    B->Describe(F, I);
    GCNCommit(F);
  }
}

GCN_LIBRARY {
  GCNPassRef Pass = GCNAddPass("careless", "Careless rules", GCNLate);
  for (struct Blunder *B = Blunders; B < Blunders + BlunderCount; B++) {
    B->Rule = GCNAddRule(Pass, B->Name, "A blunder", NULL, NULL);
    if (B->Describe != lengthen)
      GCNIgnoreCost(B->Rule);
  }
  GCNAddFunctionCallback(Pass, run, NULL);
}
