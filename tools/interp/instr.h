/* A decoded instruction: what the decoders produce and the executors consume. */
#ifndef GCN_INTERP_INSTR_H
#define GCN_INTERP_INSTR_H

#include "opcodes.h"

enum { MAX_LANES = 64 };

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
  REG_VCCZ, /* These two are brought up to date only for an instruction that reads one. */
  REG_EXECZ,
  SCALAR_FILE_SIZE,
};

/* The vector file holds the VGPRs and then the AGPRs. */
enum { VGPR_COUNT = 256, VECTOR_FILE_SIZE = 2 * VGPR_COUNT };

/* An absent operand (`off`, `null`) reads as 0 and ignores writes. */
enum operand_kind { OPERAND_ABSENT, OPERAND_CONSTANT, OPERAND_SCALAR, OPERAND_VECTOR };

/* What a write to a field does to the rest of its register. */
enum fill { FILL_ZERO, FILL_SIGN, FILL_PRESERVE };

struct operand {
  enum operand_kind kind : 8;
  uint8_t dwords;
  uint16_t reg;
  uint8_t offset, width; /* The field that SDWA, op_sel or a half register selects. */
  enum fill fill : 8;
  bool sign_extend : 1, absolute : 1, negate : 1;
  bool is_whole : 1;    /* An ALU source with no field or modifier. */
  bool is_permuted : 1; /* DPP takes it from another lane. */
  uint64_t constant;
  const struct type *type;
};

/* One computation. Packed, dual-issue and swap instructions have two, and both read their sources
 * before either writes. */
struct alu_part {
  const struct opcode *opcode;
  bool clamp;
  float output_scale; /* omod, or 0 for none. */
  struct operand dst;
  struct operand flag; /* Receives the carry, or the outcome of a comparison. */
  struct operand src[MAX_SOURCES];
};

/* The lane from which each lane reads. */
enum { NO_LANE = MAX_LANES };
struct permutation {
  uint8_t source[MAX_LANES];
  uint64_t enabled;    /* The lanes that row_mask and bank_mask leave. */
  bool reads_inactive; /* fi */
  bool reads_zero;     /* bound_ctrl: a lane without a source reads 0, instead of not writing. */
};

enum address_space {
  SPACE_SCALAR,
  SPACE_SCALAR_BUFFER,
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
  unsigned half_offset; /* 16 for the d16_hi forms. */
  unsigned count;       /* 2 for the LDS forms with two addresses. */
  int32_t offset[2];
  bool is_signed, is_d16;
  bool has_index, has_offset; /* A buffer access's idxen and offen. */
  bool scales_offset;         /* The register offset counts elements. */
  bool has_signed_offset;     /* The VGPR that is added to a scalar address. */
  bool to_lds;                /* The data goes to LDS at M0, and to no register. */
  bool has_status;            /* tfe: one more register tells that the page was there. */
  uint8_t transposed_bits;    /* The size of the elements that lanes exchange after the load, */
  uint8_t transposed_lanes;   /* and the number of lanes that do. */
  uint8_t components;         /* Of a formatted access, */
  unsigned format_hash;       /* and the hash of the format that a tbuffer instruction names. */
  struct operand dst, data[2];
  struct operand vector_address, scalar_address, scalar_offset;
  struct alu_part update; /* An atomic's new value, from the old one and the data. */
};

static inline bool is_scalar_access(const struct access *access) {
  return access->space == SPACE_SCALAR || access->space == SPACE_SCALAR_BUFFER;
}

/* Where one of `count` components of an image or a format lies. Those of 16 bits share registers,
 * except on gfx8. */
static inline unsigned component_offset(const struct operand *data, unsigned count,
                                        unsigned index) {
  return index * (data->dwords < count ? 16 : 32);
}

/* Where a matrix instruction keeps its rows and columns. */
enum matrix_layout { LAYOUT_MFMA, LAYOUT_GFX11, LAYOUT_GFX12 };

/* dst = a * b + c, for each block. An operand's type is that of its elements. */
struct matrix {
  enum matrix_layout layout;
  unsigned size, depth, blocks; /* M and N, which are equal, and K. */
  struct operand dst, factors[2], addend;
  struct operand scales[2];
  uint8_t negated[2];       /* Of each factor: bit 0 for the even elements, 1 for the odd. */
  uint8_t cbsz, abid, blgp; /* The broadcasts of a's blocks and of b's lanes. */
  bool clamp;
};

/* An instruction whose result is a hash of its inputs. */
enum { MAX_HASH_INPUTS = 18 };
struct hashed {
  unsigned seed;
  unsigned input_count;
  struct operand dst, inputs[MAX_HASH_INPUTS];
  const char *channel; /* Where its effect outside the registers goes, or NULL. */
  struct operand data; /* What it stores there, */
  unsigned components; /* in this many dwords or halves. */
  bool is_d16;
};

/* Loads of one queue return in order, except the scalar ones. */
enum queue {
  QUEUE_NONE,
  QUEUE_MEMORY,
  QUEUE_SAMPLE,
  QUEUE_BVH,
  QUEUE_LDS,
  QUEUE_SCALAR,
  QUEUE_PARAMETER,
  QUEUE_COUNT
};

/* Registers that an instruction touches, counted in halves through the scalar file and on through
 * the vector file. */
enum use_kind { USE_READ, USE_WRITE, USE_LOAD };
enum { FIRST_VECTOR_HALF = 2 * SCALAR_FILE_SIZE, MAX_USES = MAX_HASH_INPUTS + 2 };
struct use {
  uint16_t first;
  uint8_t count;
  enum use_kind kind : 8;
};

enum unit { UNIT_SCALAR_ALU, UNIT_VECTOR_ALU, UNIT_MEMORY };

struct wave;

struct instr {
  void (*execute)(struct wave *wave, const struct instr *instr);
  char *text;
  char *refusal;                   /* Why it cannot be executed, or NULL. */
  struct permutation *permutation; /* Of DPP and its kin, or NULL. */
  uint8_t size;
  uint8_t slots; /* Issue slots: 0 for s_delay_alu, N + 1 for s_nop N, and otherwise 1. */
  bool is_hashed;
  bool reads_zero_flags; /* src_vccz or src_execz. */
  enum unit unit : 8;
  enum queue queue : 8;              /* The one that delivers its result. */
  uint8_t joins;                     /* The set of queues in which it takes a place. */
  uint8_t awaits;                    /* The set of queues for which it first waits, */
  uint8_t left_waiting[QUEUE_COUNT]; /* until no more than this many remain in each. */
  uint16_t sgpr_end, vgpr_end, agpr_end;
  uint8_t use_count;
  uint8_t part_count; /* 0 unless it is an ALU instruction. */
  struct use uses[MAX_USES];
  union {
    struct alu_part parts[2];
    struct access access;
    struct matrix matrix;
    struct hashed hashed;
    struct { /* All others. */
      struct operand operands[5];
      uint16_t immediate;  /* The low half of the first dword. */
      const char *channel; /* Of an export. */
    };
  };
};

#endif
