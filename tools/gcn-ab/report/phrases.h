/* The wording that the reports for people share. Each result is to be freed. */
#ifndef GCN_AB_PHRASES_H
#define GCN_AB_PHRASES_H

#include "report/summary.h"

/* "+1.25%", "." for no change, or "new" for one from zero. */
char *phrase_percent(int64_t a, int64_t b);
/* "3 functions compared, 2 affected" */
char *phrase_compared(const struct target_summary *target);
/* "movk 2, bitset 1", behind "A: " and "B: " where A has rules too. Null if none fired. */
char *phrase_rules(GHashTable *a, GHashTable *b);
char *phrase_rules_of(const struct pair *pair);
/* "code bytes 96 -> 104. Without movk, ..." */
char *phrase_blame(const struct pair *pair);

/* "loop 2 at matmul.py:41, depth 2" */
char *phrase_loop(const struct loop_pair *loops, unsigned number);
/* "cycles 410 -> 398, waits 18 -> 10", without the slots. */
char *phrase_loop_changes(const struct loop_pair *loops);

/* "7 same, 0 differ, 1 not run; 93.1% of B's instructions executed" */
char *phrase_run(const struct run_total *run);
/* The lines about one function's verdict. */
char *phrase_verdict(const struct verdict *verdict);

/* "side A" or "both sides". Not to be freed. */
const char *phrase_sides(enum side side);
/* "k.ll on gfx900 and 3 more, side B" */
char *phrase_warning_origin(const struct repeated_warning *repeated);
/* "missing from B, or worse in bytes:16 occupancy" */
char *phrase_gates(const struct gate gates[FIGURE_COUNT]);

#endif
