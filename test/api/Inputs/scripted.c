/* Proposes the edit that a function's name spells out, as in "label: erase 2; move 3 after 0".
 *
 *   erase N                                 set N INDEX OPERAND
 *   move N before|after M                   rename OPERAND OPERAND
 *   insert before|after M OPCODE DST A B    replace N OPCODE DST A B
 *   opcode N OPCODE [ROLE OPERAND]...       keep OPERAND
 *
 * Instructions count from 0 through the whole function. An operand is N.INDEX, N.INDEX+ for its
 * second dword, a register such as $vgpr5, "pair LOW HIGH", a number, "new" for one new VGPR, or
 * "-" for none. A role is dst, mask, src0, src1 or src2.
 *
 * The edit is made late and need not pay, unless its label starts with one of these:
 *
 *   early-     It is made in SSA form.
 *   priced-    It must pay.
 *   offered-   It must pay, and a rule proposes it at the first instruction. */
#include <gcnpasses.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct script {
  GCNFunctionRef F;
  const char *Rest;
  char Word[64];
  GCNOperandRef New;
};

static const char *word(struct script *S) {
  S->Rest += strspn(S->Rest, " ;");
  int Length = (int)strcspn(S->Rest, " ;");
  snprintf(S->Word, sizeof S->Word, "%.*s", Length, S->Rest);
  S->Rest += Length;
  return S->Word;
}

static int number(const char *Text) {
  return (int)strtol(Text, NULL, 10);
}

static GCNInstrRef instr(struct script *S, const char *Word) {
  int Left = number(Word);
  for (GCNBlockRef B = GCNGetFirstBlock(S->F); B; B = GCNGetNextBlock(B))
    for (GCNInstrRef I = GCNGetFirstInstr(B); I; I = GCNGetNextInstr(I))
      if (Left-- == 0)
        return I;
  abort();
}

static GCNOperandRef operand(struct script *S) {
  const char *Word = word(S), *Dot = strchr(Word, '.');
  GCNOperandRef Own = Dot ? GCNGetOperandAt(S->F, instr(S, Word), number(Dot + 1)) : NULL;
  if (Dot)
    return strchr(Dot, '+') ? GCNGetPart(S->F, Own, 32, 32) : Own;
  if (strcmp(Word, "pair") == 0) {
    GCNOperandRef Low = operand(S);
    return GCNGetTuple(S->F, Low, operand(S));
  }
  if (Word[0] == '$')
    return GCNGetRegisterByName(S->F, Word + 1);
  if (strcmp(Word, "new") == 0)
    return S->New = S->New ? S->New : GCNCreateRegister(S->F, GCNVGPRs, 32);
  return strcmp(Word, "-") == 0 ? NULL : GCNGetImmediate(S->F, number(Word));
}

static GCNDraftRef draft(struct script *S) {
  GCNOpcodeRef Opcode = GCNGetOpcodeByName(word(S));
  GCNOperandRef Dst = operand(S), A = operand(S), B = operand(S);
  return GCNCreateDraft(S->F, Opcode, Dst, A, B, NULL);
}

static bool is(const char *Word, const char *Wanted) {
  return strcmp(Word, Wanted) == 0;
}

static GCNRole role(const char *Word) {
  return is(Word, "dst") ? GCNDst : is(Word, "mask") ? GCNMask : GCNSrc0 + number(Word + 3);
}

static void describe(struct script *S, const char *Verb) {
  if (is(Verb, "rename")) {
    GCNOperandRef Old = operand(S);
    GCNReplaceUses(S->F, Old, operand(S));
  } else if (is(Verb, "insert")) {
    bool IsAfter = is(word(S), "after");
    GCNInstrRef At = instr(S, word(S));
    (IsAfter ? GCNInsertAfter : GCNInsertBefore)(S->F, At, draft(S));
  } else if (is(Verb, "move")) {
    GCNInstrRef I = instr(S, word(S));
    bool IsAfter = is(word(S), "after");
    (IsAfter ? GCNMoveAfter : GCNMoveBefore)(S->F, I, instr(S, word(S)));
  } else if (is(Verb, "set")) {
    GCNInstrRef I = instr(S, word(S));
    int Index = number(word(S));
    GCNReplaceOperandAt(S->F, I, Index, operand(S));
  } else if (is(Verb, "opcode")) {
    GCNInstrRef I = instr(S, word(S));
    GCNDraftRef D = GCNCopyInstr(S->F, I);
    GCNSetOpcode(D, GCNGetOpcodeByName(word(S)));
    while (*S->Rest == ' ') {
      GCNRole Role = role(word(S));
      GCNSetOperand(D, Role, operand(S));
    }
    GCNReplace(S->F, I, D);
  } else if (is(Verb, "keep")) {
    GCNKeepValue(S->F, operand(S));
  } else if (is(Verb, "replace")) {
    GCNInstrRef I = instr(S, word(S));
    GCNReplace(S->F, I, draft(S));
  } else {
    GCNErase(S->F, instr(S, word(S)));
  }
}

static void describeAll(GCNFunctionRef F) {
  struct script S = {F, .Rest = GCNGetFunctionName(F)};
  GCNInstrRef First = instr(&S, "0");
  GCNEmitRemark(F, First, "%s", word(&S));
  while (*S.Rest)
    describe(&S, word(&S));
}

static void run(GCNFunctionRef F, void *Rule) {
  GCNBeginEdit(F, Rule, GCNGetFirstInstr(GCNGetFirstBlock(F)));
  describeAll(F);
  GCNCommit(F);
}

static bool hasLabel(GCNFunctionRef F, const char *Start) {
  return strncmp(GCNGetFunctionName(F), Start, strlen(Start)) == 0;
}

static void runEarly(GCNFunctionRef F, void *Rule) {
  if (hasLabel(F, "early-"))
    run(F, Rule);
}

static void runPriced(GCNFunctionRef F, void *Rule) {
  if (hasLabel(F, "priced-"))
    run(F, Rule);
}

static bool propose(GCNFunctionRef F, GCNInstrRef I, void *Data) {
  (void)Data;
  if (!hasLabel(F, "offered-") || GCNGetPreviousInstr(I))
    return false;
  describeAll(F);
  return true;
}

static void runLate(GCNFunctionRef F, void *Rule) {
  if (!hasLabel(F, "early-") && !hasLabel(F, "priced-") && !hasLabel(F, "offered-"))
    run(F, Rule);
}

static GCNRuleRef add(GCNPassRef Pass, const char *Name,
                      void (*Run)(GCNFunctionRef F, void *Rule)) {
  GCNRuleRef Rule = GCNAddRule(Pass, Name, "committed", NULL, NULL);
  GCNAddFunctionCallback(Pass, Run, Rule);
  return Rule;
}

GCN_LIBRARY {
  GCNPassRef Early = GCNAddPass("scripted-early", "scripted-early", GCNInSSA);
  GCNPassRef Late = GCNAddPass("scripted", "scripted", GCNLate);
  GCNIgnoreCost(add(Early, "early-edit", runEarly));
  GCNIgnoreCost(add(Late, "edit", runLate));
  add(Late, "priced-edit", runPriced);
  GCNAddRule(Late, "offered-edit", "committed", propose, NULL);
}
