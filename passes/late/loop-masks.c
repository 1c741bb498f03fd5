/* Fewer scalar instructions at the end of a loop that lanes leave at different times.
 *
 *   s_mov_b64 s[4:5], 0                  s_mov_b64 s[4:5], exec
 * loop:                                loop:
 *   s_and_b64 s[6:7], exec, s[8:9]
 *   s_or_b64 s[4:5], s[6:7], s[4:5]  ->
 *   s_andn2_b64 exec, exec, s[4:5]       s_andn2_b64 exec, exec, s[8:9]
 *   s_cbranch_execnz loop                s_cbranch_execnz loop
 *   s_or_b64 exec, exec, s[4:5]          s_or_b64 exec, exec, s[4:5]
 *
 * Stock gathers the lanes that have left. In the end those are all that came in, unless one is
 * killed on the way. */
#include "core/analysis/lanes.h"
#include "passes/late/late.h"
#include "passes/late/loop-entry.h"

struct rule loop_mask_rules[] = {
    {"whole-mask-at-loop", "A loop saves EXEC once, and does not gather the lanes that leave",
     .group = EXTRA},
    END_OF_RULES};

/* Whether the lanes that `narrow` leaves on are the only ones that go round again. */
static bool feeds_backward_edges(struct function *fn, const struct loop *loop,
                                 const struct mask_def *narrow) {
  for (unsigned i = MIRGetNumPredecessors(loop->header->ref); i-- > 0;) {
    MIRBlockRef from = MIRGetPredecessor(loop->header->ref, i);
    if (from != loop->entry->ref && lanes_at_end(fn, from) != narrow->dst_lanes)
      return false;
  }
  return true;
}

/* Whether `narrow` is followed at once by a branch that leaves the loop if no lane is left. */
static bool leaves_when_empty(struct function *fn, const struct loop *loop, MIRInstrRef narrow) {
  MIRInstrRef branch = MIRGetNextInstr(narrow);
  MIRBlockRef block = MIRGetInstrBlock(narrow);
  unsigned opcode = branch ? MIRGetOpcode(branch) : KILL, staying = 0;
  if (opcode != S_CBRANCH_EXECZ && opcode != S_CBRANCH_EXECNZ)
    return false;
  for (unsigned i = MIRGetNumSuccessors(block); i-- > 0;)
    staying += loop_contains(loop, block_of(fn, MIRGetSuccessor(block, i)));
  bool stays = loop_contains(loop, block_of(fn, (MIRBlockRef)MIRGetOperand(branch, 0).ref));
  return staying < MIRGetNumSuccessors(block) && stays == (opcode == S_CBRANCH_EXECNZ);
}

/* The instruction that makes `mask` for `user`, if it is this operation, in the same lanes. */
static MIRInstrRef mask_source(struct function *fn, MIRInstrRef user, MIROperand mask,
                               enum mask_operation operation) {
  MIRInstrRef ref = reaching_def(fn, user, mask);
  return ref && MIRGetOpcode(ref) == mask_opcode(fn, operation) && same_lanes(fn, ref, user) ? ref
                                                                                             : NULL;
}

struct latch {
  const struct loop *loop;
  MIRInstrRef gather, narrow;
  MIROperand gathered;
  struct start_value start;
  bool is_restored; /* the gathered lanes are read behind the loop */
};

/* `and`, unless it is NULL, goes too. */
static bool narrow_by(struct function *fn, const struct latch *latch, MIROperand leaving,
                      MIRInstrRef and) {
  struct edit *edit = begin_edit(fn, loop_mask_rules, latch->gather);
  erase(edit, latch->gather);
  if (and)
    erase(edit, and);
  set_operand(edit, latch->narrow, 2, as_source(leaving));
  keeps_value(edit, EXEC);
  if (!latch->start.is_shared)
    erase(edit, latch->start.move);
  if (latch->is_restored)
    insert_after(edit, end_of_entry(latch->loop),
                 &(struct instr){.opcode = mask_opcode(fn, MASK_MOVE),
                                 .dst = latch->gathered,
                                 .src = {reg_operand(fn->exec)}});
  keeps_value(edit, latch->gathered.reg);
  return commit(edit);
}

static bool whole_mask_at_loop(struct function *fn, const struct loop *loop,
                               const struct mask_def *def) {
  if (def->operation != MASK_AND_NOT || def->dst != fn->exec || def->src[0] != fn->exec ||
      !loop->entry || !feeds_backward_edges(fn, loop, def))
    return false;
  struct latch latch = {loop, .narrow = def->ref, .gathered = reg_operand(def->src[1])};
  latch.gather = mask_source(fn, def->ref, latch.gathered, MASK_OR);
  if (!latch.gather)
    return false;
  unsigned n = same_register(MIRGetOperand(latch.gather, 1), latch.gathered), exits;
  MIROperand leaving = MIRGetOperand(latch.gather, 1 + n);
  MIRInstrRef and = mask_source(fn, latch.gather, leaving, MASK_AND);
  unsigned condition = and ? anded_with_exec(fn, and) : 0;
  struct instr compare;
  if (!same_register(MIRGetOperand(latch.gather, 2 - n), latch.gathered) ||
      !(condition || read_compare(fn, latch.gather, leaving, &compare)))
    return false;
  latch.start = start_value_of(fn, loop, latch.gathered);
  latch.is_restored = is_live_at_exit(fn, loop, latch.gathered, &exits);
  unsigned entering = lanes_at_start(fn, loop->header->ref);
  if (!latch.start.move || latch.start.value != 0 || !lanes_within(fn, def->active, entering))
    return false;
  if (latch.is_restored && (def->active != entering || exits != 1 || !end_of_entry(loop) ||
                            !leaves_when_empty(fn, loop, def->ref)))
    return false;
  return is_private(fn, loop, latch.gathered, latch.gather, def->ref) &&
         ((condition && narrow_by(fn, &latch, MIRGetOperand(and, condition), and)) ||
          narrow_by(fn, &latch, leaving, NULL));
}

static bool has_and_not(const struct function *fn, MIRBlockRef block) {
  FOR_EACH_INSTR(ref, block) {
    if (MIRGetOpcode(ref) == mask_opcode(fn, MASK_AND_NOT))
      return true;
  }
  return false;
}

/* The lanes behind a loop are known only once it has this form, so outer loops take more rounds. */
void simplify_loop_masks(struct function *fn) {
  enum { MAX_ROUNDS = 4 };
  bool frees_outer = true;
  restart_lane_sets(fn);
  for (unsigned round = 0; frees_outer && round < MAX_ROUNDS; round++) {
    bool changed = frees_outer = false;
    for (unsigned i = 0; i < cfg_of(fn)->count; i++) {
      const struct block *block = cfg_of(fn)->order[i];
      if (!block->loop || shortcut(!has_and_not(fn, block->ref)))
        continue;
      const struct mask_def *last = first_mask_def(fn, block->ref);
      while (last && last->next)
        last = last->next;
      if (last && whole_mask_at_loop(fn, block->loop, last)) {
        changed = true;
        frees_outer |= block->loop->parent != NULL;
      }
    }
    if (changed)
      refresh_liveness(fn);
    if (frees_outer)
      restart_lane_sets(fn);
  }
}
