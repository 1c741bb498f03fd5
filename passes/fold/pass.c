/* gcn-fold-operands: moves constants and copied registers into the instructions that use them.
 *
 *   llc -load-pass-plugin=libgcnpasses.so -mtriple=amdgcn -run-pass=gcn-fold-operands in.mir
 *
 * One walk over SSA form meets each def before its uses, so a chain of moves collapses link by
 * link. At each instruction it tries every candidate with the operand rules, once, and then the
 * whole instruction with the other rules. Each of those leaves fewer instructions, a move in place
 * of arithmetic, or fewer values in VGPRs. */
#include "passes/fold/candidates.h"
#include "passes/fold/rules.h"
#include "passes/passes.h"
#include "shim/host.h"

static bool fold_candidate(struct function *fn, const struct instr *in) {
  const struct candidate *candidate = candidate_of(fn);
  if (in->opcode == COPY)
    return apply_first_rule(fn, move_rules, in);
  return MIRGetOperandClass(fn->ref, in->opcode, candidate->index) != MIRNoClass &&
         ((is_imm(candidate->value) && has_trait(in->opcode, IS_VOP3P | IS_PACKED) &&
           apply_first_rule(fn, packed_rules, in)) ||
          (is_frame_index(candidate->value) && apply_first_rule(fn, stack_operand_rules, in)) ||
          apply_first_rule(fn, operand_rules, in));
}

__attribute__((noinline)) static void fold_from(struct function *fn, MIRInstrRef ref,
                                                unsigned first) {
  struct candidate list[MAX_CANDIDATES], *end = list + find_candidates(fn, ref, first, list);
  struct fold *fold = fn->state;
  struct instr in;
  bool is_stale = true;
  for (struct candidate *candidate = list; candidate < end; candidate++) {
    fold->candidate = candidate;
    for (unsigned index = 0, count = layout_of(MIRGetOpcode(ref))->slot_count; index < count;
         index++) {
      if (MIRGetRegister(ref, index) != candidate->holder.reg ||
          MIRGetSubRegisterIndex(ref, index) != candidate->holder.subreg)
        continue;
      if (is_stale)
        read_instr(fn, ref, &in);
      candidate->index = index;
      is_stale = fold_candidate(fn, &in);
      fold->last_folded = is_stale ? ref : fold->last_folded;
      count = layout_of(MIRGetOpcode(ref))->slot_count;
    }
  }
}

static void fold_into(struct function *fn, MIRInstrRef ref) {
  unsigned index = 0, count = layout_of(MIRGetOpcode(ref))->slot_count;
  while (index < count && !passed_move(fn, MIRGetRegister(ref, index)))
    index++;
  if (index < count)
    fold_from(fn, ref, index);
}

static bool apply_table(struct function *fn, struct rule *table, MIRInstrRef ref) {
  struct instr in;
  read_instr(fn, ref, &in);
  return apply_first_rule(fn, table, &in);
}

/* Returns whether the block has a stack sum. */
static bool fold_block(struct function *fn, MIRBlockRef block) {
  bool has_stack_sum = false;
  for (MIRInstrRef ref = MIRGetFirstInstr(block), next; ref; ref = next) {
    fold_into(fn, ref);
    next = apply_rules_at(fn, ref);
    /* A rule may have put a sequence in its place. */
    if (was_erased(fn)) {
      ref = next ? MIRGetPreviousInstr(next) : MIRGetLastInstr(block);
      if (!ref || MIRGetOpcode(ref) != REG_SEQUENCE)
        continue;
    }
    note_move(fn, ref);
    has_stack_sum |= is_stack_sum(fn, ref);
  }
  for (MIRInstrRef ref = merged_phi_rules->wanted(fn) ? MIRGetFirstInstr(block) : NULL;
       ref && MIRGetOpcode(ref) == PHI;)
    if (!apply_table(fn, merged_phi_rules, ref))
      ref = MIRGetNextInstr(ref);
  return has_stack_sum;
}

static void fold_operands(struct function *fn) {
  if (fn->is.no_virtual_registers)
    return;
  if (!fn->is.ssa) {
    MIREmitError(fn->ref, "gcn-fold-operands needs a function in SSA form");
    return;
  }
  struct fold *fold = fn->state = NEW(fn, struct fold, 1);
  fold->register_count = MIRGetNumVirtualRegisters(fn->ref);
  fold->moves = NEW(fn, struct passed_move, fold->register_count);

  MIRBlockRef *blocks = NEW(fn, MIRBlockRef, MIRGetNumBlockIDs(fn->ref));
  unsigned count = MIRGetBlocksDepthFirst(fn->ref, blocks);
  bool has_stack_sum = false;
  for (unsigned i = 0; i < count; i++)
    has_stack_sum |= fold_block(fn, blocks[i]);
  for (unsigned i = 0; i < count && has_stack_sum; i++) {
    for (MIRInstrRef ref = MIRGetFirstInstr(blocks[i]), next; ref; ref = next) {
      next = MIRGetNextInstr(ref);
      if (MIRGetOpcode(ref) == COPY)
        apply_table(fn, stack_sum_rules, ref);
    }
  }
}

const struct pass fold_operands_pass = {
    .name = "gcn-fold-operands",
    .title = "GCN Fold Operands",
    .rules = (struct rule *const[]){high_half_rules, packed_rules, move_rules, stack_operand_rules,
                                    operand_rules, arithmetic_rules, output_modifier_rules,
                                    plain_move_rules, agpr_rules, merged_phi_rules, stack_sum_rules,
                                    NULL},
    .run = fold_operands,
    .optional = true,
};
