/* gcn-repair-hazards: the no-op that LLVM 22 leaves out behind a wide buffer store.
 *
 * buffer_store_dwordx4 v[2:5], v0, s[0:3], s5 offen        buffer_store_dwordx4 v[2:5], ...
 * v_lshlrev_b32 v2, 1, v0                             ->   s_nop 0
 *                                                          v_lshlrev_b32 v2, 1, v0
 *
 * On gfx942 and gfx950 such a store still reads its data in the next slot (LLVM's PR 197267). LLVM
 * 22 allows for that only if the offset is no register. Any change of the code can bring the two
 * together, so this runs behind LLVM's own hazard pass. */
#include "core/rewrite/edit.h"
#include "passes/passes.h"

/* Looks at the next instruction that is sure to take a slot. Inline assembly may be empty. */
static bool is_overwritten_at_once(MIRInstrRef store, MIROperand data) {
  MIRBlockRef block = MIRGetInstrBlock(store);
  for (MIRInstrRef ref = MIRGetNextInstr(store);; ref = MIRGetNextInstr(ref)) {
    while (!ref && (block = MIRGetNextBlock(block)))
      ref = MIRGetFirstInstr(block);
    if (!ref)
      return false;
    unsigned opcode = MIRGetOpcode(ref);
    if ((has_trait(opcode, IS_VALU) || is_assembly(opcode)) && writes(ref, data))
      return true;
    if (!has_trait(opcode, IS_META) && !is_assembly(opcode))
      return false;
  }
}

static bool nop_behind_store(struct edit *edit, struct instr *in) {
  const MIROperand *data = named_operand(in, NAME_vdata);
  return data && bits_of(edit->fn, *data) > 64 && is_overwritten_at_once(in->ref, *data) &&
         insert_after(edit, in->ref, &(struct instr){.opcode = S_NOP, .src = {imm_operand(0)}});
}

static struct rule rules[] = {{"nop-behind-store",
                               "A wide buffer store gets the slot that it needs to read its data",
                               REQUIRED, .traits = IS_BUFFER, .propose = nop_behind_store},
                              END_OF_RULES};

static void repair_hazards(struct function *fn) {
  if (has_feature(fn, FEATURE_gfx940_insts))
    apply_rules(fn);
}

const struct pass repair_hazards_pass = {"gcn-repair-hazards", "GCN repair hazards",
                                         (struct rule *const[]){rules, NULL},
                                         .run = repair_hazards};
