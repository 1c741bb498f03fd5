/* A decoded instruction: what the decoders produce and the executors consume. */
#ifndef GCN_INTERP_INSTR_H
#define GCN_INTERP_INSTR_H

#include "opcodes.h"

/* Scalar registers beyond s0 to s105. SCC and MODE live in the same file for uniform access. */
enum {
  SGPR_COUNT = 106,
  REG_VCC = SGPR_COUNT,
  REG_TTMP = 108,
  REG_M0 = 124,
  REG_EXEC = 126,
  REG_FLAT_SCRATCH = 128,
  REG_SCC = 130,
  REG_MODE,
  SCALAR_FILE_SIZE,
};

/* The vector file holds the VGPRs and then the AGPRs. */
enum { VGPR_COUNT = 256, VECTOR_FILE_SIZE = 2 * VGPR_COUNT };

/* An absent operand (`off`, `null`) reads as 0 and ignores writes. */
enum operand_kind { OPERAND_ABSENT, OPERAND_CONSTANT, OPERAND_SCALAR, OPERAND_VECTOR };

/* What a write to a field does to the rest of its register. */
enum fill { FILL_ZERO, FILL_SIGN, FILL_PRESERVE };

struct operand {
  enum operand_kind kind;
  unsigned reg;
  unsigned dwords;
  uint64_t constant;
  /* The rest matters to ALU operands only. */
  const struct type *type;
  uint8_t offset, width; /* The field that SDWA, op_sel or a half register selects. */
  bool sign_extend, absolute, negate;
  enum fill fill;
};

/* One computation. Packed, dual-issue and swap instructions have two, and both read their sources
 * before either writes. */
struct alu_part {
  const struct opcode *opcode;
  struct operand dst;
  struct operand flag; /* Receives the carry, or the outcome of a comparison. */
  struct operand src[MAX_SOURCES];
  bool clamp;
  double output_scale; /* omod, or 0 for none. */
};

enum address_space {
  SPACE_SCALAR,
  SPACE_FLAT,
  SPACE_GLOBAL,
  SPACE_SCRATCH,
  SPACE_BUFFER,
  SPACE_LDS
};
enum access_kind { ACCESS_LOAD, ACCESS_STORE, ACCESS_ATOMIC };

struct access {
  enum address_space space;
  enum access_kind kind;
  unsigned bytes;
  bool is_signed;
  unsigned half_offset; /* 16 for the d16_hi forms. */
  bool is_d16;
  unsigned count; /* 2 for the LDS forms with two addresses. */
  int32_t offset[2];
  struct operand dst, data[2];
  struct operand vector_address, scalar_address, scalar_offset;
  bool has_index, has_offset; /* A buffer access's idxen and offen. */
  struct alu_part update;     /* An atomic's new value, from the old one and the data. */
};

struct wave;

struct instr {
  void (*execute)(struct wave *wave, const struct instr *instr);
  unsigned size;
  char *text;
  union {
    struct {
      unsigned part_count;
      struct alu_part parts[2];
    };
    struct access access;
    struct { /* Control instructions. */
      struct operand operands[3];
      uint16_t immediate; /* The low half of the first dword. */
    };
  };
};

#endif
