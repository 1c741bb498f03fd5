/* A library with a wrong rule, for gcn-ab --run to find: it takes 1027 for 1024. */
#include <gcnpasses.h>
#include <stddef.h>

static bool roundFactor(GCNFunctionRef F, GCNInstrRef Mul, void *Data) {
  (void)Data;
  int64_t Factor;
  if (!GCNGetConstant(F, GCNGetOperand(F, Mul, GCNSrc1), &Factor) || Factor != 1027)
    return false;
  GCNReplace(F, Mul,
             GCNCreateDraft(F, GCNGetOpcodeByName("V_LSHLREV_B32_e64"),
                            GCNGetOperand(F, Mul, GCNDst), GCNGetImmediate(F, 10),
                            GCNGetOperand(F, Mul, GCNSrc0), NULL));
  return true;
}

GCN_LIBRARY {
  GCNRuleRef Rule = GCNAddRule(GCNGetPassByName("gcn-fold-operands"), "round-factor",
                               "A multiply by about 2^10 becomes a shift", roundFactor, NULL);
  GCNMatchOpcode(Rule, GCNGetOpcodeByName("V_MUL_LO_U32_e64"));
}
