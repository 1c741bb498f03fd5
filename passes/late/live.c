/* Liveness, computed from the instructions and handed back to LLVM where a rewrite changed it. */
#include "passes/late/code.h"

#include <string.h>

static struct places live_at_return(const struct function *fn) {
  struct places live = {{0}};
  for (const uint16_t *reg = MIRGetCalleeSavedRegisters(fn->ref); reg && *reg; reg++)
    add_run(&live, run_of(*reg));
  return live;
}

/* Returns whether the block's live-in set changed. */
static bool walk_backward(struct code *code, struct block *block, const struct places *returned) {
  struct places live = {{0}};
  for (unsigned i = 0; i < block->successor_count; i++)
    add_places(&live, &code->blocks[block->successors[i]].live_in);
  for (unsigned i = block->end; i-- > block->first;) {
    struct step *step = &code->steps[i];
    step->live_after = live;
    remove_places(&live, &step->writes);
    add_places(&live, &step->reads);
    if (has_trait(step->opcode, IS_RETURN))
      add_places(&live, returned);
  }
  bool changed = memcmp(&live, &block->live_in, sizeof live) != 0;
  block->live_in = live;
  return changed;
}

void update_liveness(struct code *code) {
  if (code->liveness_is_current)
    return;
  code->liveness_is_current = true;
  struct places returned = live_at_return(code->fn);
  for (unsigned b = 0; b < code->block_count; b++)
    code->blocks[b].live_in = (struct places){{0}};

  /* Only a nest of loops is walked more than once. */
  for (unsigned end = code->block_count; end > 0;) {
    unsigned nest = code->blocks[end - 1].nest_first, first = nest == NO_INDEX ? end - 1 : nest;
    bool again = false;
    for (unsigned b = end; b-- > first;)
      again |= walk_backward(code, &code->blocks[b], &returned) && code->blocks[b].is_loop_header;
    if (!again)
      end = first;
  }
}

static void add_live_ins(const struct code *code, const struct block *block) {
  struct places missing = block->live_in;
  keep_places(&missing, &code->prolonged);
  if (next_place(&missing, 0) == NO_PLACE)
    return;
  struct places listed = {{0}};
  for (unsigned i = MIRGetNumLiveIns(block->ref); i-- > 0;) {
    /* A tuple may be listed with only some of its parts live. */
    unsigned reg = MIRGetLiveIn(block->ref, i);
    if (register_table[reg].unit_count == 2)
      add_run(&listed, run_of(reg));
  }
  remove_places(&missing, &listed);
  for (unsigned p = next_place(&missing, 0); p != NO_PLACE; p = next_place(&missing, p + 1))
    MIRAddLiveIn(block->ref, register_in(p).reg);
}

static void clear_flags(const struct code *code, const struct step *step) {
  struct places live = step->live_after;
  keep_places(&live, &code->prolonged);
  if (!places_meet(&step->reads, &live) && !places_meet(&step->writes, &live))
    return;
  struct places surviving = live;
  remove_places(&surviving, &step->writes);

  for (unsigned i = MIRGetNumOperands(step->ref); i-- > 0;) {
    MIRGlance glance = MIRGlanceAtOperand(step->ref, i);
    if (!glance.is_last || !has_any_of(glance.is_def ? &live : &surviving, run_of(glance.value)))
      continue;
    MIROperand op = MIRGetOperand(step->ref, i);
    if (step->opcode == BUNDLE && op.kill)
      MIRClearKillFlags(code->fn->ref, op.reg); /* the only way to the flags inside */
    op.kill = op.dead = false;
    MIRSetOperand(step->ref, i, op);
  }
}

void publish_liveness(struct code *code) {
  if (next_place(&code->prolonged, 0) == NO_PLACE)
    return;
  update_liveness(code);
  for (unsigned b = 0; b < code->block_count; b++)
    add_live_ins(code, &code->blocks[b]);
  for (unsigned i = 0; i < code->step_count; i++)
    if (code->steps[i].ref)
      clear_flags(code, &code->steps[i]);
}
