/* Which instructions touch a register, and where physical registers are live. Implicit operands
 * and the clobbers of calls always count. */
#ifndef GCN_DRIVER_LIVENESS_H
#define GCN_DRIVER_LIVENESS_H

#include "core/isa/instr.h"

/* Whether `ref` reads or writes any part of the register in `op`, virtual or physical. */
bool reads(MIRInstrRef ref, MIROperand op);
bool writes(MIRInstrRef ref, MIROperand op);
static inline bool reads_or_writes(MIRInstrRef ref, MIROperand op) {
  return reads(ref, op) || writes(ref, op);
}

/* Whether nothing reads the value that physical register `reg` has after, or before, `ref`. These
 * look a short way ahead, and answer no when in doubt. */
bool is_dead_after(const struct function *fn, MIRInstrRef ref, unsigned reg);
bool is_dead_before(const struct function *fn, MIRInstrRef ref, unsigned reg);

/* Whether `in` may change, drop or add an SCC result. */
static inline bool scc_is_dead(const struct function *fn, const struct instr *in) {
  return is_dead_after(fn, in->ref, SCC);
}

/* A set of physical registers, for exact liveness in a backward walk over a block. */
struct reg_set {
  uint64_t units[(UNIT_COUNT + 63) / 64];
};

void add_register(struct reg_set *set, unsigned reg);
void remove_register(struct reg_set *set, unsigned reg);
/* Whether any part of `reg` is in the set. */
bool has_register(const struct reg_set *set, unsigned reg);

/* What is live at the end of `block`: the live-ins of its successors, and the callee-saved
 * registers. Of those, one that the prologue saved is live only from its restore to the return.
 * Where the function does not track liveness, a successor may need any register. */
struct reg_set live_out(const struct function *fn, MIRBlockRef block);
/* Turns what is live after `ref` into what is live before it. */
void step_backward(struct reg_set *live, MIRInstrRef ref);

#endif
