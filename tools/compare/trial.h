/* One run of one side on one draw. */
#ifndef GCN_COMPARE_TRIAL_H
#define GCN_COMPARE_TRIAL_H

#include "effects.h"
#include "inputs.h"
#include "races.h"
#include "subject.h"
#include "trail.h"

/* What a run finds where the program has no right to expect anything. */
enum leftovers {
  /* Poison in registers and scratch. LDS and the caller's registers hold values, which lets more
   * draws run and shows a register that was not restored. */
  LEFTOVERS_USUAL,
  /* Poison everywhere, and the stack at another address. */
  LEFTOVERS_POISON,
  /* No poison: arbitrary bits, or their inverse. */
  LEFTOVERS_JUNK,
  LEFTOVERS_OTHER_JUNK,
};

struct conditions {
  enum leftovers leftovers;
  uint64_t max_work;
  uint64_t patience;      /* The steps that a wave may take without reaching other code. */
  struct trail *trail;    /* Filled in unless NULL, */
  struct access_log *log; /* and so is this. */
  FILE *trace;            /* Gets each instruction, unless NULL. */
};

enum ending {
  FINISHED,
  FAULTED,
  BROKE_RULE,  /* A missing wait, or a register that the kernel does not have. */
  UNSUPPORTED, /* The interpreter's gap, not the program's fault. */
  CUT_OFF,
};

struct trial {
  struct observer observer;
  const struct subject *subject;
  struct inputs inputs;
  struct conditions conditions;

  enum ending ending;
  char *fault;        /* Unless it finished. */
  char *not_restored; /* A register that the calling convention has it preserve, or NULL. */
  struct effects effects;
  GArray *visited;   /* The addresses of the instructions that ran, each once. */
  GPtrArray *hashed; /* Interned names of the operations whose results were hashes. */
  uint64_t steps, slots;
  uint64_t patience_needed; /* The least with which it would have got as far. */
  uint64_t work; /* About proportional to the time taken, and the same on any computer. */
  unsigned narrowest_store; /* In bytes, outside scratch. */

  /* While it runs. */
  uint32_t number;
  uint64_t last_progress;
  uint32_t stack_pointer;
  struct origins origins; /* If it leaves a trail. */
  size_t scratch_in_use;
  GByteArray *filled; /* Which pieces of LDS and scratch have their first contents. */
};

static inline struct trial *trial_of(const struct wave *wave) {
  return (struct trial *)wave->machine->observer;
}

static inline unsigned item_of(const struct wave *wave, unsigned lane) {
  return (wave - wave->machine->waves) * wave->size + lane;
}

static inline void note_hashed(struct trial *trial, const char *name) {
  const char *interned = g_intern_string(name);
  if (!g_ptr_array_find(trial->hashed, interned, NULL))
    g_ptr_array_add(trial->hashed, (void *)interned);
}

/* What the place named by `key` holds before the program writes it. */
static inline struct value leftover(const struct trial *trial, uint64_t key) {
  enum leftovers leftovers = trial->conditions.leftovers;
  if (leftovers < LEFTOVERS_JUNK)
    return (struct value){0, UINT32_MAX};
  return known((uint32_t)scramble(key, 0) ^ (leftovers == LEFTOVERS_JUNK ? 0 : UINT32_MAX));
}

#endif
