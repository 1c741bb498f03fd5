/* A library with the mistake that the environment variable FAULT names. */
#include <gcnpasses.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool hasFault(const char *Name) {
  const char *Fault = getenv("FAULT");
  return Fault && strcmp(Fault, Name) == 0;
}

static bool propose(GCNFunctionRef F, GCNInstrRef I, void *Data) {
  if (hasFault("late-rule"))
    GCNAddRule(Data, "afterthought", "Too late", NULL, NULL);
  if (hasFault("own-commit"))
    GCNCommit(F);
  if (hasFault("register"))
    GCNGetRegisterByName(F, "v0");
  if (hasFault("feature"))
    GCNHasFeature(F, "warp-speed");
  if (hasFault("modifiers"))
    GCNSetModifiers(GCNCopyInstr(F, I), GCNSrc0, GCNClamp);
  GCNReplace(F, I, GCNCopyInstr(F, I));
  return true;
}

static void eraseFirst(GCNFunctionRef F, void *Data) {
  (void)Data;
  GCNErase(F, GCNGetFirstInstr(GCNGetFirstBlock(F)));
}

static void setUpNothing(void) {}

GCN_LIBRARY {
  if (hasFault("major"))
    GCNLoadLibrary(GCN_API_MAJOR + 1, 0, setUpNothing);
  if (hasFault("minor"))
    GCNLoadLibrary(GCN_API_MAJOR, GCN_API_MINOR + 1, setUpNothing);
  if (hasFault("opcode"))
    GCNGetOpcodeByName("V_XOR_B32");
  if (hasFault("unknown-pass"))
    GCNGetPassByName("gcn-lower-frame-index");
  GCNPassRef Pass = GCNAddPass(hasFault("pass-clash")    ? "gcn-fold-operands"
                               : hasFault("stock-clash") ? "si-wqm"
                                                         : "faulty",
                               "Faulty", GCNInSSA);
  const char *Name = hasFault("rule-clash") ? "movk" : hasFault("comma") ? "a,b" : "restless";
  GCNRuleRef Rule = GCNAddRule(Pass, Name, "Replace an instruction by itself", propose, Pass);
  GCNMatchKind(Rule, GCNVectorALU);
  if (hasFault("restless"))
    GCNIgnoreCost(Rule);
  if (hasFault("no-edit"))
    GCNAddFunctionCallback(Pass, eraseFirst, NULL);
  for (int N = 0; hasFault("many") && N < 64; N++) {
    char Numbered[16];
    snprintf(Numbered, sizeof Numbered, "rule-%d", N);
    GCNAddRule(Pass, Numbered, "One of many", NULL, NULL);
  }
}
