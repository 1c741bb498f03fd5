#include "core/analysis/forward.h"
#include "core/analysis/liveness.h"

#include <string.h>

__attribute__((noinline)) static void add_clobbers(MIRInstrRef call, struct dword_set *set) {
  struct reg_set read = {{0}}, written = {{0}};
  add_effects(call, &read, &written);
  struct dword_set clobbered = dwords_in(&written);
  add_all(set, &clobbered);
  set->sgprs |= VCC_BITS;
}

__attribute__((flatten)) void add_results(MIRInstrRef ref, struct dword_set *set) {
  for (unsigned i = MIRGetNumOperands(ref); i-- > 0;)
    if (MIRGetRegister(ref, i) && MIRIsDef(ref, i))
      add_dwords(set, MIRGetRegister(ref, i));
  if (has_trait(MIRGetOpcode(ref), IS_CALL))
    add_clobbers(ref, set);
}

const struct block *visited_predecessor(struct function *fn, const struct block *block,
                                        unsigned index) {
  const struct block *from = block_of(fn, MIRGetPredecessor(block->ref, index));
  bool is_reachable = from->tree_size;
  return is_reachable && from->index < block->index ? from : NULL;
}

/* Whether an edge leads back to the block from a later one. Those from `loop` do not count. */
static bool has_backward_edge(struct function *fn, const struct block *block,
                              const struct loop *loop) {
  for (unsigned i = MIRGetNumPredecessors(block->ref); block->loop && i-- > 0;) {
    const struct block *from = block_of(fn, MIRGetPredecessor(block->ref, i));
    if (from->index >= block->index && !(loop && loop_contains(loop, from)))
      return true;
  }
  return false;
}

struct reg_set written_in_loop(struct function *fn, const struct loop *loop) {
  struct reg_set written = {{0}};
  for (unsigned i = 0; i < loop->count; i++)
    add_registers(&written, written_in(fn, loop->blocks[i]->ref));
  return written;
}

bool written_round_loop(struct function *fn, const struct block *block, struct reg_set *written) {
  if (!has_backward_edge(fn, block, NULL))
    return false;
  /* What the forward edges bring says nothing of a loop's other entries. The header of a plain
   * loop may also be an entry of an irreducible one around it. */
  if (block->loop->header != block || block->loop->is_irreducible ||
      has_backward_edge(fn, block, block->loop))
    memset(written, 0xff, sizeof *written);
  else
    *written = written_in_loop(fn, block->loop);
  return true;
}
