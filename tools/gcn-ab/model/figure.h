/* The figures that gcn-ab measures, and the gates that turn a loss in one into a regression. */
#ifndef GCN_AB_FIGURE_H
#define GCN_AB_FIGURE_H

#include <stdbool.h>
#include <stdint.h>

/* In the order of the JSON report, so a further figure goes last. */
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
  FIGURE_SLOTS,
  FIGURE_LOOP_SLOTS,
  FIGURE_WAITS,
  FIGURE_NOPS,
  FIGURE_BRANCHES,
  FIGURE_MOVES,
  FIGURE_DUAL_ISSUE,
  FIGURE_MATRIX,
  FIGURE_LOOP_CYCLES,
  FIGURE_EXECUTED,
  FIGURE_COUNT
};

/* The value of a figure that LLVM does not give for a function, or that was not asked for. */
#define NOT_MEASURED (-1)

struct figure_info {
  const char *key; /* in JSON and on the command line */
  const char *label;
  bool is_counted; /* from the instructions alone, so a loop has it too */
  bool is_part;    /* of the instructions */
  bool higher_is_better;
};

extern const struct figure_info figure_infos[FIGURE_COUNT];
/* The order for people, with related figures together. */
extern const enum figure figures_in_reading_order[FIGURE_COUNT];

/* FIGURE_COUNT for an unknown key. */
enum figure figure_with_key(const char *key);
void figures_clear(int64_t figures[FIGURE_COUNT]);
/* How much worse b is than a: negative where it is better, zero where a value is missing. */
int64_t figure_loss(enum figure figure, int64_t a, int64_t b);

struct gate {
  bool is_on;
  bool in_percent;  /* of A's value */
  double tolerance; /* the largest loss that passes */
};

/* Reads "16" or "2.5%". Returns whether the text is one of these. */
bool gate_set_tolerance(struct gate *gate, const char *text);
/* The reverse, or null for no tolerance. */
char *gate_tolerance_text(const struct gate *gate);
bool gate_fails(const struct gate *gate, enum figure figure, int64_t a, int64_t b);

#endif
