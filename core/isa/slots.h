/* The parts of encodes() that look at one operand at a time. */
#ifndef GCN_ISA_SLOTS_H
#define GCN_ISA_SLOTS_H

#include "core/isa/sources.h"

/* ---- slots.c ---- */

/* Whether explicit operand `index` can be this register, whose banks are `banks`. */
bool register_fits(const struct function *fn, const struct instr *in, unsigned index, MIROperand op,
                   unsigned banks);
/* Whether it can be this immediate, frame index or symbol. */
bool constant_fits(const struct function *fn, const struct instr *in, unsigned index,
                   MIROperand op);
/* Whether the function already has this operand there, in an instruction of the same opcode. What
 * instruction selection chose stays legal, even where the tables cannot vouch for it. */
bool is_as_selected(const struct instr *in, unsigned index);

/* ---- fields.c ---- */

/* Whether the chip has all of the modifiers that `in` sets. */
bool modifiers_fit(const struct function *fn, const struct instr *in);
/* Whether explicit operand `index`, which is no source, can hold this number. */
bool field_fits(const struct function *fn, const struct instr *in, unsigned index, int64_t value);

/* An add of a frame index and an immediate. Frame lowering merges the two into one offset, so it
 * encodes whatever the frame index's slot takes. */
bool is_frame_offset_add(const struct instr *in);
/* The same, even if something reads its carry. */
bool adds_offset_to_frame_index(const struct instr *in);

#endif
