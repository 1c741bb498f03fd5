/* Which lanes are active. A no may only mean that it is not known.
 *
 * Before register allocation, later passes may still run an instruction in more lanes than its
 * neighbours: si-wqm, and those that hoist it. What a mask holds for the inactive lanes is known
 * only afterwards. */
#ifndef GCN_ANALYSIS_LANES_H
#define GCN_ANALYSIS_LANES_H

#include "core/analysis/effects.h"

/* Whether EXEC is the same before `first` as before `second`, which follows it in its block. */
bool same_lanes(struct function *fn, MIRInstrRef first, MIRInstrRef second);

/* Whether every lane that is active at `second` was active at `first`, which precedes it. */
bool covers_lanes(struct function *fn, MIRInstrRef first, MIRInstrRef second);

/* Whether the block may run with lanes that the program has left, for which liveness does not
 * speak. */
bool enables_whole_wave(struct function *fn, MIRBlockRef block);

/* Whether that holds of the whole function, by its calling convention. */
bool is_whole_wave_function(const struct function *fn);

/* Whether a virtual SGPR is set in a loop that lanes leave at different times on their way to
 * `user`. A VGPR keeps what each lane saw last, but the SGPR goes on changing for the whole wave.
 */
bool changes_in_divergent_loop(struct function *fn, MIROperand sgpr, MIRInstrRef user);
/* Whether `from` is in such a loop, and `to` outside it. */
bool leaves_divergent_loop(struct function *fn, MIRInstrRef from, MIRInstrRef to);

/* For the commit, when an edit has changed who writes EXEC. */
void forget_lanes(struct function *fn, MIRBlockRef block);

#endif
