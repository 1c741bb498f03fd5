/* Which lanes EXEC and its saved copies hold.
 *
 * A set of lanes has a number. Sets are made in pairs, 2n and 2n + 1, that split an outer set in
 * two, as an `if` does. The numbers are symbolic: two equal sets may have different ones. */
#ifndef GCN_LATE_LANES_H
#define GCN_LATE_LANES_H

#include "passes/late/code.h"

enum { UNKNOWN_LANES = 0 };

enum mask_operation {
  MASK_MOVE,
  MASK_AND,
  MASK_OR,
  MASK_XOR,
  MASK_AND_NOT,
  MASK_AND_SAVEEXEC,
  MASK_OR_SAVEEXEC,
  MASK_AND_NOT_SAVEEXEC,
  MASK_OTHER
};

/* The opcode for this wave size. */
unsigned mask_opcode(const struct function *fn, enum mask_operation operation);

/* A scalar operation on lane masks of which something is known. */
struct mask_event {
  unsigned step;
  enum mask_operation operation;
  unsigned to;         /* the place of its explicit result: an SGPR's, EXEC_PLACE or NO_PLACE */
  unsigned from[2];    /* those of its sources; the second is EXEC_PLACE in a saveexec */
  unsigned inputs[2];  /* the lanes in them */
  unsigned origins[2]; /* the events that wrote them, or NO_INDEX */
  unsigned result;     /* the lanes that `to` gets */
  bool changes_nothing;
  /* Unless this is set, the result is read only while EXEC holds the other half of its outer set,
   * and only to join the two or to take the lanes outside EXEC. The outer set would do as well. */
  bool must_be_exact;
};

struct mask_events {
  struct mask_event *list; /* in the order of their steps; release it with free() */
  unsigned count;
};

/* Sets `lanes` in every step. */
struct mask_events trace_lanes(struct code *code);

static inline unsigned outer_lanes(const struct code *code, unsigned lanes) {
  return code->outer_lanes[lanes / 2];
}

/* Whether `inner` is known to lie within `outer`. */
bool lanes_within(const struct code *code, unsigned inner, unsigned outer);

#endif
