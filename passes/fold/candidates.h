/* Values that could be read in place of a register operand. */
#ifndef GCN_FOLD_CANDIDATES_H
#define GCN_FOLD_CANDIDATES_H

#include "core/rewrite/edit.h"

struct candidate {
  MIROperand holder; /* the operand as it is now */
  MIROperand value;  /* a constant, or the register that the holder was copied from */
  MIRInstrRef move;  /* what put the value in a register */
  unsigned index;    /* which explicit operand */
};

/* The pass's `fn->state`. */
struct fold {
  const struct candidate *candidate; /* what the operand rules are asked about */
  bool had_one_use;                  /* its holder, before any use was folded away */
  MIRUse *uses;                      /* those uses */
  unsigned capacity;
  bool *took_candidate; /* by virtual register; all other registers share one more entry */
  unsigned register_count;
};

/* Whether the COPY that defines `op` has taken a candidate. */
static inline bool *took_candidate(const struct function *fn, MIROperand op) {
  const struct fold *fold = fn->state;
  unsigned index = op.reg - MIR_VIRTUAL_REGISTER;
  return &fold->took_candidate[index < fold->register_count ? index : fold->register_count];
}

static inline const struct candidate *candidate_of(const struct function *fn) {
  return ((struct fold *)fn->state)->candidate;
}
static inline const struct slot *candidate_slot(const struct function *fn, const struct instr *in) {
  return slot_at(in->opcode, candidate_of(fn)->index);
}

/* The table entry of a rule for candidates. Most gain only once the move has lost its last user. */
#define FOLDS(function) .on_request = true, .prepares = true, .propose = function

/* These get a candidate with the value of its move, or none for a REG_SEQUENCE. They make that the
 * constant or the register that `user` could read, and return whether there is one. */
bool find_constant(const struct function *fn, MIRInstrRef user, struct candidate *candidate);
bool find_copied(struct function *fn, MIRInstrRef user, struct candidate *candidate);

/* Puts the candidate in its operand of the copy. */
void substitute(const struct function *fn, struct instr *in);
/* Describes `in`, which has the candidate's value, and erases the moves that it has left unused. */
bool propose_folded(struct edit *edit, const struct instr *in);
/* The same, but quicker, where substitute() has made the only change. */
bool propose_substituted(struct edit *edit, const struct instr *in);

/* Whether `op` is a register that never gets another value. */
bool is_unchanging(const struct function *fn, MIROperand op);
/* The first operand up a chain of plain moves that no move defines. */
MIROperand origin_of(const struct function *fn, MIROperand op);
/* Whether `move` comes shortly before `user`, in its block and under the same EXEC. */
bool is_near(struct function *fn, MIRInstrRef move, MIRInstrRef user);
/* Whether naming VCC at `ref` is likely to do the scheduler and the allocator no harm. */
bool is_good_place_for_vcc(MIRInstrRef ref);

#endif
