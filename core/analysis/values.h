/* Where a register's value comes from, who reads it, and what it is known to be. Debug uses never
 * count. */
#ifndef GCN_ANALYSIS_VALUES_H
#define GCN_ANALYSIS_VALUES_H

#include "core/analysis/effects.h"
#include "core/isa/instr.h"

/* How many instructions apart a physical register's def and its readers are looked for. */
enum { MAX_READER_DISTANCE = 128 };

/* ---- Defs ---- */

/* The one instruction that defines a virtual register operand; NULL for any other operand. */
static inline MIRInstrRef def_of(const struct function *fn, MIROperand op) {
  return is_virtual(op) ? MIRGetUniqueDef(fn->ref, op.reg) : NULL;
}
/* Reads that instruction into `def`, if there is one. */
bool read_def(const struct function *fn, MIROperand op, struct instr *def);

/* The instruction whose result `user` reads in `op`, or NULL. For a physical register it must be
 * near, in the same block, and write all of it. */
MIRInstrRef reaching_def(const struct function *fn, MIRInstrRef user, MIROperand op);

/* ---- Uses ---- */

bool is_unused(const struct function *fn, unsigned reg);
/* The only use of virtual register `reg`; its `instr` is NULL if there are none or several. */
MIRUse only_use(const struct function *fn, unsigned reg);
/* Whether `user` is the only instruction that reads virtual register `reg`. */
bool only_user_is(const struct function *fn, unsigned reg, MIRInstrRef user);
/* All uses of virtual register `reg`, in pass memory. */
MIRUse *uses_of(struct function *fn, unsigned reg, unsigned *count);

/* Stores the instructions that read what `def` writes to `op`, virtual or physical, and returns
 * their number. Returns UNKNOWN_READERS if there are more than `capacity`, or if a physical
 * register's value lives long or leaves its block. */
unsigned find_readers(struct function *fn, MIRInstrRef def, MIROperand op, MIRInstrRef *readers,
                      unsigned capacity);
#define UNKNOWN_READERS 0xffffffffu

/* ---- Values ---- */

/* Which operand of a move is its source. */
static inline unsigned moved_index(unsigned opcode) {
  return 1 + (slot_at(opcode, 1)->role == ROLE_MODS0);
}
/* What a plain move or COPY writes to its destination; NO_OPERAND for any other instruction. */
MIROperand moved_value(MIRInstrRef ref);

/* The constant in `op`, or the one that a move put in its virtual register, cut to its subregister.
 * NO_OPERAND if there is none. */
MIROperand constant_in(const struct function *fn, MIROperand op);

#endif
