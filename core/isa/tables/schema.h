/* The shape of the generated ISA tables: the contract between the generator and core/isa. */
#ifndef GCN_ISA_TABLES_SCHEMA_H
#define GCN_ISA_TABLES_SCHEMA_H

#include <stdint.h>

enum { NO_OPCODE = 0xffff };

/* Encodings */
#define IS_SALU (1ull << 0)
#define IS_VALU (1ull << 1)
#define IS_SOPC (1ull << 2)
#define IS_SOPK (1ull << 3)
#define IS_VOP1 (1ull << 4)
#define IS_VOP2 (1ull << 5)
#define IS_VOPC (1ull << 6)
#define IS_VOP3 (1ull << 7) /* VOP3P too */
#define IS_VOP3P (1ull << 8)
#define IS_SDWA (1ull << 9)
#define IS_DPP (1ull << 10)
#define IS_BUFFER (1ull << 11) /* MUBUF */
#define IS_IMAGE (1ull << 12)
#define IS_FLAT (1ull << 13) /* global and scratch too */
#define IS_SCRATCH (1ull << 14)
#define IS_GLOBAL (1ull << 46)
#define IS_LDS (1ull << 15)
/* Kinds of arithmetic */
#define IS_PACKED (1ull << 16)
#define IS_MFMA (1ull << 17) /* and the AGPR moves */
#define IS_WMMA (1ull << 18)
#define IS_SWMMAC (1ull << 19)
#define IS_DOT (1ull << 20)
#define IS_TRANSCENDENTAL (1ull << 21)
#define IS_TRUE16 (1ull << 22)
/* What the clamp bit saturates */
#define CLAMPS_FLOAT (1ull << 23)
#define CLAMPS_INTEGER (1ull << 24)
#define CLAMPS_LOW (1ull << 25)
#define CLAMPS_HIGH (1ull << 26)
/* Behaviour */
#define IS_COMMUTABLE (1ull << 27)
#define IS_VARIADIC (1ull << 28)
#define IS_META (1ull << 29) /* emits no code */
#define IS_CALL (1ull << 30)
#define IS_RETURN (1ull << 31)
#define IS_TERMINATOR (1ull << 32)
#define IS_CONVERGENT (1ull << 33)
#define MAY_LOAD (1ull << 34)
#define MAY_STORE (1ull << 35)
#define MAY_RAISE (1ull << 36) /* a floating-point exception */
#define HAS_SIDE_EFFECTS (1ull << 37)
/* Implicit operands */
#define WRITES_SCC (1ull << 38)
#define READS_SCC (1ull << 39)
#define VCC_IS_SDST (1ull << 40) /* a short form, whose long form names this result */
#define VCC_IS_SRC2 (1ull << 41) /* a short form, whose long form names this source */
/* Long forms */
#define HAS_SHORT_FORM (1ull << 42) /* a VOP3 with a VOP1, VOP2 or VOPC form */
#define NAMES_SDST (1ull << 43)     /* it has an explicit operand in that role */
/* Results */
#define CLOBBERS_EARLY (1ull << 44) /* the destination may share no register with a source */
#define LOADS_HALF (1ull << 45)     /* a d16 load, which fills one half of a VGPR */
/* What LLVM's own passes go by */
#define USES_DP_ROUNDING (1ull << 54) /* it needs the f16 and f64 rounding mode set */
#define IS_MOVE_IMMEDIATE (1ull << 55)
#define USES_CUSTOM_INSERTER (1ull << 56) /* finalize-isel expands it */
/* The floating-point type of the result, or of each of its elements */
#define MAKES_F16 (1ull << 48)
#define MAKES_BF16 (1ull << 49)
#define MAKES_F32 (1ull << 50)
#define MAKES_F64 (1ull << 51)
/* A plain move: one source, copied unchanged unless a modifier says otherwise */
#define IS_MOVE (1ull << 52)
/* A pseudo that picks a register of a tuple by a run-time index */
#define INDEXES_REGISTERS (1ull << 53)

/* Where an explicit operand goes in a `struct instr`. */
enum role {
  ROLE_DST,
  ROLE_SDST,
  ROLE_SRC0,
  ROLE_SRC1,
  ROLE_SRC2,
  ROLE_MODS0,
  ROLE_MODS1,
  ROLE_MODS2,
  ROLE_CLAMP,
  ROLE_OMOD,
  ROLE_OTHER
};

/* Source modifiers. In packed instructions, MOD_ABS negates the high half. Outside VOP3P,
 * MOD_OP_SEL_HI of src0 selects the half of the destination. Only SDWA has MOD_SEXT. */
enum { MOD_NEG = 1, MOD_ABS = 2, MOD_OP_SEL = 4, MOD_OP_SEL_HI = 8, MOD_SEXT = 16 };

/* The part of a register that SDWA reads or writes, and what becomes of the rest of a result. */
enum { SDWA_BYTE_0, SDWA_WORD_0 = 4, SDWA_WORD_1, SDWA_DWORD };
enum { SDWA_UNUSED_PAD, SDWA_UNUSED_SEXT, SDWA_UNUSED_PRESERVE };

/* How the hardware reads a constant in a slot. */
enum value_type {
  TYPE_NONE,
  TYPE_I16,
  TYPE_F16,
  TYPE_BF16,
  TYPE_I32,
  TYPE_F32,
  TYPE_I64,
  TYPE_F64,
  TYPE_V2I16,
  TYPE_V2F16,
  TYPE_V2BF16,
  TYPE_V2B32,
  TYPE_SIMM16, /* the field of a SOPK instruction, sign-extended */
  TYPE_UIMM16  /* the same, zero-extended */
};

enum { TAKES_INLINE = 1, TAKES_LITERAL = 2 };

struct slot {
  uint8_t role;  /* enum role */
  uint8_t name;  /* enum operand_name */
  uint8_t type;  /* enum value_type */
  uint8_t takes; /* TAKES_*; its register class says which registers it takes */
  uint8_t is_def;
  int8_t tied_to;          /* the index of the def that shares its register, or -1 */
  uint16_t takes_any_vgpr; /* its class has every single VGPR, on every chip */
};

enum { MAX_IMPLICIT = 6 };

struct layout {
  _Alignas(64) uint64_t traits;
  uint16_t first_slot;
  uint16_t roles; /* a bit for each role that one of its slots has */
  uint8_t slot_count;
  uint8_t size;                /* in bytes, without a literal */
  uint8_t source_mods[3];      /* the modifier bits that the encoding has for each source */
  int8_t index_of[ROLE_OTHER]; /* the operand with each role, or -1 */
  uint16_t implicit_defs[MAX_IMPLICIT + 1], implicit_uses[MAX_IMPLICIT + 1]; /* ended by 0 */
};

/* CPUs are numbered from 0. Those that differ only in name share a number. */
struct cpu_name {
  char name[23];
  uint8_t number;
};

enum { MAX_NEEDED_FEATURES = 3 };

/* The CPUs that have an opcode, and the features without which they do not. */
struct availability {
  uint64_t cpus; /* a bit for each number */
  uint16_t feature_count, features[MAX_NEEDED_FEATURES];
};

struct opcode_info {
  uint16_t layout;
  uint16_t availability;
  uint16_t short_form; /* VOP3 to VOP1, VOP2 or VOPC; SOPC to SOPK; else NO_OPCODE */
  uint16_t commuted;   /* the opcode for swapped src0 and src1, or NO_OPCODE */
};

/* Links between opcodes that few of them have. */
enum relation {
  TO_LONG_FORM,       /* VOP1, VOP2 or VOPC to VOP3 */
  TO_INVERSE_COMPARE, /* true exactly where this one is false, NaNs included */
  TO_CMPX,            /* the compare that writes EXEC too */
  TO_EXEC_ONLY_CMPX,  /* the one that writes nothing else */
  FROM_EXEC_ONLY_CMPX,
  TO_UNTIED_MFMA,      /* the accumulator need not be the destination */
  TO_SEQUENTIAL_IMAGE, /* the addresses are one tuple, not NSA */
  SCRATCH_VADDR_TO_SADDR,
  SCRATCH_SADDR_TO_VADDR,
  SCRATCH_DROP_SADDR, /* from saddr alone to no address, or from both to vaddr alone */
};

struct relation_entry {
  uint16_t relation, from, to;
};

/* A VOPD opcode of gfx11 or gfx12, and the opcodes of its halves. */
struct dual_entry {
  uint16_t generation, x, y, opcode;
};

enum bank { BANK_SGPR = 1, BANK_VGPR = 2, BANK_AGPR = 4 };

/* A physical register covers a run of 16-bit units, and two overlap when their runs do. */
struct register_info {
  uint16_t first_unit;
  uint8_t unit_count;
  uint8_t bank; /* enum bank; all special registers count as SGPRs */
};

/* The units that an operand reads or writes by naming a register. $src_scc, $src_vccz and
 * $src_execz stand for the registers that they report on, and the null register has none. */
struct named_units {
  uint16_t first, count, end;
  uint8_t word;     /* first / 64 */
  uint8_t overflow; /* how many of them lie in the next word */
  uint64_t bits;    /* those in that word */
};

struct class_info {
  uint16_t bits;
  uint8_t banks;
  /* The plain class of this width in each bank, or -1. [1] is the even-aligned one. */
  int16_t vgprs[2], agprs[2];
};

struct subreg_info {
  uint16_t offset, bits;
};

enum name_kind { OPCODE_NAME, REGISTER_NAME, FEATURE_NAME };

struct name_entry {
  uint32_t text; /* where it starts in name_text */
  uint16_t kind, number;
};

extern const char name_text[];
extern const struct name_entry name_table[]; /* sorted by kind, then by name in any case */
extern const struct cpu_name cpu_names[];    /* sorted by name */
extern const struct availability availability_table[];
extern const struct opcode_info opcode_table[];
extern const uint64_t opcode_traits[]; /* as in the layout, but one load away */
extern const struct layout opcode_layouts[];
extern const struct slot layout_slots[];
extern const struct relation_entry relation_table[]; /* sorted by relation, then from */
extern const struct dual_entry dual_table[];
extern const struct register_info register_table[];
extern const struct named_units named_units[];
extern const struct class_info class_table[];
extern const struct subreg_info subreg_table[];

#endif
