/* Keeping a store out of the clause of the loads behind it.
 *
 * With XNACK, a run of memory instructions may be replayed as a whole, so none of them may write a
 * register that another reads. Where one does, LLVM cuts the run with an s_nop, between the loads.
 */
#include "passes/late/stages.h"

struct rule clause_rules[] = {{"move-between-store-and-loads",
                               "A move takes the place of the s_nop that would cut a clause",
                               .group = EXTRA},
                              END_OF_RULES};

enum { REACH = 4, LOAD_DISTANCE = 32 };

static bool is_vector_store(const struct step *step) {
  return has_trait(step->opcode, IS_BUFFER | IS_FLAT) && has_trait(step->opcode, MAY_STORE) &&
         !has_trait(step->opcode, MAY_LOAD);
}

/* Whether the step is a bundle of loads into VGPRs, one of which the store reads. */
static bool needs_cut(const struct step *store, const struct step *loads) {
  return loads->opcode == BUNDLE && is_vgpr_place(next_place(&loads->writes, 0)) &&
         places_meet(&loads->writes, &store->reads);
}

/* The move must not make the loads wait for an earlier load. */
static bool waits_for_load(const struct code *code, const struct step *store,
                           const struct step *move) {
  unsigned earlier = store - start_of_block(code, store);
  for (unsigned back = 1; back <= earlier && back < LOAD_DISTANCE; back++)
    if (places_meet(&(store - back)->writes, &move->reads))
      return is_memory_access(store - back);
  return false;
}

static bool can_pass(const struct step *move, const struct step *other) {
  return !places_meet(&move->writes, &other->reads) &&
         !places_meet(&move->writes, &other->writes) && !places_meet(&move->reads, &other->writes);
}

/* buffer_store_dword v0, v5, ...  ->  buffer_store_dword v0, v5, ...
 * buffer_load_dword v0, v6, ...       v_mov_b32 v2, v40
 * s_nop 0                             buffer_load_dword v0, v6, ...
 * buffer_load_dword v1, v7, ...       buffer_load_dword v1, v7, ...
 * v_mov_b32 v2, v40 */
static void move_between(struct code *code, struct step *store, const struct step *end) {
  struct step *move = store + 2;
  while (move < end && move - store <= REACH && !move->ref)
    move++;
  if (move == end || !move->move_width || !can_pass(move, store) || !can_pass(move, store + 1) ||
      waits_for_load(code, store, move) || !rule_fires(code->fn, &clause_rules[0], move->ref))
    return;
  MIRMoveInstr(move->ref, code->blocks[move->block].ref, store[1].ref);
  struct step loads = store[1];
  store[1] = *move;
  *move = loads;
  /* The move may have been the last reader of a register that the loads read too. */
  struct places shared = store[1].reads;
  keep_places(&shared, &loads.reads);
  remove_place(&shared, EXEC_PLACE);
  add_places(&code->prolonged, &shared);
  code->liveness_is_current = false;
}

void separate_stores_from_loads(struct code *code) {
  if (!has_feature(code->fn, FEATURE_xnack_support))
    return;
  for (const struct block *block = code->blocks; block < code->blocks + code->block_count; block++)
    for (unsigned i = block->first; i + 2 < block->end; i++)
      if (is_vector_store(&code->steps[i]) && needs_cut(&code->steps[i], &code->steps[i + 1]))
        move_between(code, &code->steps[i], &code->steps[block->end]);
}
