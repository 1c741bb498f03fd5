/* Having an instruction read a value from another register than the one, or the literal, that it
 * names. */
#ifndef GCN_LATE_READERS_H
#define GCN_LATE_READERS_H

#include "core/rewrite/edit.h"

/* The literal of an ALU instruction, if it reads that at no more than 32 bits; else NO_OPERAND. */
MIROperand find_literal(const struct function *fn, MIRInstrRef ref);
/* Makes `in` read a 32-bit register instead of that literal. It may then not encode. */
void read_from_register(const struct function *fn, struct instr *in, unsigned reg);

/* Whether it is an ALU instruction that reads all its sources before it writes. */
static inline bool is_one_operation(unsigned opcode) {
  return has_trait(opcode, IS_SALU | IS_VOP1 | IS_VOP2 | IS_VOP3 | IS_VOPC);
}

/* Has all readers of a 32-bit move read `holder`, if they are near and nothing overwrites that
 * before the last. The caller erases the move, or makes it write the holder. Returns the last
 * reader, or NULL. */
MIRInstrRef redirect_readers(struct edit *edit, MIRInstrRef move, unsigned holder);
/* The same for any result `old` of `def`. One reader may take its long form.
 * `skipped`, if it is set, is a reader that the caller erases. */
bool rename_readers(struct edit *edit, MIRInstrRef def, MIROperand old, unsigned holder,
                    MIRInstrRef skipped);
enum { MAX_READERS = 16 };

#endif
