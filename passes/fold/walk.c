/* gcn-fold-operands: moves constants and copied registers into the instructions that use them.
 *
 *   llc -load-pass-plugin=libgcnpasses.so -mtriple=amdgcn -run-pass=gcn-fold-operands in.mir
 *
 * One walk over SSA form meets each def before its uses, so a chain of moves collapses link by
 * link. At each instruction it offers every known operand to the operand rules, once, and then the
 * whole instruction to the other rules. Each of those leaves fewer instructions, a move in place of
 * arithmetic, or fewer values in VGPRs. */
#include "core/rewrite/liveness.h"
#include "core/rewrite/shared-literal.h"
#include "passes/fold/fold.h"
#include "passes/passes.h"
#include "shim/host.h"

#include <stdlib.h>
#include <string.h>

struct def_note *note_of(const struct function *fn, unsigned reg) {
  struct fold *fold = fold_of(fn);
  unsigned index = reg & ~MIR_VIRTUAL_REGISTER;
  if (index >= fold->note_count) {
    struct def_note *notes = allocate(2 * index + 1, sizeof *notes);
    memcpy(notes, fold->notes, fold->note_count * sizeof *notes);
    free(fold->notes);
    fold->notes = notes;
    fold->note_count = 2 * index + 1;
  }
  return &fold->notes[index];
}

void extend_life(const struct function *fn, MIROperand op) {
  if (!is_virtual(op) || note_of(fn, op.reg)->kills_cleared)
    return;
  MIRClearKillFlags(fn->ref, op.reg);
  note_of(fn, op.reg)->kills_cleared = true;
}

void replace_result(struct function *fn, const struct instr *in, unsigned reg) {
  /* The old result's last use is the new one's too, if that is made nearby and died in `in`. */
  bool dies = only_user_is(fn, reg, in->ref);
  for (unsigned n = 0; n < 2; n++)
    dies |= in->src[n].reg == reg && in->src[n].kill;
  MIRInstrRef def = def_of(fn, reg_operand(reg));
  if (!dies || MIRGetInstrBlock(def) != MIRGetInstrBlock(in->ref)) {
    MIRClearKillFlags(fn->ref, in->dst.reg);
    extend_life(fn, reg_operand(reg));
  } else {
    note_of(fn, reg)->kills_cleared = false;
  }
  erase(fn, in->ref);
  MIRReplaceRegister(fn->ref, in->dst.reg, reg);
}

/* Notes what later instructions need to know of this one. */
static void pass_over(struct function *fn, MIRInstrRef ref) {
  struct fold *fold = fold_of(fn);
  MIROperand moved = moved_value(ref);
  bool is_sequence = MIRGetOpcode(ref) == REG_SEQUENCE;
  MIROperand dst = is_present(moved) || is_sequence ? MIRGetOperand(ref, 0) : NO_OPERAND;
  if (is_virtual(dst)) {
    struct def_note *note = note_of(fn, dst.reg);
    note->def = ref;
    /* A splat is as old as the moves that it is made of. */
    note->position = is_sequence ? 0 : fold->position;
    note->exec_writes = fold->exec_writes;
    note->had_one_use = is_frame_index(moved) && only_use(fn, dst.reg).instr;
    return;
  }
  fold->saw_stack_sum |= is_stack_sum(fn, ref);
  if (writes(ref, reg_operand(EXEC)))
    fold->exec_writes++;
  if (is_reg(dst) && dst.reg == M0)
    fold->m0 = is_physical(moved) || moved.undef || dst.dead ? NO_OPERAND : moved;
  else if (is_present(fold->m0) && writes(ref, reg_operand(M0)))
    fold->m0 = NO_OPERAND;
}

static void erase_bypassed_sequence(struct function *fn) {
  MIROperand tuple = fold_of(fn)->bypassed;
  MIRInstrRef def = def_of(fn, tuple);
  if (def && MIRGetOpcode(def) == REG_SEQUENCE && is_unused(fn, tuple.reg))
    erase(fn, def);
  fold_of(fn)->bypassed = NO_OPERAND;
}

static void offer_instr(struct function *fn, struct rule *table, MIRInstrRef ref) {
  struct instr in;
  read_instr(fn, ref, &in);
  apply_first_rule(fn, table, &in);
}

static void fold_block(struct function *fn, MIRBlockRef block) {
  fold_of(fn)->m0 = NO_OPERAND;
  for (MIRInstrRef ref = MIRGetFirstInstr(block), next; ref; ref = next) {
    fold_of(fn)->position++;
    fold_into(fn, ref);
    next = apply_rules_at(fn, ref);
    if (!was_erased(fn))
      pass_over(fn, ref);
    erase_bypassed_sequence(fn);
  }
  for (MIRInstrRef ref = MIRGetFirstInstr(block); ref && MIRGetOpcode(ref) == PHI;
       ref = MIRGetNextInstr(ref))
    offer_instr(fn, merged_phi_rules, ref);
}

static void fold_leftover_copies(struct function *fn, MIRBlockRef block) {
  for (MIRInstrRef ref = MIRGetFirstInstr(block), next; ref; ref = next) {
    next = MIRGetNextInstr(ref);
    if (MIRGetOpcode(ref) == COPY)
      offer_instr(fn, stack_sum_rules, ref);
  }
}

static void fold_operands(struct function *fn) {
  if (!fn->is.ssa) {
    MIREmitError(fn->ref, "gcn-fold-operands needs a function in SSA form");
    return;
  }
  struct fold fold = {.note_count = MIRGetNumVirtualRegisters(fn->ref)};
  fold.notes = allocate(fold.note_count, sizeof *fold.notes);
  fold.last_phis = allocate(MIRGetNumBlockIDs(fn->ref), sizeof *fold.last_phis);
  fn->state = &fold;

  MIRBlockRef *blocks = allocate(MIRGetNumBlockIDs(fn->ref), sizeof *blocks);
  unsigned count = MIRGetBlocksDepthFirst(fn->ref, blocks);
  for (unsigned i = 0; i < count; i++)
    fold_block(fn, blocks[i]);
  for (unsigned i = 0; i < count && fold.saw_stack_sum; i++)
    fold_leftover_copies(fn, blocks[i]);

  free(blocks);
  free(fold.notes);
  free(fold.last_phis);
  free(fold.exits_divergently);
  MIRDisposeCycles(fold.cycles);
  fn->state = NULL;
}

const struct pass fold_operands_pass = {
    .name = "gcn-fold-operands",
    .title = "GCN Fold Operands",
    .rules = (struct rule *const[]){high_half_rules, packed_rules, move_rules, stack_operand_rules,
                                    operand_rules, shared_literal_rules, arithmetic_rules,
                                    output_modifier_rules, plain_move_rules, agpr_rules,
                                    merged_phi_rules, stack_sum_rules, NULL},
    .run = fold_operands,
    .optional = true,
};
