/* What a source operand gets when it is a constant.
 *
 * In a `struct instr`, an immediate stands for a register with those bits. LLVM encodes it as an
 * inline constant or a literal by the type of its slot alone, but what the hardware supplies also
 * depends on the opcode and the chip. encodes() refuses a constant unless the two are known to
 * agree in every bit that the instruction reads. */
#ifndef GCN_ISA_SOURCES_H
#define GCN_ISA_SOURCES_H

#include "core/isa/constants.h"
#include "core/isa/instr.h"

/* Whether the slot reads only the low 16 bits of a register. */
bool reads_low_half(const struct instr *in, const struct slot *slot);

/* Whether the slot reads from `constant`, an immediate, what it would read from that register. */
bool constant_means_the_same(const struct function *fn, const struct instr *in,
                             const struct slot *slot, MIROperand constant);

/* The inline constant that gives `dword` to source `n` of `opcode`, which is a pair of 16-bit
 * values; or NO_OPERAND. Where MIR spells that constant with other bits, as 4.0 in a slot that
 * repeats it, the operand carries a mark in `subreg`, by which encodes() knows what it stands for.
 */
MIROperand inline_pair(const struct function *fn, unsigned opcode, unsigned n, uint32_t dword);

/* An immediate without the bits above 16, as a slot that reads only the low half wants it. */
static inline MIROperand low_half(MIROperand value) {
  return is_imm(value) && !fits_unsigned(value.imm, 16) ? imm_operand(sign_extend(value.imm, 16))
                                                        : value;
}

#endif
