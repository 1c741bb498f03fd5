/* What is measured: each input on each target is a unit, which holds pairs of functions. */
#ifndef GCN_AB_MODEL_H
#define GCN_AB_MODEL_H

#include "base/failure.h"
#include "model/function.h"
#include "model/target.h"
#include "model/verdict.h"

enum side { SIDE_A, SIDE_B, SIDE_COUNT };
/* Where a failure or a warning belongs to both sides. */
#define BOTH_SIDES SIDE_COUNT

/* The two sides' versions of one loop. A side that lacks the loop is null. */
struct loop_pair {
  const struct loop *side[SIDE_COUNT];
};

/* What --blame finds for a regression. */
struct blame {
  enum figure figure;
  const char *rule; /* interned; null if no rule is responsible */
  char *text;
};

/* The two sides' versions of one function. A side that lacks the function is null. */
struct pair {
  const struct unit *unit;
  const char *name;
  char *demangled; /* null if the name is not mangled */
  struct function *side[SIDE_COUNT];
  bool code_differs;
  GArray *loops;         /* of struct loop_pair, outer before inner */
  struct blame *blame;   /* or null */
  struct verdict *run;   /* or null */
  char *packed_listings; /* for the HTML page */
};

struct warning {
  char *text;
  enum side side; /* or BOTH_SIDES */
  unsigned count; /* of the units that gave it */
};

/* What one side made of one unit. */
struct compile {
  char *path;             /* null if the side has no such input */
  const char *named_path; /* that path, or the compilation database that lists it */
  GPtrArray *functions;   /* of struct function */
  GHashTable *rule_counts;
  struct failure *failure;
};

struct unit {
  const char *path; /* B's, or else A's */
  const struct target *target;
  struct failure *failure; /* before the sides part ways, as in clang */
  struct compile compiles[SIDE_COUNT];
  GPtrArray *pairs; /* of struct pair, by name */
  GArray *warnings; /* of struct warning */
};

/* "A", "B" or "both". */
const char *side_name(enum side side);
/* The same in lower case, as JSON has it. */
const char *side_key(enum side side);

bool pair_is_compared(const struct pair *pair);
bool pair_has_figure(const struct pair *pair, enum figure figure);
/* How much worse B is than A: negative where B is better, zero where a side has no value. */
int64_t pair_loss(const struct pair *pair, enum figure figure);
bool pair_is_affected(const struct pair *pair);
/* The first figure that is worse than its gate allows, or FIGURE_COUNT. */
enum figure pair_failed_gate(const struct pair *pair, const struct gate gates[FIGURE_COUNT]);
/* B lacks the function, or fails a gate. */
bool pair_is_regression(const struct pair *pair, const struct gate gates[FIGURE_COUNT]);
const char *pair_readable_name(const struct pair *pair);

bool loop_pair_is_changed(const struct loop_pair *loops);

struct unit *unit_new(const char *a_path, const char *b_path, const struct target *target);
struct pair *unit_add_pair(struct unit *unit, struct function *a, struct function *b);
void unit_add_warning(struct unit *unit, const char *text, enum side side, unsigned count);
void unit_free(void *data);

#endif
