/* Which lanes EXEC and its saved copies hold, in allocated code.
 *
 * A set of lanes has a number. Sets are made in pairs, 2n and 2n + 1, that split an outer set in
 * two, as an `if` does. The numbers are symbolic: two equal sets may have different ones. */
#ifndef GCN_ANALYSIS_LANE_SETS_H
#define GCN_ANALYSIS_LANE_SETS_H

#include "core/analysis/effects.h"

enum { UNKNOWN_LANES = 0 };

/* The lanes that are active when `ref` starts. */
unsigned active_lanes(struct function *fn, MIRInstrRef ref);
/* Whether `inner` is known to lie within `outer`. */
bool lanes_within(const struct function *fn, unsigned inner, unsigned outer);
/* The set of which this one is a half. */
unsigned outer_lanes(const struct function *fn, unsigned lanes);

enum mask_operation {
  MASK_MOVE,
  MASK_AND,
  MASK_OR,
  MASK_XOR,
  MASK_AND_NOT,
  MASK_AND_SAVEEXEC,
  MASK_NOT_AND_SAVEEXEC,
  MASK_OR_SAVEEXEC,
  MASK_AND_NOT_SAVEEXEC,
  MASK_OTHER
};

/* The opcode for this wave size. */
unsigned mask_opcode(const struct function *fn, enum mask_operation operation);

/* A scalar operation that gives EXEC or an SGPR a known set of lanes. */
struct mask_def {
  struct mask_def *next; /* in its block */
  MIRInstrRef ref;       /* a rule that erases it may set this to NULL */
  enum mask_operation operation;
  unsigned dst, src[2]; /* registers, or 0; the second source of a saveexec is EXEC */
  unsigned dst_lanes, src_lanes[2], active;
  const struct mask_def *origin; /* of the first source, if that is known */
  bool changes_nothing;
  bool must_be_exact; /* as far as it is known; ask may_hold_outer_lanes() */
};

/* The function is traced at the first question, and the mask_defs describe it as it is then. */
unsigned lanes_at_start(struct function *fn, MIRBlockRef block);
unsigned lanes_at_end(struct function *fn, MIRBlockRef block);
struct mask_def *first_mask_def(struct function *fn, MIRBlockRef block);
/* Whether the result is read only while EXEC holds the other half of its outer set, and only to
 * join the two or to take the lanes outside EXEC. The outer set would then do as well. */
bool may_hold_outer_lanes(struct function *fn, const struct mask_def *def);
/* Has the next question trace it afresh. */
void restart_lane_sets(struct function *fn);

/* For the commit, when an edit has changed what EXEC holds. */
void forget_lane_sets(struct function *fn);

#endif
