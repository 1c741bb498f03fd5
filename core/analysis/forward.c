#include "core/analysis/forward.h"
#include "core/analysis/liveness.h"
#include "core/analysis/memory.h"

#include <string.h>

const struct block *visited_predecessor(struct function *fn, const struct block *block,
                                        unsigned index) {
  const struct block *from = block_of(fn, MIRGetPredecessor(block->ref, index));
  bool is_reachable = from->tree_size;
  return is_reachable && from->index < block->index ? from : NULL;
}

static bool has_backward_edge(struct function *fn, const struct block *block) {
  for (unsigned i = MIRGetNumPredecessors(block->ref); block->loop && i-- > 0;)
    if (block_of(fn, MIRGetPredecessor(block->ref, i))->index >= block->index)
      return true;
  return false;
}

/* By the index of each loop's header. */
static struct reg_set **sum_up_loops(struct function *fn) {
  const struct cfg *cfg = cfg_of(fn);
  struct reg_set **sets = NEW(fn, struct reg_set *, cfg->count);
  for (unsigned i = 0; i < cfg->count; i++) {
    for (const struct loop *loop = cfg->order[i]->loop; loop; loop = loop->parent) {
      struct reg_set **set = &sets[loop->header->index];
      *set = *set ? *set : NEW(fn, struct reg_set, 1);
      if (!add_registers(*set, written_in(fn, cfg->order[i]->ref)))
        break;
    }
  }
  return sets;
}

const struct reg_set *written_round_loop(struct function *fn, const struct block *block,
                                         struct reg_set ***loops) {
  if (!has_backward_edge(fn, block))
    return NULL;
  /* What the forward edges bring says nothing of a loop's other entries. */
  if (block->loop->header != block || block->loop->is_irreducible)
    return memset(NEW(fn, struct reg_set, 1), 0xff, sizeof(struct reg_set));
  *loops = *loops ? *loops : sum_up_loops(fn);
  return (*loops)[block->index];
}
