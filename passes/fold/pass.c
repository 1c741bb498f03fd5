/* gcn-fold-operands: moves constants and copied registers into the instructions that use them.
 *
 *   llc -load-pass-plugin=libgcnpasses.so -mtriple=amdgcn -run-pass=gcn-fold-operands in.mir
 *
 * One walk over SSA form meets each def before its uses, so a chain of moves collapses link by
 * link. Each instruction goes to the rules for whole instructions, each of which leaves fewer
 * instructions, a move in place of arithmetic, or fewer values in VGPRs. If it then is a move, each
 * of its uses goes to the operand rules, once. So where candidates compete for the literal or the
 * constant bus, the oldest move comes first, whose register has been live the longest. */
#include "passes/fold/candidates.h"
#include "passes/fold/rules.h"
#include "passes/passes.h"
#include "shim/host.h"

static bool fold_candidate(struct function *fn, MIRInstrRef user,
                           const struct candidate *candidate) {
  struct fold *fold = fn->state;
  struct instr in;
  read_instr(fn, user, &in);
  fold->candidate = candidate;
  if (in.opcode != COPY)
    return (is_imm(candidate->value) && shortcut(has_trait(in.opcode, IS_VOP3P | IS_PACKED)) &&
            apply_first_rule(fn, packed_rules, &in)) ||
           (is_frame_index(candidate->value) && apply_first_rule(fn, stack_operand_rules, &in)) ||
           apply_first_rule(fn, operand_rules, &in);
  bool is_folded = apply_first_rule(fn, move_rules, &in);
  *took_candidate(fn, in.dst) |= is_folded;
  return is_folded;
}

/* Whether `use` still reads `reg`, in an operand that can take something else. SDWA picks bytes out
 * of its sources, which a folded constant would have to account for. */
static bool is_open(const struct function *fn, MIRUse use, unsigned reg) {
  unsigned opcode = MIRGetOpcode(use.instr);
  return use.index < layout_of(opcode)->slot_count && !has_trait(opcode, IS_VARIADIC | IS_SDWA) &&
         MIRGetRegister(use.instr, use.index) == reg && !MIRIsBundled(use.instr) &&
         (opcode == COPY || MIRGetOperandClass(fn->ref, opcode, use.index) != MIRNoClass);
}

/* `move` is a move or a REG_SEQUENCE. It goes with its last use. */
static void fold_into_users(struct function *fn, MIRInstrRef move) {
  struct fold *fold = fn->state;
  unsigned reg = MIRGetRegister(move, 0), count;
  MIROperand value = moved_value(move);
  if (!(reg & MIR_VIRTUAL_REGISTER) || shortcut(is_reg(value) && !is_unchanging(fn, value)))
    return;
  while ((count = MIRGetUses(fn->ref, reg, fold->uses, fold->capacity)) == fold->capacity)
    fold->uses = NEW(fn, MIRUse, fold->capacity = 4 * fold->capacity + 8);
  fold->had_one_use = count == 1;
  for (const MIRUse *use = fold->uses; use < fold->uses + count; use++) {
    if (!is_open(fn, *use, reg))
      continue;
    struct candidate candidate = {MIRGetOperand(use->instr, use->index), value, move, use->index};
    if (find_constant(fn, use->instr, &candidate) && fold_candidate(fn, use->instr, &candidate))
      continue;
    candidate.value = value;
    candidate.move = move;
    if (find_copied(fn, use->instr, &candidate))
      fold_candidate(fn, use->instr, &candidate);
  }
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
    next = apply_rules_at(fn, ref);
    /* A rule may have put a sequence in its place. */
    if (was_erased(fn)) {
      ref = next ? MIRGetPreviousInstr(next) : MIRGetLastInstr(block);
      if (!ref || MIRGetOpcode(ref) != REG_SEQUENCE)
        continue;
    }
    has_stack_sum |= is_stack_sum(fn, ref);
    if (has_trait(MIRGetOpcode(ref), IS_MOVE) || MIRGetOpcode(ref) == REG_SEQUENCE)
      fold_into_users(fn, ref);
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
  fold->took_candidate = NEW(fn, bool, fold->register_count + 1);

  MIRBlockRef *blocks = NEW(fn, MIRBlockRef, MIRGetNumBlockIDs(fn->ref));
  unsigned count = MIRGetBlocksDepthFirst(fn->ref, blocks);
  bool has_stack_sum = false;
  for (unsigned i = 0; i < count; i++)
    has_stack_sum |= fold_block(fn, blocks[i]);
  for (unsigned i = 0; i < count && shortcut(has_stack_sum); i++) {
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
