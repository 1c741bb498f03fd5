/* Six of the plugin's own rules, written again with nothing but the public header. Each has
 * "copied-" before its name. */
#include <gcnpasses.h>
#include <stddef.h>

#define OPCODE(name) GCNGetOpcodeByName(#name)

/* The source beside a 32-bit literal, which goes into *Literal; NULL without one. */
static GCNOperandRef besideLiteral(GCNFunctionRef F, GCNInstrRef I, int32_t *Literal) {
  GCNOperandRef Sources[] = {GCNGetOperand(F, I, GCNSrc0), GCNGetOperand(F, I, GCNSrc1)};
  for (int N = 0; N < 2; N++) {
    int64_t Value;
    if (GCNIsImmediate(Sources[N], &Value) && !GCNIsInlineConstant(F, (int32_t)Value) &&
        GCNGetBits(F, Sources[!N])) {
      *Literal = (int32_t)Value;
      return Sources[!N];
    }
  }
  return NULL;
}

/* The destination, if it is also the source beside a literal. */
static GCNOperandRef inPlace(GCNFunctionRef F, GCNInstrRef I, int32_t *Literal) {
  GCNOperandRef Dst = GCNGetOperand(F, I, GCNDst);
  return !GCNIsVirtual(Dst) && GCNIsSameOperand(Dst, besideLiteral(F, I, Literal)) ? Dst : NULL;
}

/* s_add_i32 s4, s4, 1000  ->  s_addk_i32 s4, 1000, and likewise s_mulk_i32 */
static bool accumulate(GCNFunctionRef F, GCNInstrRef I, void *Name) {
  int32_t Literal = 0;
  GCNOperandRef Dst = inPlace(F, I, &Literal);
  if (!Dst || Literal != (int16_t)Literal)
    return false;
  GCNDraftRef D =
      GCNCreateDraft(F, GCNGetOpcodeByName(Name), Dst, Dst, GCNGetImmediate(F, Literal), NULL);
  GCNKeepSCC(D);
  GCNReplace(F, I, D);
  return true;
}

/* s_or_b32 s4, s4, 0x1000  ->  s_bitset1_b32 s4, 12 */
static bool bitset(GCNFunctionRef F, GCNInstrRef I, void *Data) {
  (void)Data;
  int32_t Literal = 0;
  GCNOperandRef Dst = inPlace(F, I, &Literal);
  if (!Dst)
    return false;
  bool Sets = GCNGetOpcode(I) == OPCODE(S_OR_B32);
  uint32_t Bit = Sets ? Literal : ~Literal;
  if (__builtin_popcount(Bit) != 1)
    return false;
  GCNReplace(F, I,
             GCNCreateDraft(F, Sets ? OPCODE(S_BITSET1_B32) : OPCODE(S_BITSET0_B32), Dst,
                            GCNGetImmediate(F, __builtin_ctz(Bit)), Dst, NULL));
  return true;
}

/* s_and_b32 s4, s5, 0xffff  ->  s_pack_ll_b32_b16 s4, s5, 0 */
static bool halfMaskToPack(GCNFunctionRef F, GCNInstrRef I, void *Data) {
  (void)Data;
  int32_t Mask;
  GCNOperandRef Source = besideLiteral(F, I, &Mask), Zero = GCNGetImmediate(F, 0);
  GCNOperandRef Dst = GCNGetOperand(F, I, GCNDst);
  if (!Source || !GCNIsAllocated(F) || (Mask != 0xffff && Mask != ~0xffff))
    return false;
  GCNReplace(F, I,
             Mask == 0xffff
                 ? GCNCreateDraft(F, OPCODE(S_PACK_LL_B32_B16), Dst, Source, Zero, NULL)
                 : GCNCreateDraft(F, OPCODE(S_PACK_LH_B32_B16), Dst, Zero, Source, NULL));
  return true;
}

/* s_and_b32 s4, s5, 0xffffff00  ->  s_andn2_b32 s4, s5, 0xff, where the inverse is inline */
static bool invertedLogic(GCNFunctionRef F, GCNInstrRef I, void *Data) {
  (void)Data;
  int32_t Literal = 0;
  GCNOperandRef Dst = inPlace(F, I, &Literal);
  if (!Dst || !GCNIsInlineConstant(F, ~Literal))
    return false;
  GCNOpcodeRef Inverted = GCNGetOpcode(I) == OPCODE(S_AND_B32)  ? OPCODE(S_ANDN2_B32)
                          : GCNGetOpcode(I) == OPCODE(S_OR_B32) ? OPCODE(S_ORN2_B32)
                                                                : OPCODE(S_XNOR_B32);
  GCNDraftRef D = GCNCreateDraft(F, Inverted, Dst, Dst, GCNGetImmediate(F, ~Literal), NULL);
  GCNKeepSCC(D);
  GCNReplace(F, I, D);
  return true;
}

/* What a scalar move writes, in any spelling; NULL for another instruction. */
static GCNOperandRef moved(GCNFunctionRef F, GCNInstrRef I) {
  GCNOperandRef Source = GCNGetOperand(F, I, GCNSrc0);
  int64_t Value;
  if (GCNGetOpcode(I) == OPCODE(S_MOV_B32))
    return Source;
  if (!GCNIsImmediate(Source, &Value))
    return NULL;
  if (GCNGetOpcode(I) == OPCODE(S_MOVK_I32))
    return GCNGetImmediate(F, (int16_t)Value);
  uint32_t Mirrored = 0;
  for (int Bit = 0; Bit < 32; Bit++)
    Mirrored |= (uint32_t)(Value >> Bit & 1) << (31 - Bit);
  return GCNGetOpcode(I) == OPCODE(S_BREV_B32) ? GCNGetImmediate(F, (int32_t)Mirrored) : NULL;
}

static GCNDraftRef wideMove(GCNFunctionRef F, GCNInstrRef Low, GCNInstrRef High) {
  GCNOperandRef Dst = GCNGetTuple(F, GCNGetOperand(F, Low, GCNDst), GCNGetOperand(F, High, GCNDst));
  if (!Dst)
    return NULL;
  int64_t A, B;
  GCNOperandRef Source = GCNIsImmediate(moved(F, Low), &A) && GCNIsImmediate(moved(F, High), &B)
                             ? GCNGetImmediate(F, (int64_t)((uint64_t)B << 32 | (uint32_t)A))
                             : GCNGetTuple(F, moved(F, Low), moved(F, High));
  return GCNCreateDraft(F, OPCODE(S_MOV_B64), Dst, Source, NULL, NULL);
}

/* s_mov_b32 s4, 0  ->  s_mov_b64 s[4:5], 0
 * s_mov_b32 s5, 0 */
static bool pairMoves(GCNFunctionRef F, GCNRuleRef Rule, GCNInstrRef First) {
  GCNInstrRef Second = First;
  GCNDraftRef D = NULL;
  for (int Distance = 0; !D && Distance < 16 && (Second = GCNGetNextInstr(Second)); Distance++) {
    if (!moved(F, Second))
      continue;
    D = wideMove(F, First, Second);
    D = D ? D : wideMove(F, Second, First);
  }
  for (int Sinks = 0; D && Sinks < 2; Sinks++) {
    GCNBeginEdit(F, Rule, First);
    GCNErase(F, Sinks ? First : Second);
    GCNReplace(F, Sinks ? Second : First, D);
    if (GCNCommit(F))
      return true;
  }
  return false;
}

/* A commit may erase the instruction at which the walk stands, so it goes on from the one before.
 */
static void pairAllMoves(GCNFunctionRef F, void *Rule) {
  for (GCNBlockRef B = GCNGetFirstBlock(F); B; B = GCNGetNextBlock(B)) {
    GCNInstrRef Previous = NULL;
    for (GCNInstrRef I; (I = Previous ? GCNGetNextInstr(Previous) : GCNGetFirstInstr(B));)
      if (!moved(F, I) || !pairMoves(F, Rule, I))
        Previous = I;
  }
}

static void addRule(const char *Pass, const char *Name, GCNPropose Propose, void *Data,
                    const char *const *Opcodes) {
  GCNRuleRef Rule = GCNAddRule(GCNGetPassByName(Pass), Name, "A copy", Propose, Data);
  while (*Opcodes)
    GCNMatchOpcode(Rule, GCNGetOpcodeByName(*Opcodes++));
}

#define ON(...) ((const char *[]){__VA_ARGS__, NULL})

GCN_LIBRARY {
  const char *Shrink = "gcn-shrink-instructions";
  addRule(Shrink, "copied-addk", accumulate, "S_ADDK_I32", ON("S_ADD_I32"));
  addRule(Shrink, "copied-mulk", accumulate, "S_MULK_I32", ON("S_MUL_I32"));
  addRule(Shrink, "copied-bitset", bitset, NULL, ON("S_AND_B32", "S_OR_B32"));
  addRule(Shrink, "copied-half-mask-to-pack", halfMaskToPack, NULL, ON("S_AND_B32"));
  addRule(Shrink, "copied-inverted-logic", invertedLogic, NULL,
          ON("S_AND_B32", "S_OR_B32", "S_XOR_B32"));
  GCNPassRef Late = GCNGetPassByName("gcn-shrink-late");
  GCNAddFunctionCallback(Late, pairAllMoves,
                         GCNAddRule(Late, "copied-pair-scalar-moves", "A copy", NULL, NULL));
}
