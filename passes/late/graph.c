/* The order of the blocks, their dominators and their loops. */
#include "passes/late/code.h"

#include <stdlib.h>

/* What is known of a block, by LLVM's number for it. */
struct visit {
  unsigned layout_position, index;
  bool seen;
};

/* Taking the successor that lies last puts a loop's exit behind its body in the final order. */
static MIRBlockRef next_successor(MIRBlockRef block, const struct visit *visits) {
  MIRBlockRef best = NULL;
  unsigned best_position = 0;
  for (unsigned i = MIRGetNumSuccessors(block); i-- > 0;) {
    MIRBlockRef successor = MIRGetSuccessor(block, i);
    const struct visit *visit = &visits[MIRGetBlockNumber(successor)];
    if (!visit->seen && visit->layout_position >= best_position) {
      best = successor;
      best_position = visit->layout_position;
    }
  }
  return best;
}

static void list_in_reverse_postorder(struct code *code, struct visit *visits, unsigned capacity) {
  /* The path of the search grows up from the start, and the finished blocks down from the end. */
  MIRBlockRef *list = (MIRBlockRef *)allocate(capacity, sizeof *list);
  unsigned depth = 0, finished = capacity;
  for (MIRBlockRef next = MIRGetFirstBlock(code->fn->ref); next || depth;) {
    if (next) {
      visits[MIRGetBlockNumber(next)].seen = true;
      list[depth++] = next;
    } else {
      list[--finished] = list[--depth];
    }
    next = depth ? next_successor(list[depth - 1], visits) : NULL;
  }
  code->block_count = capacity - finished;
  code->blocks = allocate(code->block_count, sizeof *code->blocks);
  for (unsigned b = 0; b < code->block_count; b++) {
    code->blocks[b].ref = list[finished + b];
    visits[MIRGetBlockNumber(list[finished + b])].index = b;
  }
  free((void *)list);
}

/* Each block's predecessors come out in descending order, which keeps the search for its
 * dominator short. */
static void list_edges(struct code *code, const struct visit *visits) {
  unsigned total = 0;
  for (unsigned b = 0; b < code->block_count; b++)
    total += MIRGetNumSuccessors(code->blocks[b].ref) + MIRGetNumPredecessors(code->blocks[b].ref);
  unsigned *next = code->edges = allocate(total, sizeof *code->edges);
  for (unsigned b = 0; b < code->block_count; b++) {
    code->blocks[b].predecessors = next;
    next += MIRGetNumPredecessors(code->blocks[b].ref);
  }
  for (unsigned b = code->block_count; b-- > 0;) {
    struct block *block = &code->blocks[b];
    block->successors = next;
    block->successor_count = MIRGetNumSuccessors(block->ref);
    for (unsigned i = 0; i < block->successor_count; i++) {
      *next = visits[MIRGetBlockNumber(MIRGetSuccessor(block->ref, i))].index;
      struct block *successor = &code->blocks[*next++];
      successor->predecessors[successor->predecessor_count++] = b;
    }
  }
}

static unsigned common_dominator(const struct block *blocks, unsigned a, unsigned b) {
  while (a != b) {
    if (a > b)
      a = blocks[a].dominator;
    else
      b = blocks[b].dominator;
  }
  return a;
}

static bool refine_dominators(struct code *code) {
  bool changed = false;
  for (unsigned b = 1; b < code->block_count; b++) {
    struct block *block = &code->blocks[b];
    unsigned dominator = NO_INDEX;
    for (unsigned i = 0; i < block->predecessor_count; i++) {
      unsigned from = block->predecessors[i];
      if (code->blocks[from].dominator != NO_INDEX)
        dominator = dominator == NO_INDEX ? from : common_dominator(code->blocks, dominator, from);
    }
    changed |= block->dominator != dominator;
    block->dominator = dominator;
  }
  return changed;
}

static void find_dominators(struct code *code) {
  struct block *blocks = code->blocks;
  for (unsigned b = 1; b < code->block_count; b++)
    blocks[b].dominator = NO_INDEX;
  while (refine_dominators(code))
    continue;

  /* A subtree's place is first relative to its parent's, behind the siblings counted so far. */
  for (unsigned b = code->block_count; b-- > 1;) {
    struct block *parent = &blocks[blocks[b].dominator];
    blocks[b].tree_first = 1 + parent->tree_size;
    parent->tree_size += ++blocks[b].tree_size;
  }
  blocks[0].tree_size++;
  for (unsigned b = 1; b < code->block_count; b++)
    blocks[b].tree_first += blocks[blocks[b].dominator].tree_first;
}

/* Whether a backward edge can bring control to the block before it has ever been there. */
static bool can_be_bypassed(const struct code *code, unsigned header) {
  const struct block *block = &code->blocks[header];
  for (unsigned i = 0; i < block->predecessor_count && block->predecessors[i] >= header; i++)
    if (!dominates(code, header, block->predecessors[i]))
      return true;
  return false;
}

static void find_loops(struct code *code) {
  unsigned first = NO_INDEX, last = 0;
  for (unsigned b = 0; b < code->block_count; b++) {
    struct block *block = &code->blocks[b];
    block->is_loop_header = block->predecessor_count && block->predecessors[0] >= b;
    if (block->is_loop_header) {
      first = first == NO_INDEX ? b : first;
      last = block->predecessors[0] > last ? block->predecessors[0] : last;
      /* What the forward edges bring says nothing about the loop's other entry. */
      if (can_be_bypassed(code, b))
        add_run(&code->blocks[first].nest_writes, (struct run){0, PLACE_COUNT});
    }
    block->nest_first = first;
    block->nest_last = NO_INDEX;
    if (first != NO_INDEX && b == last) {
      for (; first <= last; first++)
        code->blocks[first].nest_last = last;
      first = NO_INDEX;
    }
  }
}

void order_blocks(struct code *code) {
  unsigned capacity = MIRGetNumBlockIDs(code->fn->ref), position = 0;
  struct visit *visits = allocate(capacity, sizeof *visits);
  for (MIRBlockRef block = MIRGetFirstBlock(code->fn->ref); block; block = MIRGetNextBlock(block))
    visits[MIRGetBlockNumber(block)].layout_position = position++;
  list_in_reverse_postorder(code, visits, capacity);
  list_edges(code, visits);
  free(visits);
  find_dominators(code);
  find_loops(code);
}
