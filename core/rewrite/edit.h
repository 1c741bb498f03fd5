/* The one way to change a function: describe an edit, and commit it.
 *
 * Describing changes nothing, so analyses and MIRInstrRefs speak of the old code until the commit.
 * A rule answers for why its edit means the same. commit() answers for the rest:
 *
 *  - Each instruction encodes on this chip.
 *  - A register that an instruction comes to read has the value there that it had in the
 *    instruction which the rule took it from, in the lanes that read it.
 *  - No live register is overwritten, and no def is lost that something reads. A result with a dead
 *    flag (or `scc_dead`) holds nothing: set that where the rule changes what a result means.
 *  - Nothing crosses a barrier, and no guard of guards.c is broken.
 *  - The code gets cheaper, and stays within the register budget.
 *  - The switches and the limit allow it.
 *
 * On a no, nothing has changed, and -pass-remarks-missed=gcn says why. On a yes, kill and dead
 * flags, live-ins, debug values and the analyses are up to date. The checks take time in proportion
 * to the stretch of code that an edit spans, and to the square of its instructions. */
#ifndef GCN_REWRITE_EDIT_H
#define GCN_REWRITE_EDIT_H

#include "core/analysis/cost.h"
#include "core/analysis/liveness.h"
#include "core/analysis/memory.h"
#include "core/analysis/values.h"
#include "core/rewrite/rule.h"

/* Rules use `fn`. The rest of an edit is in change.h. */
struct edit {
  struct function *fn;
};

/* For a pass that finds its own places; the driver does both for the rules that it calls. A new
 * edit drops the one before it. `at` is where remarks point. */
struct edit *begin_edit(struct function *fn, struct rule *rule, MIRInstrRef at);
bool commit(struct edit *edit);
const struct rule *rule_of(struct edit *edit);

/* ---- Instructions. Those that return a bool say whether the edit can still be committed. ---- */

/* Makes `in->ref` what `in` says. Implicit operands that its opcode does not declare stay. If the
 * edit has changed the instruction already, `in` must not bring back an operand that went. */
bool replace(struct edit *edit, const struct instr *in);
/* Makes `in` another operation with the same `dst`, in any form and operand order that encodes. */
bool replace_with(struct edit *edit, struct instr *in, unsigned opcode, MIROperand src0,
                  MIROperand src1, MIROperand src2);
/* A whole edit in SSA form, and the commonest, which the commit checks several times as fast as
 * others. `in` differs from its instruction only in explicit operand `index`, which now has the
 * constant or the virtual register that `move` put there. The move goes if nothing else reads it.
 */
bool bypass_move(struct edit *edit, const struct instr *in, unsigned index, MIRInstrRef move);
/* Changes one operand, of any instruction. */
bool set_operand(struct edit *edit, MIRInstrRef ref, unsigned index, MIROperand op);

/* Instructions that arrive on one side of `at` keep the order in which they were described. `at`
 * may be replaced or erased, but not moved. A new instruction takes its source location from `at`,
 * or that and its flags from `in->ref` if that is set. */
bool insert_before(struct edit *edit, MIRInstrRef at, const struct instr *in);
bool insert_after(struct edit *edit, MIRInstrRef at, const struct instr *in);
/* As insert_before(), but an instruction without an encoding leaves the edit as it was. */
bool insert_if_it_encodes(struct edit *edit, MIRInstrRef at, const struct instr *in);
bool insert_copy(struct edit *edit, MIRInstrRef at, MIROperand dst, MIROperand src);
/* As an edit's first step, opens a bundle of all that it inserts. That must go before `at` too, and
 * may read only its own results. */
void open_bundle(struct edit *edit, MIRInstrRef at);
void move_before(struct edit *edit, MIRInstrRef ref, MIRInstrRef at);
void move_after(struct edit *edit, MIRInstrRef ref, MIRInstrRef at);

void erase(struct edit *edit, MIRInstrRef ref);
/* Erases a pure instruction if, with the edit as it stands, nothing reads its results; and then
 * likewise the defs of the virtual registers that it read. Returns whether it is erased. */
bool erase_if_unused(struct edit *edit, MIRInstrRef ref);
/* The same for the def of `op`, but only along plain moves and copies, and to a REG_SEQUENCE
 * that they copied. Returns the operand that the last of those moves read. */
MIROperand erase_unused_moves(struct edit *edit, MIROperand op);

/* `dst = REG_SEQUENCE parts[0], subregs[0], ...` before `at`. */
void insert_reg_sequence(struct edit *edit, MIRInstrRef at, MIROperand dst, const MIROperand *parts,
                         const unsigned *subregs, unsigned count);

/* Puts a placeholder, which need not encode, in an operand, and names `symbol` behind the explicit
 * operands. replace() drops such symbols again. */
void park_operand(struct edit *edit, MIRInstrRef ref, unsigned index, MIROperand placeholder,
                  const char *symbol);

/* These two add to the instruction that was described last: an implicit register, and the stack
 * object that it loads or stores. */
void add_operand(struct edit *edit, MIROperand op);
void add_frame_access(struct edit *edit, int object);
/* Puts a frame index in source `n` of that instruction, in place of a VGPR. Where the address does
 * not fit the operand, frame lowering builds it in a VGPR. */
void use_frame_index(struct edit *edit, unsigned n, MIROperand frame_index);

/* Takes away the flag by which the sign of a zero does not count. */
void drop_nsz(struct edit *edit, MIRInstrRef ref);
/* Has LLVM expand a pseudo as finalize-isel would, which may add blocks. */
void expand_pseudo(struct edit *edit, MIRInstrRef ref);

/* ---- Virtual registers ---- */

/* Has every reader of `reg` read `with`, also a virtual one. The edit must erase the def of `reg`.
 */
void replace_uses(struct edit *edit, unsigned reg, unsigned with);
/* Has the def of `reg` write a new register, and `reg` be a copy of that. Stock passes that match a
 * def with its readers then find nothing. */
bool hide_behind_copy(struct edit *edit, unsigned reg);
void set_class(struct edit *edit, unsigned reg, int reg_class);
/* Asks the allocator to try `hint` first for `reg`, or with 0 nothing. */
void set_hint(struct edit *edit, unsigned reg, unsigned hint);

/* ---- What the rule knows ---- */

/* Says that the rule takes operands from `ref`. Instructions that the edit changes need not be
 * named. The commit checks that those operands are still good where they are now read. */
void take_from(struct edit *edit, MIRInstrRef ref);
/* Reads the reaching_def() of `op` in `user` into `def`, and takes from it. */
bool read_source(struct edit *edit, const struct instr *user, MIROperand op, struct instr *def);
/* The same, if `user` is the only reader of that result. */
bool read_only_source(struct edit *edit, const struct instr *user, MIROperand op,
                      struct instr *def);

/* Says that whatever reads physical register `reg` after the edit is served as well as before, as
 * when an erased move wrote what the register already holds, or a borrowed register is restored.
 * The commit takes the rule's word for the readers that stay in their place, and keeps the register
 * live. */
void keeps_value(struct edit *edit, unsigned reg);
/* Says that a def which stays, such as `def`'s `op`, gets another value, for which all its readers
 * have been changed. Debug values let go of it; without a `def`, of the register everywhere. */
void changes_value(struct edit *edit, MIRInstrRef def, MIROperand op);

/* Adds what the edit's instructions do not show, such as a wait that LLVM will insert at `at`.
 * A saving is negative. Without `at`, it counts as outside loops. */
void add_cost(struct edit *edit, MIRInstrRef at, struct cost cost);

/* For a lowering, which cannot be refused: whether `rule` may have a part in it. A yes counts. */
bool involve_rule(struct edit *edit, struct rule *rule);

#endif
