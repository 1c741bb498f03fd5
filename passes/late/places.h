/* The registers that the late pass tracks, numbered by dword, and sets of them. These sets are a
 * tenth of the size of a `struct reg_set`, so that every instruction can have its own. */
#ifndef GCN_LATE_PLACES_H
#define GCN_LATE_PLACES_H

#include "core/isa/operand.h"

enum {
  SGPR_PLACES = 106, /* sn is place n */
  VCC_PLACE = 106,   /* and the next, for its high half */
  EXEC_PLACE = 108,  /* both halves */
  SCC_PLACE = 109,
  FIRST_VGPR_PLACE = 128,
  PLACE_COUNT = FIRST_VGPR_PLACE + 256,
  NO_PLACE = PLACE_COUNT,
  PLACE_WORDS = PLACE_COUNT / 64
};

struct places {
  uint64_t words[PLACE_WORDS];
};

/* The consecutive places of one register. Empty for one that is not tracked, such as M0. */
struct run {
  unsigned first, count;
};

struct run run_of(unsigned reg);
/* The place of an operand that is an SGPR or a VGPR of this many dwords, or NO_PLACE. */
unsigned place_of(MIROperand op, unsigned dwords);
/* The SGPR, VGPR or half of VCC in a place. */
MIROperand register_in(unsigned place);
/* The places that a call with this register mask overwrites. */
struct places clobbered_by(MIROperand mask);

static inline bool is_vgpr_place(unsigned place) {
  return place >= FIRST_VGPR_PLACE && place < PLACE_COUNT;
}

static inline bool has_place(const struct places *set, unsigned place) {
  return set->words[place / 64] >> place % 64 & 1;
}

static inline void add_place(struct places *set, unsigned place) {
  set->words[place / 64] |= UINT64_C(1) << place % 64;
}

static inline void remove_place(struct places *set, unsigned place) {
  set->words[place / 64] &= ~(UINT64_C(1) << place % 64);
}

static inline void add_run(struct places *set, struct run run) {
  for (unsigned i = 0; i < run.count; i++)
    add_place(set, run.first + i);
}

static inline bool has_any_of(const struct places *set, struct run run) {
  for (unsigned i = 0; i < run.count; i++)
    if (has_place(set, run.first + i))
      return true;
  return false;
}

static inline void add_places(struct places *restrict set, const struct places *restrict other) {
  for (unsigned i = 0; i < PLACE_WORDS; i++)
    set->words[i] |= other->words[i];
}

static inline void remove_places(struct places *restrict set, const struct places *restrict other) {
  for (unsigned i = 0; i < PLACE_WORDS; i++)
    set->words[i] &= ~other->words[i];
}

static inline void keep_places(struct places *restrict set, const struct places *restrict other) {
  for (unsigned i = 0; i < PLACE_WORDS; i++)
    set->words[i] &= other->words[i];
}

static inline bool places_meet(const struct places *a, const struct places *b) {
  uint64_t common = 0;
  for (unsigned i = 0; i < PLACE_WORDS; i++)
    common |= a->words[i] & b->words[i];
  return common != 0;
}

/* The lowest place in the set that is not below `from`, or NO_PLACE. */
unsigned next_place(const struct places *set, unsigned from);

#endif
