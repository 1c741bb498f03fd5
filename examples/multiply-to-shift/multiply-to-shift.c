/* v_mul_lo_u32 d, x, 2^n - 1  ->  v_lshlrev_b32 t, n, x
 *                                 v_sub_u32     d, t, x
 * On most chips the multiply runs at a quarter of the rate of the other two. */
#include <gcnpasses.h>
#include <stddef.h>

static GCNOpcodeRef Shift, Subtract;

static bool multiplyToShift(GCNFunctionRef F, GCNInstrRef Mul, void *Data) {
  (void)Data;
  int64_t Factor;
  if (!GCNGetConstant(F, GCNGetOperand(F, Mul, GCNSrc1), &Factor) || Factor < 3 ||
      Factor > INT32_MAX || (Factor & (Factor + 1)))
    return false;
  GCNOperandRef D = GCNGetOperand(F, Mul, GCNDst), X = GCNGetOperand(F, Mul, GCNSrc0);
  GCNOperandRef T = GCNCreateRegister(F, GCNVGPRs, 32);
  GCNOperandRef N = GCNGetImmediate(F, __builtin_popcountll(Factor));
  GCNInsertBefore(F, Mul, GCNCreateDraft(F, Shift, T, N, X, NULL));
  GCNReplace(F, Mul, GCNCreateDraft(F, Subtract, D, T, X, NULL));
  return true;
}

GCN_LIBRARY {
  Shift = GCNGetOpcodeByName("V_LSHLREV_B32_e64");
  Subtract = GCNGetOpcodeByName("V_SUB_U32_e64");
  GCNRuleRef Rule =
      GCNAddRule(GCNGetPassByName("gcn-fold-operands"), "multiply-to-shift",
                 "A multiply by 2^n - 1 becomes a shift and a subtract", multiplyToShift, NULL);
  GCNMatchOpcode(Rule, GCNGetOpcodeByName("V_MUL_LO_U32_e64"));
}
