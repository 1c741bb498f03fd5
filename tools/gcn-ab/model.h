/* What a run measures: the data that the compile steps fill in and the reports read. */
#ifndef GCN_AB_MODEL_H
#define GCN_AB_MODEL_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum side { SIDE_A, SIDE_B, SIDE_COUNT };

enum figure {
  FIGURE_BYTES,
  FIGURE_INSTRUCTIONS,
  FIGURE_VALU,
  FIGURE_SALU,
  FIGURE_MEMORY,
  FIGURE_OTHER,
  FIGURE_VGPRS,
  FIGURE_AGPRS,
  FIGURE_SGPRS,
  FIGURE_OCCUPANCY,
  FIGURE_SCRATCH,
  FIGURE_SGPR_SPILLS,
  FIGURE_VGPR_SPILLS,
  FIGURE_SPILL_STORES,
  FIGURE_CYCLES,
  FIGURE_COUNT
};

/* The value of a figure that LLVM does not give for a function, or that was not asked for. */
#define NOT_MEASURED (-1)

struct figure_info {
  const char *key; /* in JSON and on the command line */
  const char *label;
  bool higher_is_better;
};

extern const struct figure_info figure_infos[FIGURE_COUNT];

/* One function as one side compiled it. */
struct function {
  char *name; /* the symbol's bytes, which need not be UTF-8 */
  bool is_kernel;
  int64_t figures[FIGURE_COUNT];
  char *listing; /* one instruction or label a line; null once no report needs it */
};

/* The two sides' versions of one function. A side that lacks the function is null. */
struct pair {
  const struct unit *unit;
  const char *name;
  struct function *side[SIDE_COUNT];
  bool code_differs;
  char *packed_listings; /* for the HTML page */
};

struct failure {
  const char *kind; /* "error", "crash" or "timeout" */
  char *cause;
  char *command; /* a shell line that reproduces it, or null where no command failed */
};

/* What one side made of one unit. */
struct compile {
  GPtrArray *functions; /* of struct function, in address order */
  GHashTable *rule_counts;
  struct failure *failure;
};

struct target {
  char *cpu;
  bool has_disassembler;
};

/* One input file on one target. */
struct unit {
  const char *path;
  const struct target *target;
  struct failure *failure; /* before the sides part ways, as in clang */
  struct compile compiles[SIDE_COUNT];
  GPtrArray *pairs; /* of struct pair, by name */
};

const char *side_name(enum side side);

struct function *function_new(const char *name);
bool pair_is_compared(const struct pair *pair);
bool pair_has_figure(const struct pair *pair, enum figure figure);
/* How much worse B is than A: negative where B is better, zero where a side has no value. */
int64_t pair_loss(const struct pair *pair, enum figure figure);
bool pair_is_affected(const struct pair *pair);

/* Takes ownership of cause and command. */
struct failure *failure_new(const char *kind, char *cause, char *command);
void failure_free(struct failure *failure);

struct unit *unit_new(const char *path, const struct target *target);
void unit_pair_functions(struct unit *unit);
void unit_free(void *data);

#endif
