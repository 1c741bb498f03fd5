/* Memory for analyses and rules. */
#ifndef GCN_ANALYSIS_MEMORY_H
#define GCN_ANALYSIS_MEMORY_H

#include "core/isa/function.h"

/* Most requests are small, so they are cut from larger chunks. ASan sees an overrun only at the end
 * of one. */
#ifdef __SANITIZE_ADDRESS__
enum { CHUNK_ITEMS = 1 };
#else
enum { CHUNK_ITEMS = 512 };
#endif

struct chunk {
  max_align_t items[CHUNK_ITEMS];
};

/* Most passes need no more than `first`, which may be on the stack. */
void start_pass_memory(struct function *fn, struct chunk *first);
void release_pass_memory(struct function *fn);

/* Zeroed memory for `count` items, which lasts until the running pass leaves the function. */
void *pass_memory(struct function *fn, size_t count, size_t size);
#define NEW(fn, type, count) ((type *)pass_memory(fn, count, sizeof(type)))
/* The same, not zeroed, for what is filled at once. */
void *raw_memory(struct function *fn, size_t bytes);

/* Makes room for item `count` of a list that grows one item at a time, from NULL. */
void *with_room(struct function *fn, void *list, size_t count, size_t size);

/* What the analyses remember of one instruction. It is zeroed when that is erased or moved. */
struct note {
  MIRInstrRef ref;
  struct reg_set *live_before;        /* see liveness.c */
  const struct wait_state *under_way; /* see waits.c for these two */
  const struct future *future;
  unsigned lanes;    /* see lanes.h */
  unsigned position; /* see cfg.c */
};

/* find_note() adds none, and may give NULL. */
struct note *note_of_instr(struct function *fn, MIRInstrRef ref);
struct note *find_note(const struct function *fn, MIRInstrRef ref);

#endif
