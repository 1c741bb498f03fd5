/* The order of allocated code, for passes that change it: how far an instruction can move, where
 * LLVM will wait for a result, and how long a stretch takes to issue.
 *
 * These are estimates that keep a rule from making code slower. The commit decides what is right,
 * and LLVM inserts its waits and no-ops afterwards, for the order that it finds. */
#ifndef GCN_ANALYSIS_ORDER_H
#define GCN_ANALYSIS_ORDER_H

#include "core/analysis/effects.h"

/* What a wait can be for. The first two count down in order, and a wait for any of the others is
 * for all that it has under way. The last three are gfx12's s_wait_alu. */
enum counter { VMEM, LDS, SMEM, SALU_SGPR, VALU_SGPR, VALU_VCC, COUNTERS, NO_COUNTER = COUNTERS };

enum { MAX_FEEDS = 4 };

/* One instruction. */
struct line {
  struct line *previous, *next; /* in its block, which starts and ends with an empty barrier */
  MIRInstrRef ref;              /* NULL once it has become a part of the line before it */
  unsigned opcode;
  unsigned number; /* in the function, when that was traced */
  bool is_barrier; /* as is a write of EXEC or MODE, and all of a block that the user has grouped */

  struct touch *touches; /* its registers in the order of its operands, but no read of those two */
  unsigned touch_count;
  uint64_t reads, writes; /* the same, hashed */

  /* A trace sets all from here to `data` anew. */
  enum counter counter;         /* what a reader of its result waits for */
  struct line *next_pending;    /* on that counter */
  struct line *awaited_by;      /* the first line that waits for its result, or for a later one */
  struct line *needs[COUNTERS]; /* the newest result on each counter for which it waits itself */
  struct line *relies_on;       /* the last earlier line whose wait spares it one */
  bool waits_early;             /* for a load in another block */
  bool waits;                   /* for anything */
  bool overwrites_load;         /* and only because its result is still being loaded */
  unsigned overtaken;           /* by so many later loads */
  bool keeps_register;          /* renaming its result has failed */

  struct feed {
    struct line *from;
    int gap; /* it issues at least so many slots behind that */
  } feeds[MAX_FEEDS];
  int time;
  unsigned epoch; /* `time` counts from the start of this estimate */

  void *data; /* the pass's own */
};

struct order {
  struct function *fn;
  struct line **starts; /* by block number, once it has been read */
  /* Whole pairs of SGPRs. gfx12 guards those that the VALU reads with s_wait_alu. */
  struct reg_set guarded, salu_written;

  struct reg_set **loading; /* at the end of each block, or NULL if nothing is */
  struct reg_set *entering; /* the same at the start of the block that was traced last */
  struct line **writers;    /* by dword, and unset unless it has_writer */
  bool *has_writer;
  unsigned count, epoch;
  unsigned old_values; /* that overlap-loads has tried to rename */
  int longest_gap;
};

struct order *read_order(struct function *fn);
/* Brings a block's waits and feeds up to date. Moves and new operands leave them approximate. Only
 * a block that has been traced has them. */
void trace_block(struct order *order, MIRBlockRef block);
/* For a block that the pass leaves alone: works out no more than what it leaves loading. */
void trace_loads(struct order *order, MIRBlockRef block);
/* For a line whose instruction has changed. */
void reread_line(struct order *order, struct line *line);

// NOLINTBEGIN(bugprone-macro-parentheses): `each` is declared here
#define FOR_EACH_LINE(each, order, block)                                                          \
  for (struct line *each = first_line(order, block); (each)->next; (each) = (each)->next)
// NOLINTEND(bugprone-macro-parentheses)

struct line *first_line(struct order *order, MIRBlockRef block);

/* A bit for each dword, modulo 64. */
static inline uint64_t hash_of(struct reg_units units) {
  uint64_t bits = (UINT64_C(2) << (units.count - 1u) / 2 % 64) - 1;
  unsigned first = ((unsigned)units.first - register_table[VGPR0].first_unit) / 2;
  return bits << first % 64 | bits >> -first % 64;
}

/* Which of `units` the line has this effect on. */
static inline uint64_t units_touched(const struct line *line, struct reg_units units,
                                     unsigned effect) {
  uint64_t hashed = (effect & READS ? line->reads : 0) | (effect & WRITES ? line->writes : 0);
  uint64_t touched = 0;
  for (unsigned i = hashed & hash_of(units) ? line->touch_count : 0; i-- > 0;)
    touched |= line->touches[i].effect & effect ? shared_units(units, line->touches[i].units) : 0;
  return touched;
}

static inline bool is_numbered_sgpr(struct reg_units units) {
  return (unsigned)units.first - register_table[SGPR0].first_unit < 2 * (SGPR105 - SGPR0 + 1);
}

static inline bool is_numbered_sgpr_or_vcc(struct reg_units units) {
  return is_numbered_sgpr(units) || shared_units(units, units_of_register(VCC));
}

static inline bool is_matrix_product(unsigned opcode) {
  return has_trait(opcode, IS_MFMA) && has_trait(opcode, IS_CONVERGENT);
}

/* These go through the LDS unit, and count as its loads do. */
static inline bool is_permute(unsigned opcode) {
  return has_trait(opcode, IS_LDS) && !accesses_memory(opcode);
}

/* ---- Moving ---- */

/* The first line, up to `limit`, before which `line` could stand; itself if it cannot move.
 * `renamed` is 0, or a result of it that gets another register. */
struct line *highest_place(struct line *line, const struct line *limit, unsigned renamed);
/* The last line, down to `limit`, before which it could stand. */
struct line *lowest_place(const struct line *line, const struct line *limit);
/* Whether the line can leave its place, and whether one can arrive before it, with no harm to a
 * clause or to the slot behind a store. */
bool may_leave(const struct order *order, const struct line *line);
bool may_arrive_before(const struct order *order, const struct line *line);
/* A buffer store may still read its data in the next slot. Another instruction there could need a
 * no-op, so that slot stays as it is. */
bool follows_store(const struct order *order, const struct line *line);
/* Changes the list alone. */
void move_line(struct line *line, struct line *before);

/* Adds the results of the block's recent loads that are still under way before `line`.
 * Returns whether it has looked back to the start of the block. */
bool add_loading(const struct line *line, struct reg_set *set);
/* Adds the registers that an instruction before `line` could name only after a wait or a no-op:
 * those of recent loads, and before gfx10 of recent stores and MFMAs. */
void add_slow_registers(const struct order *order, const struct line *line, struct reg_set *set);
void add_touches(struct reg_set *set, const struct line *line, unsigned effect);

/* ---- Time ---- */

/* The lines from `start` to `end`, without those two, hold all that a move can delay. */
struct span {
  struct line *start, *end;
};

struct span span_around(const struct order *order, struct line *first, struct line *last);
/* The slots that one wave takes for a span: before gfx10 with no-ops, from then on with stalls. */
int time_of(struct order *order, struct span span);

#endif
