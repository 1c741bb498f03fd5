/* Fewer scalar instructions around divergent branches.
 *
 *   s_and_saveexec_b64 s[4:5], vcc            s_and_saveexec_b64 s[4:5], vcc
 *   s_xor_b64 s[4:5], exec, s[4:5]
 *     ; then                                    ; then
 *   s_andn2_saveexec_b64 s[4:5], s[4:5]  ->   s_andn2_b64 exec, s[4:5], exec
 *     ; else, ending in an inner if             ; else, ending in an inner if
 *   s_or_b64 exec, exec, s[6:7]
 *   s_or_b64 exec, exec, s[4:5]               s_or_b64 exec, exec, s[4:5]
 *
 * Stock saves the lanes that skip the `then` block. To save all the lanes that reach the `if` is
 * cheaper, and right wherever no lane is killed before the saved mask is read. */
#include "core/analysis/cfg.h"
#include "passes/late/late.h"

enum {
  WHOLE_MASK_AT_IF,
  WHOLE_MASK_AT_ELSE,
  DROP_INNER_RESTORE,
  DROP_REPEATED_SAVE,
  DROP_DEAD_SAVE,
  NARROW_SAVED_MASK
};

struct rule exec_mask_rules[] = {
    {"whole-mask-at-if", "An if saves all of EXEC, and needs no s_xor", .group = EXTRA},
    {"whole-mask-at-else", "An else leaves the whole saved mask in its register", .group = EXTRA,
     .prepares = true},
    {"drop-inner-restore", "A write of EXEC goes if a wider restore follows", .group = EXTRA},
    {"drop-repeated-save", "A lane mask is not written where it already is", .group = EXTRA},
    {"drop-dead-save", "EXEC is not saved where nothing restores it", .group = EXTRA},
    {"narrow-saved-mask", "EXEC is not restored only to be narrowed again", .group = EXTRA},
    END_OF_RULES};

static struct edit *begin_erasing(struct function *fn, unsigned rule, const struct mask_def *def) {
  struct edit *edit = begin_edit(fn, &exec_mask_rules[rule], def->ref);
  erase(edit, def->ref);
  keeps_value(edit, EXEC);
  return edit;
}

/* ---- Saving the whole mask ---- */

/* s_and_saveexec_b64 s[2:3], vcc  ->  s_and_saveexec_b64 s[4:5], vcc
 * s_xor_b64 s[4:5], exec, s[2:3] */
static bool whole_mask_at_if(struct function *fn, const struct mask_def *xor) {
  unsigned whole = xor->src[xor->src_lanes[1] == outer_lanes(fn, xor->dst_lanes)];
  if (whole == fn->exec)
    return false;
  struct edit *edit = begin_erasing(fn, WHOLE_MASK_AT_IF, xor);
  if (whole == xor->dst) {
    keeps_value(edit, whole);
    return commit(edit);
  }
  MIRInstrRef save = reaching_def(fn, xor->ref, reg_operand(whole));
  return save && set_operand(edit, save, 0, MIRGetOperand(xor->ref, 0)) && commit(edit);
}

/* s_andn2_saveexec_b64 s[4:5], s[4:5]  ->  s_andn2_b64 exec, s[4:5], exec
 * It saves nothing by itself, but lets the next two rules fire. */
static void whole_mask_at_else(struct function *fn, const struct mask_def *def) {
  struct instr in;
  read_instr(fn, def->ref, &in);
  in.dst = reg_operand(fn->exec);
  become(&in, mask_opcode(fn, MASK_AND_NOT), as_source(in.src[0]), in.dst);
  in.scc_dead = is_dead_after(fn, def->ref, SCC);
  struct edit *edit = begin_edit(fn, &exec_mask_rules[WHOLE_MASK_AT_ELSE], def->ref);
  keeps_value(edit, EXEC);
  keeps_value(edit, def->dst);
  if (replace(edit, &in))
    commit(edit);
}

static bool save_whole_mask(struct function *fn, struct mask_def *def) {
  if (shortcut(def->operation != MASK_XOR && def->operation != MASK_AND_NOT_SAVEEXEC) ||
      def->dst == fn->exec || !may_hold_outer_lanes(fn, def))
    return false;
  if (def->operation == MASK_AND_NOT_SAVEEXEC && def->dst == def->src[0] && def->origin &&
      !def->origin->ref)
    whole_mask_at_else(fn, def);
  return def->operation == MASK_XOR && whole_mask_at_if(fn, def);
}

/* ---- Writes that are not needed ---- */

enum { REACH = 8 };

static bool ignores_exec(MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref);
  return opcode == S_BRANCH ||
         (has_trait(opcode, IS_SALU | IS_META) && !is_barrier(opcode) &&
          !reads_other_lanes(opcode) && !reads_or_writes(ref, reg_operand(EXEC)));
}

/* The next instruction that EXEC matters to, if it is near, on every path, and defines a mask. */
static const struct mask_def *next_exec_user(struct function *fn, const struct mask_def *def) {
  const struct block *block = block_of(fn, MIRGetInstrBlock(def->ref));
  MIRInstrRef ref = MIRGetNextInstr(def->ref);
  def = def->next;
  for (unsigned distance = 0; distance < REACH; distance++) {
    if (ref && !ignores_exec(ref))
      return def && def->ref == ref ? def : NULL;
    if (ref) {
      def = def && def->ref == ref ? def->next : def;
      ref = MIRGetNextInstr(ref);
      continue;
    }
    if (MIRGetNumSuccessors(block->ref) != 1)
      break;
    block = block_of(fn, MIRGetSuccessor(block->ref, 0));
    /* Round a loop, the same number may stand for other lanes. */
    if (block->loop && (block->loop->header == block || block->loop->is_irreducible))
      break;
    ref = MIRGetFirstInstr(block->ref);
    def = first_mask_def(fn, block->ref);
  }
  return NULL;
}

static bool is_restore(const struct function *fn, const struct mask_def *def) {
  return def->operation == MASK_OR && def->dst == fn->exec && def->src[0] == fn->exec;
}

/* s_or_b64 exec, exec, s[6:7]  ->  s_or_b64 exec, exec, s[4:5]
 * s_or_b64 exec, exec, s[4:5] */
static bool drop_inner_restore(struct function *fn, const struct mask_def *inner) {
  const struct mask_def *outer = next_exec_user(fn, inner);
  if (!outer || !is_restore(fn, outer) || outer->src[1] == fn->exec)
    return false;
  /* With or without the inner write, the outer one then gives exactly its saved mask. */
  if (!lanes_within(fn, inner->active, outer->src_lanes[1]) ||
      !lanes_within(fn, inner->dst_lanes, outer->src_lanes[1]))
    return false;
  return commit(begin_erasing(fn, DROP_INNER_RESTORE, inner));
}

/* s_or_b32 exec_lo, exec_lo, s4  ->  s_or_b32 exec_lo, exec_lo, s4
 * s_mov_b32 s4, exec_lo */
static bool drop_repeated_save(struct function *fn, const struct mask_def *save) {
  struct edit *edit = begin_erasing(fn, DROP_REPEATED_SAVE, save);
  keeps_value(edit, save->dst);
  return commit(edit);
}

static bool drop_write(struct function *fn, struct mask_def *def) {
  if (def->operation >= MASK_AND_SAVEEXEC)
    return def->operation == MASK_AND_SAVEEXEC && def->changes_nothing &&
           compare_without_save(fn, def->ref);
  return def->dst == fn->exec ? drop_inner_restore(fn, def)
                              : def->changes_nothing && drop_repeated_save(fn, def);
}

/* s_or_b64 exec, exec, s[4:5]        ->  s_and_b64 exec, s[4:5], s[6:7]
 * s_and_saveexec_b64 s[4:5], s[6:7] */
static bool narrow_saved_mask(struct function *fn, struct mask_def *restore) {
  if (!is_restore(fn, restore) || restore->dst_lanes != restore->src_lanes[1])
    return false;
  const struct mask_def *next = next_exec_user(fn, restore);
  if (!next || MIRGetInstrBlock(next->ref) != MIRGetInstrBlock(restore->ref))
    return false;
  struct edit *edit = begin_erasing(fn, NARROW_SAVED_MASK, restore);
  struct instr in;
  read_instr(fn, next->ref, &in);
  if (next->operation == MASK_AND_SAVEEXEC && next->changes_nothing && next->src[0] != fn->exec) {
    keeps_value(edit, next->dst);
    in.opcode = mask_opcode(fn, MASK_AND);
    in.src[1] = in.src[0];
    in.src[0] = as_source(in.dst);
    in.dst = reg_operand(fn->exec);
  }
  for (unsigned n = 0; n < 2; n++)
    if (in.src[n].reg == fn->exec)
      in.src[n] = reg_operand(restore->src[1]);
  return in.dst.reg == fn->exec && replace(edit, &in) && commit(edit);
}

/* s_mov_b32 s4, exec_lo  ->  v_cmpx_eq_u32 1, v0
 * v_cmpx_eq_u32 1, v0
 * drop-inner-restore leaves these behind. */
static bool drop_dead_save(struct function *fn, struct mask_def *save) {
  if (save->operation != MASK_MOVE || save->src[0] != fn->exec ||
      !is_dead_after(fn, save->ref, save->dst))
    return false;
  return commit(begin_erasing(fn, DROP_DEAD_SAVE, save));
}

/* Offers each mask_def to `rewrite`, which returns whether it no longer describes its instruction.
 * Returns whether that happened to any. */
static bool for_each_mask_def(struct function *fn,
                              bool (*rewrite)(struct function *fn, struct mask_def *def)) {
  bool changed = false;
  for (unsigned i = 0; i < cfg_of(fn)->count; i++) {
    for (struct mask_def *def = first_mask_def(fn, cfg_of(fn)->order[i]->ref); def;
         def = def->next) {
      bool is_gone = def->ref && rewrite(fn, def);
      def->ref = is_gone ? NULL : def->ref;
      changed |= is_gone;
    }
  }
  return changed;
}

static bool split_conditions(struct function *fn, struct mask_def *save) {
  bool changed = false;
  while (compare_behind_save(fn, save->ref))
    changed = true;
  return changed;
}

/* Only the first two walks change what a saved mask holds, or the lanes of a vector instruction. */
void simplify_exec_masks(struct function *fn) {
  bool changed = for_each_mask_def(fn, save_whole_mask);
  if (for_each_mask_def(fn, split_conditions) || changed)
    restart_lane_sets(fn);
  if (for_each_mask_def(fn, drop_write))
    refresh_liveness(fn);
  for_each_mask_def(fn, narrow_saved_mask);
  for_each_mask_def(fn, drop_dead_save);
}
