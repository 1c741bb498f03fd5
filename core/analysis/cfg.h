/* The order of the blocks, their dominators and their loops. */
#ifndef GCN_ANALYSIS_CFG_H
#define GCN_ANALYSIS_CFG_H

#include "core/analysis/units.h"

/* A cycle of blocks. An irreducible one can also be entered at other blocks than its header. */
struct loop {
  struct loop *parent;
  struct block *header;
  struct block **blocks; /* those of inner loops too, in reverse postorder */
  unsigned count;
  struct block *entry; /* the one block outside that leads in, or NULL; it may lead elsewhere too */
  unsigned depth;      /* 1 for an outermost loop */
  bool is_irreducible;
  bool exits_divergently; /* lanes can leave it in different iterations */
};

struct block {
  MIRBlockRef ref;
  unsigned index;          /* in cfg->order; that of an unreachable block is 0 too */
  struct block *dominator; /* the immediate one; NULL for the entry and for unreachable blocks */
  struct loop *loop;       /* the innermost one, or NULL */
  unsigned tree_first, tree_size; /* its subtree, in a preorder of the dominator tree */
};

struct cfg {
  struct block *blocks; /* by LLVM's number */
  /* The reachable ones in reverse postorder, with a loop's exits behind its body if they are so in
   * the function. */
  struct block **order;
  unsigned count;
  bool has_divergent_loop;
};

const struct cfg *cfg_of(struct function *fn);

static inline struct block *block_of(struct function *fn, MIRBlockRef block) {
  return &cfg_of(fn)->blocks[MIRGetBlockNumber(block)];
}

/* The innermost loop around an instruction, or NULL. */
static inline struct loop *loop_of(struct function *fn, MIRInstrRef ref) {
  return block_of(fn, MIRGetInstrBlock(ref))->loop;
}

/* The first of a block's terminators, or NULL. A phi reads its source there. */
MIRInstrRef first_terminator(MIRBlockRef block);

bool loop_contains(const struct loop *loop, const struct block *block);

static inline bool dominates(const struct block *upper, const struct block *lower) {
  return !lower->tree_size || lower->tree_first - upper->tree_first < upper->tree_size;
}

/* Whether `first` runs before `second` on every path to that. */
bool precedes(struct function *fn, MIRInstrRef first, MIRInstrRef second);

#endif
