/* The C API: drafts and edits. Each operand remembers its instruction, so that the commit can check
 * it without a word from the rule. */
#include "plugin/api/handles.h"
#include "plugin/messages.h"

struct GCNOpaqueDraft {
  GCNFunctionRef call;
  struct instr in;
  GCNOperandRef operands[GCNData + 1]; /* those that the user has set */
};

/* ---- Drafts ---- */

static GCNDraftRef new_draft(GCNFunctionRef call) {
  GCNDraftRef draft = call_memory(call, sizeof *draft);
  *draft = (struct GCNOpaqueDraft){.call = call};
  return draft;
}

GCNDraftRef GCNCreateDraft(GCNFunctionRef F, GCNOpcodeRef Opcode, GCNOperandRef Dst,
                           GCNOperandRef Src0, GCNOperandRef Src1, GCNOperandRef Src2) {
  GCNDraftRef draft = new_draft(F);
  GCNSetOpcode(draft, Opcode);
  GCNSetOperand(draft, GCNDst, Dst);
  GCNSetOperand(draft, GCNSrc0, Src0);
  GCNSetOperand(draft, GCNSrc1, Src1);
  GCNSetOperand(draft, GCNSrc2, Src2);
  return draft;
}

GCNDraftRef GCNCopyInstr(GCNFunctionRef F, GCNInstrRef I) {
  GCNDraftRef draft = new_draft(F);
  read_instr(F->fn, INSTR(I), &draft->in);
  return draft;
}

void GCNSetOpcode(GCNDraftRef D, GCNOpcodeRef Opcode) {
  D->in.opcode = unwrap_opcode(Opcode);
  D->in.scc_dead = true;
}

void GCNSetOperand(GCNDraftRef D, GCNRole Role, GCNOperandRef Op) {
  MIROperand op = as_source(unwrap_operand(Op));
  if (Role <= GCNSrc2)
    D->in.by_role[Role] = op;
  else
    set_named_operand(&D->in, name_of_role(Role), op);
  D->operands[Role] = Op;
  D->in.scc_dead = true;
}

void GCNSetModifiers(GCNDraftRef D, GCNRole Role, unsigned Modifiers) {
  unsigned scale = Modifiers / GCNTimes2;
  bool is_source = Role >= GCNSrc0 && Role <= GCNSrc2;
  if (is_source ? Modifiers >= GCNClamp
                : Role != GCNDst || Modifiers % GCNClamp || (scale & (scale - 1)) || scale > 4)
    refuse("%s gives GCNSetModifiers modifiers that the operand cannot have", D->call->pass_name);
  if (is_source) {
    D->in.mods[Role - GCNSrc0] = Modifiers;
    return;
  }
  D->in.clamp = (Modifiers & GCNClamp) != 0;
  D->in.omod = __builtin_ffs((int)scale);
}

void GCNKeepSCC(GCNDraftRef D) {
  D->in.scc_dead = false;
}

bool GCNEncodes(GCNDraftRef D) {
  struct instr in;
  copy_instr(&in, &D->in);
  return encode_somehow(D->call->fn, &in);
}

/* ---- Edits ---- */

static struct edit *edit_of(GCNFunctionRef call) {
  if (!call->edit)
    refuse("%s describes or commits an edit without GCNBeginEdit", call->pass_name);
  return call->edit;
}

static void take(GCNFunctionRef call, GCNOperandRef handle) {
  for (unsigned i = 0; i < 2 && handle && is_reg(handle->op) && handle->from[i]; i++)
    take_from(edit_of(call), handle->from[i]);
}

/* The draft as the core takes it, with the flags and the source line of `origin`. */
static const struct instr *finished(GCNDraftRef draft, MIRInstrRef origin) {
  struct instr *in = call_memory(draft->call, sizeof *in);
  copy_instr(in, &draft->in);
  if (in->ref)
    take_from(edit_of(draft->call), in->ref);
  for (unsigned role = GCNSrc0; role <= GCNData; role++)
    take(draft->call, draft->operands[role]);
  in->ref = origin;
  encode_somehow(draft->call->fn, in);
  return in;
}

void GCNReplace(GCNFunctionRef F, GCNInstrRef I, GCNDraftRef D) {
  struct instr old;
  read_instr(F->fn, INSTR(I), &old);
  D->in.scc_dead |= old.scc_dead;
  replace(edit_of(F), finished(D, old.ref));
}

void GCNReplaceOperandAt(GCNFunctionRef F, GCNInstrRef I, unsigned Index, GCNOperandRef Op) {
  take(F, Op);
  set_operand(edit_of(F), INSTR(I), Index, as_source(unwrap_operand(Op)));
}

void GCNInsertBefore(GCNFunctionRef F, GCNInstrRef At, GCNDraftRef D) {
  insert_before(edit_of(F), INSTR(At), finished(D, D->in.ref));
}

void GCNInsertAfter(GCNFunctionRef F, GCNInstrRef At, GCNDraftRef D) {
  insert_after(edit_of(F), INSTR(At), finished(D, D->in.ref));
}

void GCNMoveBefore(GCNFunctionRef F, GCNInstrRef I, GCNInstrRef At) {
  move_before(edit_of(F), INSTR(I), INSTR(At));
}

void GCNMoveAfter(GCNFunctionRef F, GCNInstrRef I, GCNInstrRef At) {
  move_after(edit_of(F), INSTR(I), INSTR(At));
}

void GCNErase(GCNFunctionRef F, GCNInstrRef I) {
  erase(edit_of(F), INSTR(I));
}

bool GCNEraseIfUnused(GCNFunctionRef F, GCNInstrRef I) {
  return erase_if_unused(edit_of(F), INSTR(I));
}

void GCNReplaceUses(GCNFunctionRef F, GCNOperandRef Reg, GCNOperandRef With) {
  if (!GCNIsVirtual(Reg) || !GCNIsVirtual(With) || Reg->op.subreg || With->op.subreg)
    refuse("%s gives GCNReplaceUses what is not a whole virtual register", F->pass_name);
  replace_uses(edit_of(F), Reg->op.reg, With->op.reg);
}

void GCNKeepValue(GCNFunctionRef F, GCNOperandRef Reg) {
  if (is_physical(unwrap_operand(Reg)))
    keeps_value(edit_of(F), Reg->op.reg);
}

static void expect_function_callback(GCNFunctionRef call) {
  if (call->is_proposing)
    refuse("a rule of %s begins or commits an edit; it need only return true", call->pass_name);
}

void GCNBeginEdit(GCNFunctionRef F, GCNRuleRef Rule, GCNInstrRef At) {
  expect_function_callback(F);
  F->edit = begin_edit(F->fn, Rule->table, INSTR(At));
}

bool GCNCommit(GCNFunctionRef F) {
  expect_function_callback(F);
  bool is_done = commit(edit_of(F));
  F->edit = NULL;
  return is_done;
}
