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

/* A move or a REG_SEQUENCE that the walk has passed. */
struct passed_move {
  MIRInstrRef ref;
  unsigned position;
  bool had_one_use; /* before any use was folded away; only kept for a frame index */
};

/* The pass's `fn->state`. */
struct fold {
  const struct candidate *candidate; /* what the operand rules are asked about */
  struct passed_move *moves;         /* by the virtual register that they define */
  MIRInstrRef last_folded;           /* the last instruction that took a candidate */
  unsigned register_count, position;
};

static inline const struct candidate *candidate_of(const struct function *fn) {
  return ((struct fold *)fn->state)->candidate;
}
static inline const struct slot *candidate_slot(const struct function *fn, const struct instr *in) {
  return slot_at(in->opcode, candidate_of(fn)->index);
}

/* The table entry of a rule for candidates. Most gain only once the move has lost its last user. */
#define FOLDS(function) .on_request = true, .prepares = true, .propose = function

/* If `ref` is a move or a REG_SEQUENCE, makes its result a source of candidates. */
void note_move(struct function *fn, MIRInstrRef ref);
/* The entry for register `reg`, or NULL if it has none. */
static inline const struct passed_move *passed_move(const struct function *fn, unsigned reg) {
  const struct fold *fold = fn->state;
  unsigned index = reg - MIR_VIRTUAL_REGISTER;
  return index < fold->register_count && fold->moves[index].ref ? &fold->moves[index] : NULL;
}

enum { MAX_CANDIDATES = 2 * (3 + MAX_OTHER_OPERANDS) };
/* Stores the candidates for the explicit operands of `user` from `first` on, best first, and
 * returns their number. */
unsigned find_candidates(struct function *fn, MIRInstrRef user, unsigned first,
                         struct candidate *list);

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
