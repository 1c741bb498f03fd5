/* The rows from which opcode-index.c builds its index. */
#ifndef GCN_INTERP_OPCODE_TABLE_H
#define GCN_INTERP_OPCODE_TABLE_H

#include "opcodes.h"

/* A row stands for each of its mnemonics with `#` replaced by each of its types. That also spells
 * some instructions which no chip has, and which the disassembler therefore never prints.
 *
 * The signature is `RESULTS = SOURCES`, in the order of the assembly:
 *   a type   an operand in the assembly; `mask` is one with a bit for each lane
 *   scc, vcc, exec, dst, a number   an operand that the assembly leaves out
 *   nonzero  SCC, set when the result is not 0
 * As a result, `scc` and `mask` receive the operation's flag.
 *
 * A row whose mnemonics contain `?` stands for every comparison predicate there. */
struct opcode_row {
  const char *mnemonics;
  const char *types;
  const char *signature;
  enum operation operation;
  unsigned traits;
};

/* Each ends with a row without mnemonics. */
extern const struct opcode_row integer_rows[], float_rows[];

#endif
