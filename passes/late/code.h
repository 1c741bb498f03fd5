/* A function as the late pass sees it: one array of steps, a step for each instruction, with the
 * blocks in reverse postorder. Every stage reads this summary, and edits through it. */
#ifndef GCN_LATE_CODE_H
#define GCN_LATE_CODE_H

#include "core/rewrite/old-edit.h"
#include "passes/late/places.h"

#include <limits.h>

#define NO_INDEX UINT_MAX

// OLD: this file and all that include it serve only the sharing of constants.
#define lanes_within old_lanes_within
#define mask_opcode old_mask_opcode
#define trace_lanes old_trace_lanes
#define read_move old_read_move
#define redirect_readers old_redirect_readers

/* The dword that a move writes: the contents of a place, or with NO_PLACE a constant. */
struct source {
  unsigned place;
  int32_t constant;
};

static inline struct source constant_source(int32_t constant) {
  return (struct source){NO_PLACE, constant};
}

static inline bool same_source(struct source a, struct source b) {
  return a.place == b.place && a.constant == b.constant;
}

struct step {
  MIRInstrRef ref; /* NULL once it is erased */
  unsigned opcode, block;
  unsigned lanes; /* what EXEC holds before it; see lanes.h */

  /* A plain move into registers that are not reserved has a width, in dwords. */
  unsigned move_width, move_to;
  struct source moved[2];

  uint32_t literal_operands; /* a bit for each operand that is its literal; none if one is wide */
  int32_t literal;

  struct places reads, writes, live_after;
};

struct block {
  MIRBlockRef ref;
  unsigned first, end; /* its steps */
  unsigned predecessor_count, successor_count;
  unsigned *predecessors, *successors;

  /* The immediate dominator, and the block's subtree in a preorder of the dominator tree. */
  unsigned dominator, tree_first, tree_size;

  /* Backward edges that overlap make one nest of loops: a run of blocks that holds every cycle
   * through any of them. Outside loops these are NO_INDEX. */
  unsigned nest_first, nest_last;
  bool is_loop_header;
  struct places nest_writes; /* in the nest's first block; everything, if it is irreducible */

  struct places live_in;
  const struct step *branch_test; /* the scalar step that makes the VCC for its branch, or NULL */
};

struct code {
  struct function *fn;
  struct step *steps;
  struct block *blocks;
  unsigned step_count, block_count;
  unsigned *edges;
  unsigned *outer_lanes; /* see lanes.h */

  struct places reserved;
  /* The places that a rewrite made live where they were dead. */
  struct places prolonged;
  bool liveness_is_current;
};

/* ---- code.c ---- */

/* Returns false for a function that the pass cannot describe. Call close_code() in either case. */
bool open_code(struct function *fn, struct code *code);
void close_code(struct code *code);

/* Like allocate(), without the cost of zeroing. */
void *allocate_raw(size_t count, size_t size);

/* Makes these operands, a bit for each, read the register in `place`. They are all that read the
 * one in `old`, or with NO_PLACE the literal. */
void set_sources(struct code *code, struct step *step, uint32_t operands, unsigned old,
                 unsigned place);
/* Writes an edited copy back to the step's instruction. */
void commit_step(struct code *code, struct step *step, const struct instr *in);
void erase_step(struct code *code, struct step *step);
/* Puts a new instruction in the step's place, without the old one's extra operands. */
void replace_step(struct code *code, struct step *step, const struct instr *in);

/* The first step of the block that `step` is in, and the one behind its last. */
static inline const struct step *start_of_block(const struct code *code, const struct step *step) {
  return &code->steps[code->blocks[step->block].first];
}

static inline const struct step *end_of_block(const struct code *code, const struct step *step) {
  return &code->steps[code->blocks[step->block].end];
}

static inline bool touches(const struct step *step, struct run run) {
  return has_any_of(&step->reads, run) || has_any_of(&step->writes, run);
}

/* A bundle counts: most are clauses. */
static inline bool is_memory_access(const struct step *step) {
  return step->opcode == BUNDLE ||
         (has_trait(step->opcode, MAY_LOAD | MAY_STORE) && !has_trait(step->opcode, IS_CALL));
}

/* The places of a lane mask. */
static inline struct run mask_run(const struct code *code, unsigned place) {
  return (struct run){place, code->fn->wave32 ? 1 : 2};
}

static inline bool leaves_scc_unread(const struct step *step) {
  return !has_place(&step->writes, SCC_PLACE) || !has_place(&step->live_after, SCC_PLACE);
}

/* ---- moves.c ---- */

/* Fills in the step's description of a move, if it is one. */
void read_move(const struct code *code, struct step *step);

struct step *find_branch_test(const struct code *code, const struct block *block);
/* Whether the move sets the mask of its block's branch, or half of it. LLVM later folds the branch
 * if the last move that names the mask has 0 or -1, even one that only writes the other half. */
bool decides_branch(const struct code *code, const struct step *move);

/* ---- graph.c ---- */

/* Lists the reachable blocks, with their edges, dominators and loops. */
void order_blocks(struct code *code);

static inline bool dominates(const struct code *code, unsigned upper, unsigned lower) {
  const struct block *block = &code->blocks[upper];
  return code->blocks[lower].tree_first - block->tree_first < block->tree_size;
}

/* What may be overwritten on the way round a loop, back to this header. */
static inline const struct places *loop_writes(const struct code *code,
                                               const struct block *header) {
  return &code->blocks[header->nest_first].nest_writes;
}

/* ---- live.c ---- */

/* Brings `live_in` and `live_after` up to date. */
void update_liveness(struct code *code);
/* Corrects LLVM's live-in lists, kill flags and dead flags for the prolonged places. */
void publish_liveness(struct code *code);

#endif
