/* What a run read and compared, and where it passed by code that no draw has covered. */
#ifndef GCN_COMPARE_TRAIL_H
#define GCN_COMPARE_TRAIL_H

#include "draw.h"
#include "machine.h"
#include "origins.h"

struct read {
  uint64_t address;
  uint32_t value;
  uint16_t item;
};

struct compare {
  uint64_t operands[2];
  uint64_t origins[2][2]; /* Of each operand's dwords. */
  uint32_t reads;         /* How many came before it. */
  uint16_t item;
  uint8_t bits;
  bool is_float, is_equality;
};

enum { RECENT_COMPARES = 6 };

struct turning {
  uint64_t goal;                          /* The instruction that the run did not get to. */
  struct compare recent[RECENT_COMPARES]; /* The latest first. An unused one has 0 bits. */
  unsigned compares;                      /* How many of the trail's came before it. */
};

struct trail {
  struct draw draw;
  bool follows_all_items;
  GArray *arguments, *reads; /* Of struct read. */
  GArray *compares;          /* The first run of each instruction. */
  GArray *turnings;
  struct compare recent[RECENT_COMPARES]; /* A ring. */
  unsigned compare_count;
  bool is_idle; /* The last vector instruction had no active lane. */
  /* Of the whole run. */
  uint64_t work;
  bool is_defined, was_cut_off;
};

/* Takes the draw over. Trails are counted references. */
struct trail *trail_new(struct draw draw, bool follows_all_items);
struct trail *trail_acquire(struct trail *trail);
void trail_release(struct trail *trail);

void note_argument(struct trail *trail, unsigned item, uint64_t address, uint64_t value,
                   unsigned bits);
void note_read(struct trail *trail, unsigned item, uint64_t address, uint32_t value);
void note_compare(struct trail *trail, struct wave *wave, const struct origins *origins,
                  unsigned lane, unsigned item, bool is_first_visit);
void note_turning(struct trail *trail, uint64_t goal);

/* The state at this point of the run, as a turning. */
struct turning turning_here(const struct trail *trail, uint64_t goal);

#endif
