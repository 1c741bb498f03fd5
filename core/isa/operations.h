/* Integer instructions as the arithmetic that they do, whatever their unit, form and operand order.
 *
 *   v_lshlrev_b32 d, n, x        {OP_SHL}            of x, n
 *   s_lshl_b32 d, x, n           {OP_SHL}            of x, n
 *   v_lshl_add_u32 d, x, n, y    {OP_SHL, OP_ADD}    of x, n, y
 *   s_bfe_u32 d, x, 0x80010      {OP_FIELD}          of x, 16, 8 */
#ifndef GCN_ISA_OPERATIONS_H
#define GCN_ISA_OPERATIONS_H

#include "core/isa/instr.h"

enum operator_kind {
  NO_OPERATOR,
  /* Each bit of the result depends only on that bit of the arguments. */
  OP_AND,
  OP_OR,
  OP_XOR,
  OP_AND_NOT,
  OP_OR_NOT,
  OP_NAND,
  OP_NOR,
  OP_XNOR,
  OP_INSERT, /* a ? b : c */
  OP_TABLE,  /* by `table`, in which a is 0xf0, b 0xcc and c 0xaa */
  /* These move bits. */
  OP_SHL,
  OP_LSHR,
  OP_ASHR,
  OP_FIELD, /* c bits of a from bit b on */
  OP_SIGNED_FIELD,
  OP_ALIGN,   /* the pair a:b, shifted right by c */
  OP_PERMUTE, /* the bytes of a:b that c selects */
  OP_JOIN,    /* the low half of a below the low half of b */
  OP_DOT,     /* the products of the bytes of a and b, plus c */
  /* The rest. */
  OP_ADD,
  OP_SUB,
  OP_MUL,
  OP_MUL_U24,
  OP_MUL_I24,
  OP_MIN_I,
  OP_MAX_I,
  OP_MIN_U,
  OP_MAX_U,
  OP_SELECT /* b in the lanes of mask c, and else a */
};

enum alu { VECTOR, SCALAR, SCALAR_64 };

/* first(arg[0], arg[1], arg[2]), or second(first(arg[0], arg[1]), arg[2]). */
struct operation {
  uint8_t first, second; /* enum operator_kind */
  uint8_t alu;
  uint8_t table;
  MIROperand arg[3];
  MIROperand dst;
  MIRInstrRef ref;
};

static inline bool is_logic(enum operator_kind kind) {
  return kind >= OP_AND && kind <= OP_TABLE;
}
uint8_t apply_logic(enum operator_kind kind, uint8_t table, uint8_t a, uint8_t b, uint8_t c);

/* What read_operation() gives for `first`, if it succeeds. */
enum operator_kind first_operator_of(unsigned opcode);
/* Succeeds only where there is no modifier, and all operands are immediates or virtual registers.
 * An operation says nothing of a carry-out or of SCC. */
bool read_operation(const struct function *fn, MIRInstrRef ref, struct operation *op);

/* The chip's opcode for an operation's operators and unit, or NO_OPCODE. */
unsigned opcode_for(const struct function *fn, const struct operation *op);
/* Makes the instruction, with a dead SCC. It may yet have operands that do not encode. */
bool make_instr(const struct function *fn, const struct operation *op, struct instr *in);

#endif
