/* All that a run leaves behind, dword by dword: memory, exports, results and calls. */
#ifndef GCN_COMPARE_EFFECTS_H
#define GCN_COMPARE_EFFECTS_H

#include "machine.h"

enum effect_kind {
  EFFECT_GLOBAL,
  EFFECT_PRIVATE, /* In the frame of a callable function's caller. */
  EFFECT_LDS,     /* Of a function other than a kernel, with which it would end. */
  EFFECT_OUTPUT,  /* Has no earlier value, and is not replaced by a later one. */
};

struct effect {
  uint64_t key; /* The same on both sides. In global memory it is the address. */
  enum effect_kind kind;
  const char *channel; /* Of an output. */
  uint64_t where;      /* An address, or an output's place in its channel. */
  struct dword before, value;
  uint64_t instr_address; /* Of the last store. */
  unsigned item;          /* The work-item that made it. */
  unsigned repeats;       /* How many outputs to the same place followed this first one. */
};

struct effects {
  GArray *list;      /* In the order of their first stores. */
  GHashTable *index; /* From a key to its position, from 1 on. */
};

struct effects effects_new(void);
void effects_clear(struct effects *effects);

/* A result lasts until the next effect is added. */
struct effect *find_effect(const struct effects *effects, uint64_t key);
struct effect *add_effect(struct effects *effects, struct effect effect);
void add_output(struct effects *effects, struct effect output);

/* A key that no address has. */
uint64_t effect_key(enum effect_kind kind, uint64_t where, unsigned item);

static inline struct effect *effect_at(const struct effects *effects, unsigned index) {
  return &g_array_index(effects->list, struct effect, index);
}

#endif
