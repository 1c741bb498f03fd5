/* What each ALU mnemonic computes, and from which operands. */
#ifndef GCN_INTERP_OPCODES_H
#define GCN_INTERP_OPCODES_H

#include "formats.h"
#include "value.h"

/* An absent source is 0, so that OP_ADD, for one, also serves add3 and add with carry. */
enum operation {
  /* In integer.c */
  OP_MOVE,
  OP_SELECT,
  OP_NOT,
  OP_AND,
  OP_OR,
  OP_XOR,
  OP_NAND,
  OP_NOR,
  OP_XNOR,
  OP_AND_NOT,
  OP_OR_NOT,
  OP_AND_OR,
  OP_TRUTH_TABLE,
  OP_ADD,
  OP_SUB,
  OP_XOR_ADD,
  OP_MUL_ADD,
  OP_MUL_HIGH,
  OP_SHL_ADD,
  OP_SHL_OR,
  OP_ADD_SHL,
  OP_SHR,
  OP_ALIGN_BIT,
  OP_ALIGN_BYTE,
  OP_EXTRACT,
  OP_EXTRACT_PACKED,
  OP_INSERT,
  OP_COMPARE,
  OP_MIN,
  OP_MAX,
  OP_MIN3,
  OP_MAX3,
  OP_MED3,
  OP_MIN_MAX,
  OP_MAX_MIN,
  OP_ADD_MIN,
  OP_ADD_MAX,
  OP_ABS_DIFFERENCE,
  OP_SUM_ABS_DIFFERENCE,
  OP_COMPARE_SWAP,
  OP_INCREMENT,
  OP_DECREMENT,
  OP_SUB_IF_ENOUGH,
  OP_MASK_OR,
  /* In bits.c */
  OP_PERMUTE,
  OP_FIELD_MASK,
  OP_SET_BIT,
  OP_TEST_BIT,
  OP_REVERSE,
  OP_COUNT_ONES,
  OP_COUNT_ZEROS,
  OP_COUNT_LANES_BELOW,
  OP_FIRST_ONE,
  OP_FIRST_ZERO,
  OP_LEADING_BITS,
  OP_WHOLE_QUADS,
  OP_QUAD_MASK,
  OP_DOUBLE_BITS,
  OP_NEXT_RANDOM,
  OP_DOT2,
  OP_DOT4,
  OP_DOT8,
  OP_SAD_BYTES,
  OP_SAD_BYTES_HIGH,
  OP_SAD_HALVES,
  OP_QUAD_SAD,
  OP_AVERAGE_BYTES,
  OP_SATURATE_BYTES,
  OP_FLOAT_TO_BYTE,
  OP_HASH,
  /* In float.c */
  OP_CONVERT,
  OP_FADD,
  OP_FSUB,
  OP_FMUL,
  OP_FMA,
  OP_FMAD,
  OP_FDOT2,
  OP_FCOMPARE,
  OP_FMIN,
  OP_FMAX,
  OP_FMIN3,
  OP_FMAX3,
  OP_FMED3,
  OP_FMIN_MAX,
  OP_FMAX_MIN,
  /* In float-functions.c */
  OP_CLASS,
  OP_FDOT4,
  OP_SIXTEENTHS,
  OP_NORMALIZE,
  OP_SCALE_UP,
  OP_SCALE_DOWN,
  OP_FLOOR,
  OP_CEIL,
  OP_TRUNC,
  OP_ROUND_EVEN,
  OP_ROUND_HALF_UP,
  OP_FRACT,
  OP_LDEXP,
  OP_MANTISSA,
  OP_EXPONENT,
  OP_RCP,
  OP_RSQ,
  OP_SQRT,
  OP_EXP2,
  OP_LOG2,
  OP_SIN,
  OP_COS,
  OP_TANH,
  OP_TWO_OVER_PI,
  OP_CUBE_FACE,
  OP_CUBE_S,
  OP_CUBE_T,
  OP_CUBE_MAJOR,
  OP_DIV_SCALE,
  OP_DIV_FMAS,
  OP_DIV_FIXUP,
  FIRST_BITS_OPERATION = OP_PERMUTE,
  FIRST_FLOAT_OPERATION = OP_CONVERT,
};

enum trait {
  REVERSED = 1 << 0,         /* The first two sources change places. */
  PACKED = 1 << 1,           /* Once for each half, steered by op_sel and op_sel_hi. */
  PAIRED = 1 << 2,           /* Source 0 gives the result's low half, and source 1 its high half. */
  SWAPS = 1 << 3,            /* The source receives the destination as well. */
  MIXED = 1 << 4,            /* op_sel_hi makes a source f16. The arithmetic is f32. */
  SATURATES = 1 << 5,        /* As if clamp were set. */
  KEEPS_HIGH_HALF = 1 << 6,  /* On gfx9. All 16-bit results do so later, and none earlier. */
  FLUSHES = 1 << 7,          /* Denormals are zero whatever MODE says. */
  ZERO_WINS = 1 << 8,        /* Zero times anything is zero. */
  NAN_WINS = 1 << 9,         /* IEEE 754-2019 minimum and maximum. */
  FLAG_IS_NONZERO = 1 << 10, /* SCC tells whether the result is not 0. */
  FLAG_TO_EXEC = 1 << 11,
  SAVES_EXEC = 1 << 12,     /* The result goes to EXEC, and the old EXEC to the destination. */
  INDEXED_SOURCE = 1 << 13, /* M0 is added to the register number. */
  INDEXED_RESULT = 1 << 14,
  NEGATE_IS_SIGN = 1 << 15, /* neg_lo marks a source as signed. */
  WRITES_EXEC = 1 << 16,    /* The result goes to EXEC as well. */
  TWO_ELEMENTS = 1 << 17,   /* Once for each of the two elements that source 0 holds. */
  /* The high halves of the first two sources become sources 3 and 4. */
  TWO_PRODUCTS = 1 << 18,
  SPLATS = 1 << 19,      /* From gfx11 on, an inline constant fills both halves of a factor. */
  TRUNCATES = 1 << 20,   /* Rounds toward zero whatever MODE says. */
  SKIPS_ZEROS = 1 << 21, /* A byte of source 1 that is 0 does not count. */
};

enum { MAX_SOURCES = 5 };

enum type_class { UNSIGNED, SIGNED, FLOAT, LANE_MASK };

struct type {
  const char *name;
  enum type_class class;
  uint8_t bits;                      /* Those that the operation reads, */
  uint8_t offset;                    /* from this one up, */
  uint8_t slot;                      /* in an operand of this size. */
  const struct float_format *format; /* Of a float, or of the floats packed into an integer. */
};

/* Where an operand comes from: the assembly, or the opcode itself. */
enum origin { FROM_NOWHERE, FROM_TEXT, FROM_DST, FROM_SCC, FROM_VCC, FROM_EXEC, FROM_NUMBER };

struct slot {
  enum origin origin;
  const struct type *type;
  unsigned number;
};

struct opcode {
  enum operation operation;
  unsigned traits;
  unsigned predicate; /* A set of relations, for comparisons. */
  unsigned name_hash;
  struct slot dst, flag, src[MAX_SOURCES];
};

/* Both return NULL for an unknown name. Some mnemonics differ between generations in the number of
 * their operands. */
const struct opcode *find_opcode(const char *mnemonic, unsigned operand_count);
const struct type *find_type(const char *name);
/* gfx942 has 8-bit formats of its own. */
const struct type *type_on_gfx942(const struct type *type);

#endif
