/* Changing the function. What is written must encode: check with encodes() first. */
#ifndef GCN_DRIVER_EDIT_H
#define GCN_DRIVER_EDIT_H

#include "core/rewrite/rule.h"
#include "shim/mutators.h"

#define commit old_commit
#define erase old_erase
#define insert_before old_insert_before
#define insert_after old_insert_after
#define insert_copy old_insert_copy
#define MIRCreateInstr(b, before, opcode, origin) MIRCreateInstr(b, before, opcode, origin, false)
void write_instr(const struct function *fn, const struct instr *in);

/* Writes an edited copy back to its instruction. */
void commit(struct function *fn, const struct instr *in);

/* Insert a new instruction beside `at`, with its source location, and return it. */
MIRInstrRef insert_before(struct function *fn, MIRInstrRef at, const struct instr *in);
MIRInstrRef insert_after(struct function *fn, MIRInstrRef at, const struct instr *in);
/* Inserts `dst = COPY src` before `at`. */
MIRInstrRef insert_copy(struct function *fn, MIRInstrRef at, MIROperand dst, MIROperand src);

/* Makes `ref` into `dst = REG_SEQUENCE parts[0], subregs[0], ...`. */
void set_reg_sequence(struct function *fn, MIRInstrRef ref, MIROperand dst, const MIROperand *parts,
                      const unsigned *subregs, unsigned count);

/* Adds a read of `op` that the opcode does not declare. */
void add_implicit_use(struct function *fn, MIRInstrRef ref, MIROperand op);

void erase(struct function *fn, MIRInstrRef ref);

/* Points the debug values that name virtual register `reg` at `value`: a register, an immediate,
 * or NO_OPERAND where the value no longer exists. */
void move_debug_values(struct function *fn, unsigned reg, MIROperand value);

/* The same for the value that `def` puts in physical register `reg`, up to its last use, which is
 * in the same block. Call it before changing either instruction. */
void move_physical_debug_values(MIRInstrRef def, MIRInstrRef last_use, unsigned reg,
                                MIROperand value);

/* Zeroed memory for `count` items, to be released with free(). Aborts when there is none. */
void *allocate(size_t count, size_t size);

#endif
