/* What the files of gcn-hoist-and-rename and gcn-shrink-late share. */
#ifndef GCN_LATE_LATE_H
#define GCN_LATE_LATE_H

#include "core/analysis/lane-sets.h"
#include "core/rewrite/edit.h"

extern struct rule copy_rules[], invariant_rules[], loop_mask_rules[], loop_counter_rules[],
    mask_logic_rules[], exec_mask_rules[], known_value_rules[], compare_rules[], move_pair_rules[],
    clause_rules[], mask_bound_rules[], sharing_rules[], spelling_rules[], half_pair_rules[],
    shared_pc_rules[];

/* These rules need a walk of their own. */
void hoist_invariants(struct function *fn);
void simplify_loop_masks(struct function *fn);
void simplify_exec_masks(struct function *fn);
void drop_repeated_maskings(struct function *fn);
void reuse_known_values(struct function *fn);
void share_constants(struct function *fn);
void spell_constants(struct function *fn);

/* Whether the opcode is v_cmp or v_cmpx, in any encoding. */
static inline bool is_compare(unsigned opcode) {
  unsigned short_form = opcode_info(opcode)->short_form;
  return has_trait(short_form == NO_OPCODE ? opcode : short_form, IS_VOPC);
}

/* The index of m in `s_and d, m, exec`, in either order; 0 for any other instruction. */
static inline unsigned anded_with_exec(const struct function *fn, MIRInstrRef ref) {
  if (MIRGetOpcode(ref) != mask_opcode(fn, MASK_AND))
    return 0;
  return MIRGetRegister(ref, 1) == fn->exec ? 2 : MIRGetRegister(ref, 2) == fn->exec;
}

/* Whether its results depend on nothing but its operands, lane by lane, and so neither on where it
 * stands nor on what its destination held. */
static inline bool is_movable(MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref);
  return is_pure(ref) && !has_extra_operands(ref) && !reads_other_lanes(opcode) &&
         !has_trait(opcode, IS_MFMA) && !is_conditional_move(opcode) &&
         !opcode_in(opcode, OPCODES(V_PK_FMAC_F16_e32, S_GETPC_B64, S_GETPC_B64_pseudo));
}

/* Whether the instruction sets the mask of its block's branch to 0 or -1. LLVM later folds such a
 * branch, which saves more than any rule here. */
bool decides_branch(const struct function *fn, MIRInstrRef ref);

/* Reads the compare, or v_cmp_class, that makes `mask` for `user` in the same lanes. */
bool read_compare(struct function *fn, MIRInstrRef user, MIROperand mask, struct instr *compare);
/* Tries compare-into-exec on an s_and_saveexec whose result holds EXEC already. */
bool compare_without_save(struct function *fn, MIRInstrRef ref);
/* Tries compare-behind-save. Afterwards the lanes must be traced again. */
bool compare_behind_save(struct function *fn, MIRInstrRef save);

#endif
