/* In SSA form: what is known of each bit of a dword, and where it comes from.
 *
 * What is found is kept until the pass ends, so a rule that changes a value must put it in a new
 * register. Of a VGPR, it holds in the lanes that its def wrote. */
#ifndef GCN_ANALYSIS_KNOWN_BITS_H
#define GCN_ANALYSIS_KNOWN_BITS_H

#include "core/isa/operations.h"

/* What a copy or a REG_SEQUENCE put in `op`, as far back as that stays in its bank. */
MIROperand copied_from(const struct function *fn, MIROperand op);
/* The same through all banks. An SGPR may have changed since a VGPR got its value. */
MIROperand first_copied_from(const struct function *fn, MIROperand op);
/* Whether `op` is an immediate, or a register that a move filled with one. */
bool holds_number(const struct function *fn, MIROperand op, int64_t *value);

/* ---- Where bits come from ---- */

/* A bit is a constant, something else, or from BIT_OF(n, i) on bit i of the caller's dword n. */
enum { BIT_ZERO, BIT_ONE, BIT_UNKNOWN, MAX_BIT_SOURCES = 7 };
#define BIT_OF(n, i) (32 * ((n) + 1) + (i))

struct bits {
  uint8_t at[32];
};

/* The positions that hold `bit`. */
uint32_t positions_of(const struct bits *bits, unsigned bit);
/* The result of a 32-bit operation whose arguments have these bits. */
struct bits result_bits(const struct operation *op, const struct bits args[3]);

/* ---- Known bits ---- */

struct known_bits {
  uint32_t zeros, ones;
};

/* Of a dword, or in the low half of the result of a 16-bit operand. */
struct known_bits known_bits_of(struct function *fn, MIROperand op);
struct bits bits_from(struct known_bits known);

#endif
