/* v_add_f32 v0, v2, v4  ->  v_pk_add_f32 v[0:1], v[2:3], v[4:5]
 * v_add_f32 v1, v3, v5
 * where the allocator happens to have chosen aligned pairs, on gfx90a and its successors. */
#include <gcnpasses.h>
#include <stddef.h>

enum { Reach = 8 }; /* a bounded search keeps the pass linear */

static GCNOpcodeRef ShortAdd, LongAdd, PackedAdd;

static bool isPlainAdd(GCNFunctionRef F, GCNInstrRef I) {
  return (GCNGetOpcode(I) == ShortAdd || GCNGetOpcode(I) == LongAdd) && !GCNHasModifiers(F, I) &&
         GCNHasFlag(I, GCNNoFPExcept);
}

static GCNOperandRef pairOf(GCNFunctionRef F, GCNInstrRef Low, GCNInstrRef High, GCNRole Role) {
  return GCNGetTuple(F, GCNGetOperand(F, Low, Role), GCNGetOperand(F, High, Role));
}

/* The packed form of two adds, or NULL. */
static GCNDraftRef pack(GCNFunctionRef F, GCNInstrRef Low, GCNInstrRef High) {
  GCNDraftRef Packed =
      GCNCreateDraft(F, PackedAdd, pairOf(F, Low, High, GCNDst), pairOf(F, Low, High, GCNSrc0),
                     pairOf(F, Low, High, GCNSrc1), NULL);
  /* The high result comes from the high halves. */
  GCNSetModifiers(Packed, GCNSrc0, GCNOpSelHi);
  GCNSetModifiers(Packed, GCNSrc1, GCNOpSelHi);
  return GCNEncodes(Packed) ? Packed : NULL;
}

/* The second add moves up to the first. Whether it may is for the commit to say. */
static bool packAdds(GCNFunctionRef F, GCNInstrRef First, void *Data) {
  (void)Data;
  if (!GCNHasOpcode(F, PackedAdd) || !isPlainAdd(F, First))
    return false;
  GCNInstrRef Second = GCNGetNextInstr(First);
  for (unsigned Distance = 0; Second && Distance < Reach; Distance++) {
    GCNDraftRef Packed = NULL;
    if (isPlainAdd(F, Second)) {
      Packed = pack(F, First, Second);
      Packed = Packed ? Packed : pack(F, Second, First);
    }
    if (Packed) {
      GCNReplace(F, First, Packed);
      GCNErase(F, Second);
      return true;
    }
    Second = GCNGetNextInstr(Second);
  }
  return false;
}

GCN_LIBRARY {
  ShortAdd = GCNGetOpcodeByName("V_ADD_F32_e32");
  LongAdd = GCNGetOpcodeByName("V_ADD_F32_e64");
  PackedAdd = GCNGetOpcodeByName("V_PK_ADD_F32");
  GCNPassRef Pass = GCNAddPass("example-packing", "Pack float adds", GCNAfterAllocation);
  GCNRuleRef Rule =
      GCNAddRule(Pass, "pack-adds", "Two adds of register pairs become one", packAdds, NULL);
  GCNMatchOpcode(Rule, ShortAdd);
  GCNMatchOpcode(Rule, LongAdd);
}
