/* Everything that a report shows, whether it was just measured or read from a saved report. */
#ifndef GCN_AB_COMPARISON_H
#define GCN_AB_COMPARISON_H

#include "model/model.h"

/* Where a side's code came from. Each string may be null. */
struct side_description {
  char *llc; /* null if the side is all finished code */
  char *plugin;
  GPtrArray *flags;
  char *command;     /* those three as a shell line, or words that stand for it */
  char *environment; /* the value of GCN_OPTIONS, if the plugin was there to read it */
  char *attribute;
  char *from;       /* the value of --a-from or --b-from */
  char *saved_side; /* "a" or "b", if `from` is a saved report */
  bool has_finished_code;
};

/* The starts of the notes that each showing of a report works out anew. */
#define SHARD_NOTE "This is only shard "
#define GATE_NOTE "The gate judges nothing in "

struct shard {
  unsigned index; /* from 1 */
  unsigned count; /* 0 if the comparison is whole */
};

struct comparison {
  struct side_description sides[SIDE_COUNT];
  char *attribute;
  bool listed[FIGURE_COUNT]; /* the figures that were asked for */
  struct gate gates[FIGURE_COUNT];
  struct shard shard;
  GPtrArray *files; /* in the units' order, with those of the other shards */
  GPtrArray *notes; /* sentences on what is left out */
  GPtrArray *targets;
  GPtrArray *units; /* by target, and then by input */
};

struct comparison *comparison_new(void);
void comparison_free(struct comparison *comparison);

/* Finds the target, or adds it. */
struct target *comparison_target(struct comparison *comparison, const char *id);
/* Adds the sentence, unless it is there. */
void comparison_note(struct comparison *comparison, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Puts the units in the order of the targets and the files. */
void comparison_sort_units(struct comparison *comparison);

void side_description_clear(struct side_description *side);
void side_description_copy(struct side_description *to, const struct side_description *from);

#endif
