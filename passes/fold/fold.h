/* What the files of gcn-fold-operands share. */
#ifndef GCN_FOLD_H
#define GCN_FOLD_H

#include "core/rewrite/old-edit.h"
#include "core/rewrite/ssa.h"

/* Naming VCC before register allocation ties the scheduler's hands and takes VCC from the masks
 * that are live there. So it is done only close to a place that shows VCC to be free. */
enum { VCC_REACH = 16 };

/* A value that could stand in for a register operand. */
struct offer {
  MIROperand holder; /* the operand as it is now */
  MIROperand value;  /* a constant, or the register that the holder was copied from */
  MIRInstrRef move;  /* what put the value in a register */
  unsigned index;    /* which explicit operand */
};

/* What the walk noted when it passed a virtual register's def. */
struct def_note {
  MIRInstrRef def;      /* if it is a move or a REG_SEQUENCE */
  unsigned position;    /* counts instructions */
  unsigned exec_writes; /* how many came before it */
  bool had_one_use;     /* before any use was folded away */
  bool kills_cleared;
};

struct fold {
  struct offer offer; /* what the operand rules are asked about */
  struct def_note *notes;
  unsigned note_count;
  unsigned position, exec_writes; /* of the instruction being visited */
  MIROperand m0;                  /* what M0 is known to hold in this block */
  MIRInstrRef *last_phis;         /* by block number, once needed */
  bool saw_stack_sum;
  MIROperand bypassed; /* a register whose copy has just been folded away */
  MIRCyclesRef cycles; /* these two are computed on first need */
  bool *exits_divergently;
};

static inline struct fold *fold_of(const struct function *fn) {
  return fn->state;
}
static inline const struct offer *offered(const struct function *fn) {
  return &fold_of(fn)->offer;
}

/* ---- walk.c ---- */

struct def_note *note_of(const struct function *fn, unsigned reg);
/* Call before giving a virtual register a later use. */
void extend_life(const struct function *fn, MIROperand op);
/* Erases `in`, and has the readers of its result read virtual register `reg`. */
void replace_result(struct function *fn, const struct instr *in, unsigned reg);

/* ---- offers.c ---- */

/* Offers each operand of `ref` whose value is known to the operand rules. */
void fold_into(struct function *fn, MIRInstrRef ref);
/* Whether `op` is a register that never gets another value. */
bool is_unchanging(const struct function *fn, MIROperand op);
/* The first operand up a chain of plain moves that no move defines. */
MIROperand origin_of(const struct function *fn, MIROperand op);

/* ---- lanes.c ---- */
#define changes_in_divergent_loop old_changes_in_divergent_loop

/* Whether `move` comes shortly before `user`, in its block and under the same EXEC. */
bool is_near(const struct function *fn, MIRInstrRef move, MIRInstrRef user);
/* Whether `second` follows `first` in its block, with no write of EXEC between them. */
bool runs_in_same_lanes(MIRInstrRef first, MIRInstrRef second);
/* Whether `sgpr` is set in a loop that lanes leave at different times on their way to `user`. */
bool changes_in_divergent_loop(const struct function *fn, MIROperand sgpr, MIRInstrRef user);
/* Whether `user` sees, in each of its lanes, the same value in the copy's source as in the copy. */
bool copy_still_holds(const struct function *fn, const struct offer *offer, MIRInstrRef user);

/* ---- operands.c ---- */

/* Puts the offered value in its operand. */
void take_offer(const struct function *fn, struct instr *in);

/* ---- stack.c ---- */

/* Whether `ref` is scalar arithmetic on a frame index that has a vector form. */
bool is_stack_sum(const struct function *fn, MIRInstrRef ref);

/* Rules that are asked about an offer. */
extern struct rule packed_rules[], move_rules[], stack_operand_rules[], operand_rules[];
/* Rules that look at a whole instruction, after its operands have folded. */
extern struct rule arithmetic_rules[], output_modifier_rules[], agpr_rules[], plain_move_rules[];
extern struct rule high_half_rules[];
/* A rule for the phis of a block that is done. */
extern struct rule merged_phi_rules[];
/* A rule for the copies that are left when all else has folded. */
extern struct rule stack_sum_rules[];

#endif
