/* The one place that says whether an instruction can be encoded on a subtarget, and at what size.
 */
#ifndef GCN_ISA_LEGAL_H
#define GCN_ISA_LEGAL_H

#include "core/isa/slots.h"

/* Whether the chip has the opcode, the opcode has a place for all that `in` says, each operand and
 * modifier fits its slot, each constant reads as a register with its bits would, and the literals
 * and constant-bus reads are within their limits. A virtual register fits if its class can be
 * narrowed to the slot's. A frame index counts as a literal. */
bool encodes(const struct function *fn, const struct instr *in);

/* The same, for an instruction of the function in which only explicit operand `index` is new. */
bool still_encodes(const struct function *fn, const struct instr *in, unsigned index);

/* Returns whether `in` encodes as `opcode`, if need be commuted. `in` changes only on success. */
bool encode_as(const struct function *fn, struct instr *in, unsigned opcode);

/* The same for its own opcode, its short form or its long form, whichever comes first. */
bool encode_somehow(const struct function *fn, struct instr *in);

/* The size in bytes of an ALU instruction, with its literal. */
unsigned instr_size(const struct function *fn, const struct instr *in);

/* Whether the offset field of a flat-scratch access, or of a buffer access, can hold `offset`. */
bool scratch_offset_fits(const struct function *fn, int64_t offset);
bool buffer_offset_fits(const struct function *fn, int64_t offset);

#endif
