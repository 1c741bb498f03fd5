/* Keeping a store out of the clause of the loads behind it.
 *
 *   buffer_store_dword v0, v5, ...      buffer_store_dword v0, v5, ...
 *   buffer_load_dword v0, v6, ...       v_mov_b32 v2, v40
 *   s_nop 0                         ->  buffer_load_dword v0, v6, ...
 *   buffer_load_dword v1, v7, ...       buffer_load_dword v1, v7, ...
 *   v_mov_b32 v2, v40
 *
 * With XNACK, a run of memory instructions may be replayed as a whole, so none of them may write a
 * register that another reads. Where one does, LLVM cuts the run with an s_nop. */
#include "core/analysis/known-values.h"
#include "passes/late/late.h"

static bool follows_store_and_bundle(struct function *fn, MIRInstrRef move) {
  (void)fn;
  MIRInstrRef bundle = MIRGetPreviousInstr(move);
  MIRInstrRef store = bundle && MIRGetOpcode(bundle) == BUNDLE ? MIRGetPreviousInstr(bundle) : NULL;
  unsigned opcode = store ? MIRGetOpcode(store) : KILL;
  /* Cache controls pass too, but they name no VGPR, and so need no cut. */
  return has_trait(opcode, IS_BUFFER | IS_FLAT) && !has_trait(opcode, MAY_LOAD);
}

static bool needs_cut(const struct function *fn, MIRInstrRef store, MIRInstrRef loads) {
  for (unsigned i = MIRGetNumOperands(store); i-- > 0;)
    if (is_vgpr(fn, MIRGetOperand(store, i)) && writes(loads, MIRGetOperand(store, i)))
      return true;
  return false;
}

/* In front of the loads, such a move would make them wait. */
static bool copies_loaded_value(MIRInstrRef move, MIROperand source) {
  enum { LOAD_DISTANCE = 32 };
  for (unsigned distance = 0; distance < LOAD_DISTANCE && is_reg(source); distance++) {
    move = MIRGetPreviousInstr(move);
    if (!move || writes(move, source))
      return move && accesses_memory(MIRGetOpcode(move));
  }
  return false;
}

static bool move_between(struct edit *edit, struct instr *in) {
  MIRInstrRef loads = MIRGetPreviousInstr(in->ref), store = MIRGetPreviousInstr(loads);
  struct move move;
  /* To overwrite a store's data at once takes an s_nop too. */
  if (!needs_cut(edit->fn, store, loads) || !read_move(edit->fn, in->ref, &move) ||
      reads(store, in->dst) || copies_loaded_value(in->ref, in->src[0]))
    return false;
  move_before(edit, in->ref, loads);
  add_cost(edit, loads, (struct cost){.other_slots = -1, .bytes = -4});
  return true;
}

static bool may_replay(const struct function *fn) {
  return has_feature(fn, FEATURE_xnack_support);
}

struct rule clause_rules[] = {
    {"move-between-store-and-loads", "A move takes the place of the s_nop that would cut a clause",
     EXTRA, OPCODES(S_MOV_B32, S_MOV_B64, S_MOVK_I32, V_MOV_B32_e32, V_MOV_B64_e32),
     .wanted = may_replay, .prefilter = follows_store_and_bundle, .propose = move_between},
    END_OF_RULES};
