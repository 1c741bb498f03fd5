/* What code costs, and whether an exchange of code is worth making. */
#ifndef GCN_ANALYSIS_COST_H
#define GCN_ANALYSIS_COST_H

#include "core/isa/instr.h"

/* Slots are issue slots. An instruction that holds its unit for longer counts several. */
struct cost {
  int vector_slots, other_slots, bytes;
};

/* Before register allocation this is a guess: a copy within a bank is free, and every instruction
 * gets its short form. */
struct cost cost_of(const struct function *fn, const struct instr *in);

static inline struct cost add_costs(struct cost a, struct cost b, int times) {
  return (struct cost){a.vector_slots + times * b.vector_slots,
                       a.other_slots + times * b.other_slots, a.bytes + times * b.bytes};
}

/* Whether code that costs `more` than before, `loop_slots` of that inside loops, is better. */
bool is_improvement(const struct function *fn, struct cost more, int loop_slots);

#endif
