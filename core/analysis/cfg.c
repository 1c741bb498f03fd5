#include "core/analysis/cfg.h"
#include "core/analysis/effects.h"
#include "core/analysis/memory.h"

static struct block *at(const struct cfg *cfg, MIRBlockRef block) {
  return &cfg->blocks[MIRGetBlockNumber(block)];
}

/* ---- The order. Meanwhile, `index` is the position in the layout, and 0 once visited. ---- */

static struct block *last_unvisited_successor(const struct cfg *cfg, const struct block *block) {
  struct block *best = NULL;
  for (unsigned i = MIRGetNumSuccessors(block->ref); i-- > 0;) {
    struct block *successor = at(cfg, MIRGetSuccessor(block->ref, i));
    if (successor->index > (best ? best->index : 0))
      best = successor;
  }
  return best;
}

static void order_blocks(struct function *fn, struct cfg *cfg) {
  unsigned total = 0, depth = 0;
  FOR_EACH_BLOCK(block, fn) {
    *at(cfg, block) = (struct block){.ref = block, .index = ++total};
  }
  /* The path of the search grows up from the start, and the finished blocks down from the end. */
  struct block **list = raw_memory(fn, total * sizeof(struct block *));
  for (struct block *next = total ? at(cfg, MIRGetFirstBlock(fn->ref)) : NULL; next || depth;) {
    if (next) {
      next->index = 0;
      list[depth++] = next;
    } else {
      list[total - ++cfg->count] = list[--depth];
    }
    next = depth ? last_unvisited_successor(cfg, list[depth - 1]) : NULL;
  }
  cfg->order = list + total - cfg->count;
  FOR_EACH_BLOCK(block, fn) {
    at(cfg, block)->index = 0;
  }
  for (unsigned i = 0; i < cfg->count; i++)
    cfg->order[i]->index = i;
}

/* ---- Dominators. Meanwhile, `tree_first` marks the blocks that one search has passed. ---- */

/* The lowest block above all the predecessors that have a dominator so far. */
static struct block *meet_predecessors(const struct cfg *cfg, struct block *block, unsigned mark) {
  struct block *meet = NULL;
  for (unsigned i = MIRGetNumPredecessors(block->ref); i-- > 0;) {
    struct block *from = at(cfg, MIRGetPredecessor(block->ref, i));
    if (!from->dominator && from != cfg->order[0])
      continue;
    meet = meet ? meet : from;
    while (from != meet && from->tree_first != mark) {
      struct block **lower = from->index > meet->index ? &from : &meet;
      (*lower)->tree_first = mark;
      *lower = (*lower)->dominator;
    }
  }
  return meet;
}

/* One sweep is enough unless a loop has a second entry. */
static void find_dominators(const struct cfg *cfg, bool is_irreducible) {
  unsigned mark = 0;
  for (bool again = true; again;) {
    again = false;
    for (unsigned i = 1; i < cfg->count; i++) {
      struct block *meet = meet_predecessors(cfg, cfg->order[i], ++mark);
      again |= is_irreducible && meet != cfg->order[i]->dominator;
      cfg->order[i]->dominator = meet;
    }
  }
  /* A subtree's place is first relative to its parent's, behind the siblings counted so far. */
  for (unsigned i = cfg->count; i-- > 1;) {
    struct block *block = cfg->order[i];
    block->tree_first = 1 + block->dominator->tree_size;
    block->dominator->tree_size += ++block->tree_size;
  }
  cfg->order[0]->tree_first = 0;
  cfg->order[0]->tree_size++;
  for (unsigned i = 1; i < cfg->count; i++)
    cfg->order[i]->tree_first += cfg->order[i]->dominator->tree_first;
}

/* ---- Loops. Meanwhile, `tree_first` marks the blocks that the search for one has passed. ---- */

/* The blocks that lead back to `header` and pass no earlier one on the way. Inner loops have been
 * found, since their headers come later. `pending` has room for all blocks. */
static void find_loop(struct function *fn, struct block *header, struct block **pending) {
  const struct cfg *cfg = fn->cfg;
  struct loop *loop = NULL;
  unsigned count = 0, mark = header->index + 1;
  header->tree_first = mark;
  for (struct block *block = header; block; block = count ? pending[--count] : NULL) {
    for (unsigned i = MIRGetNumPredecessors(block->ref); i-- > 0;) {
      struct block *from = at(cfg, MIRGetPredecessor(block->ref, i));
      if (from != cfg->order[from->index]) /* it is unreachable */
        continue;
      if (from->index < header->index) {
        if (block != header)
          loop->is_irreducible = true;
        continue;
      }
      if (!loop) {
        loop = header->loop = NEW(fn, struct loop, 1);
        loop->header = header;
      }
      if (from->tree_first == mark)
        continue;
      from->tree_first = mark;
      pending[count++] = from;
      if (!from->loop)
        from->loop = loop;
      else if (from->loop != loop && !from->loop->parent)
        from->loop->parent = loop;
    }
  }
}

/* Returns whether any is irreducible. */
static bool find_loops(struct function *fn, const struct cfg *cfg) {
  struct block **pending = raw_memory(fn, cfg->count * sizeof(struct block *));
  bool is_irreducible = false;
  for (unsigned i = cfg->count; i-- > 0;)
    find_loop(fn, cfg->order[i], pending);
  for (unsigned i = 0; i < cfg->count; i++) {
    struct block *block = cfg->order[i];
    block->tree_first = 0;
    if (!block->loop || block->loop->header != block)
      continue;
    block->loop->depth = block->loop->parent ? block->loop->parent->depth + 1 : 1;
    is_irreducible |= block->loop->is_irreducible;
  }
  return is_irreducible;
}

static bool branches_on_exec(MIRBlockRef block) {
  for (MIRInstrRef ref = MIRGetLastInstr(block); ref && has_trait(MIRGetOpcode(ref), IS_TERMINATOR);
       ref = MIRGetPreviousInstr(ref))
    if (writes(ref, reg_operand(EXEC)) ||
        opcode_in(MIRGetOpcode(ref), OPCODES(S_CBRANCH_EXECZ, S_CBRANCH_EXECNZ)))
      return true;
  return false;
}

static struct block *find_entry(const struct cfg *cfg, const struct loop *loop) {
  struct block *entry = NULL;
  unsigned count = 0;
  for (unsigned i = MIRGetNumPredecessors(loop->header->ref); i-- > 0;) {
    struct block *from = at(cfg, MIRGetPredecessor(loop->header->ref, i));
    if (!loop_contains(loop, from) && !count++)
      entry = from;
  }
  return count == 1 && !loop->is_irreducible ? entry : NULL;
}

static void describe_loops(struct function *fn, struct cfg *cfg) {
  for (unsigned i = 0; i < cfg->count; i++) {
    struct block *block = cfg->order[i];
    for (struct loop *loop = block->loop; loop; loop = loop->parent) {
      loop->blocks = with_room(fn, loop->blocks, loop->count, sizeof(struct block *));
      loop->blocks[loop->count++] = block;
    }
    unsigned exits =
        block->loop && branches_on_exec(block->ref) ? MIRGetNumSuccessors(block->ref) : 0;
    while (exits--)
      for (struct loop *loop = block->loop;
           loop && !loop_contains(loop, at(cfg, MIRGetSuccessor(block->ref, exits)));
           loop = loop->parent)
        loop->exits_divergently = cfg->has_divergent_loop = true;
    if (block->loop && block->loop->header == block)
      block->loop->entry = find_entry(cfg, block->loop);
  }
}

const struct cfg *cfg_of(struct function *fn) {
  if (fn->cfg)
    return fn->cfg;
  struct cfg *cfg = fn->cfg = NEW(fn, struct cfg, 1);
  cfg->blocks = raw_memory(fn, MIRGetNumBlockIDs(fn->ref) * sizeof *cfg->blocks);
  order_blocks(fn, cfg);
  if (cfg->count)
    find_dominators(cfg, find_loops(fn, cfg));
  describe_loops(fn, cfg);
  return cfg;
}

bool loop_contains(const struct loop *loop, const struct block *block) {
  const struct loop *inner = block->loop;
  while (inner && inner->depth > loop->depth)
    inner = inner->parent;
  return inner == loop;
}

/* ---- The order within a block ---- */

MIRInstrRef first_terminator(MIRBlockRef block) {
  MIRInstrRef first = NULL;
  for (MIRInstrRef ref = MIRGetLastInstr(block); ref && has_trait(MIRGetOpcode(ref), IS_TERMINATOR);
       ref = MIRGetPreviousInstr(ref))
    first = ref;
  return first;
}

static unsigned noted_position(const struct function *fn, MIRInstrRef ref) {
  const struct note *note = find_note(fn, ref);
  return note ? note->position : 0;
}

/* Positions never fall along a block. It is numbered once, and what arrives later shares the
 * position of a neighbour. */
static unsigned position_of(struct function *fn, MIRInstrRef ref) {
  unsigned position = 0;
  for (MIRInstrRef at = ref; at && !position; at = MIRGetPreviousInstr(at))
    position = noted_position(fn, at);
  for (MIRInstrRef at = ref; at && !position; at = MIRGetNextInstr(at))
    position = noted_position(fn, at);
  if (position)
    return note_of_instr(fn, ref)->position = position;
  FOR_EACH_INSTR(at, MIRGetInstrBlock(ref)) {
    note_of_instr(fn, at)->position = ++position;
  }
  return noted_position(fn, ref);
}

bool precedes(struct function *fn, MIRInstrRef first, MIRInstrRef second) {
  enum { NEAR = 64 };
  if (MIRGetInstrBlock(first) != MIRGetInstrBlock(second))
    return dominates(block_of(fn, MIRGetInstrBlock(first)), block_of(fn, MIRGetInstrBlock(second)));
  MIRInstrRef a = first, b = second;
  for (unsigned distance = 0; first != second; distance++) {
    a = MIRGetNextInstr(a);
    b = MIRGetNextInstr(b);
    if (!a || b == first)
      return false;
    if (!b || a == second)
      return true;
    if (distance == NEAR && position_of(fn, first) != position_of(fn, second))
      return position_of(fn, first) < position_of(fn, second);
  }
  return false;
}
