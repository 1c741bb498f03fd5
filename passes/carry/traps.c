/* On gfx11, a trap is a pseudo that finalize-isel expands into a halt loop at the end of the
 * function. If the trap is the last thing in a block without successors, finalize-isel resumes its
 * walk at that loop, and never sees the pseudos or the calls in the blocks between. */
#include "passes/carry/carry.h"

struct rule trap_rules[] = {
    {"expand-trap-first", "Expand a trap before finalize-isel, which would skip the later blocks",
     .group = REQUIRED},
    END_OF_RULES,
};

/* SIMULATED_TRAP  ->  s_trap 2; ...; s_branch halt */
void expand_final_traps(struct function *fn) {
  FOR_EACH_BLOCK(block, fn) {
    MIRInstrRef last = MIRGetLastInstr(block);
    if (!last || MIRGetOpcode(last) != SIMULATED_TRAP || MIRGetNumSuccessors(block))
      continue;
    struct edit *edit = begin_edit(fn, trap_rules, last);
    expand_pseudo(edit, last);
    commit(edit);
  }
}
