/* Where physical registers hold a value that may still be read.
 *
 * A reserved register is live everywhere. A VGPR that is dead is so only in the active lanes. Each
 * commit keeps the answers safe, but one that drops a read may leave a register looking live until
 * refresh_liveness(). */
#ifndef GCN_ANALYSIS_LIVENESS_H
#define GCN_ANALYSIS_LIVENESS_H

#include "core/analysis/effects.h"

/* A bit for each of `units` that is live before `ref`, or with NULL at the end of `block`. */
uint64_t live_units(struct function *fn, MIRBlockRef block, MIRInstrRef ref,
                    struct reg_units units);

/* What LLVM's live-in lists say of the end of a block. That is quick, and no proof. */
uint64_t listed_live_out(MIRBlockRef block, struct reg_units units);

bool is_dead_before(struct function *fn, MIRInstrRef ref, unsigned reg);
bool is_dead_after(struct function *fn, MIRInstrRef ref, unsigned reg);

/* All that is live at one place, except that these three may leave out reserved registers.
 * step_backward() walks on from there. */
struct reg_set live_in(struct function *fn, MIRBlockRef block);
struct reg_set live_out(struct function *fn, MIRBlockRef block);
struct reg_set live_after(struct function *fn, MIRInstrRef ref);

/* Whether the register that holds a unit is live whatever its flags and its readers say. */
bool is_always_live(struct function *fn, unsigned unit);

/* The registers that any instruction of the block may write. */
const struct reg_set *written_in(struct function *fn, MIRBlockRef block);

/* Has the next question take all edits into account. */
void refresh_liveness(struct function *fn);
/* The same, before a change of the blocks themselves. */
void forget_liveness(struct function *fn);
/* The same, and from then on only readers count. LLVM's live-in lists keep a register that has lost
 * its readers. */
void ignore_live_ins(struct function *fn);

/* For the commit: units that have become live before `ref` or at the start of `block`, or that
 * `block` has come to write. note_live_in() returns whether that is news. */
void note_live_before(struct function *fn, MIRInstrRef ref, struct reg_units units);
bool note_live_in(struct function *fn, MIRBlockRef block, struct reg_units units);
void note_written(struct function *fn, MIRBlockRef block, struct reg_units units);
void note_edited(struct function *fn, MIRBlockRef block);
/* Whether what is live into each block has been worked out, and doing that now. */
bool is_liveness_solved(const struct function *fn);
void solve_liveness(struct function *fn);
/* Whether note_live_before() has anything to do in the block. */
bool has_live_notes(const struct function *fn, MIRBlockRef block);
/* Whether the units are known to be dead all through the block, and not written there. */
bool is_dead_throughout(const struct function *fn, MIRBlockRef block, struct reg_units units);
/* Makes such units live before each instruction up to `end`, or with NULL all through the block. */
void note_live_up_to(struct function *fn, MIRBlockRef block, MIRInstrRef end,
                     struct reg_units units);
/* Whether the latter is known to have happened, with no write of them there since. */
bool was_passed_through(const struct function *fn, MIRBlockRef block, struct reg_units units);

#endif
