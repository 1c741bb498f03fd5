/* A plain copy of one instruction, the same for every encoding of an operation.
 *
 * Sources are numbered in the order of the arithmetic, and a short form's implicit VCC is spelled
 * out. So changing `opcode` is all that it takes to try another encoding:
 *
 *   v_addc_u32_e32 v0, vcc, v1, v2, vcc   dst v0, sdst vcc, src {v1, v2, vcc}
 *   v_cmp_lt_f32_e64 s[0:1], v1, v2       sdst s[0:1], src {v1, v2}
 *   v_fmamk_f32 v0, v1, K, v2             dst v0, src {v1, K, v2}
 *   s_addk_i32 s0, K                      dst s0, src {s0, K}
 *   s_cmpk_lt_i32 s0, K                   src {s0, K}
 *   s_bitset1_b32 s0, N                   dst s0, src {N, s0}
 *
 * Of a variadic instruction (PHI, REG_SEQUENCE, inline assembly), only `dst` is copied. */
#ifndef GCN_ISA_INSTR_H
#define GCN_ISA_INSTR_H

#include "core/isa/operand.h"

/* The bit of NAME_cpol that scales a vector address by the size of the access. */
enum { CPOL_SCALE_OFFSET = 1 << 11 };
/* From gfx12 on, its low bits tell the caches how the data will be used. */
enum { CPOL_TEMPORAL_HINT = 7, HINT_LAST_USE = 3 };
enum { OMOD_NONE, OMOD_MUL2, OMOD_MUL4, OMOD_DIV2 };

struct instr {
  MIRInstrRef ref; /* the instruction that this was read from; NULL for a new one */
  unsigned opcode;
  union {
    struct {
      MIROperand dst;
      MIROperand sdst; /* a carry-out or a compare's mask; else a second result */
      MIROperand src[3];
    };
    MIROperand by_role[ROLE_MODS0];
  };
  union {
    struct {
      unsigned mods[3];
      unsigned clamp, omod;
    };
    unsigned modifiers[ROLE_OTHER - ROLE_MODS0];
  };
  bool scc_dead; /* for a new SCC result, the dead flag that it gets */

  /* All other explicit operands. Reach them through named_operand(). */
  unsigned other_count;
  uint8_t other_names[MAX_OTHER_OPERANDS];
  MIROperand others[MAX_OTHER_OPERANDS];
};

void read_instr(const struct function *fn, MIRInstrRef ref, struct instr *in);
/* As `*to = *from`, but quicker: it skips the unused part of `others`. */
void copy_instr(struct instr *to, const struct instr *from);

/* Makes `in` a different operation with the same result: keeps `ref` and `dst`, drops the rest. */
void become(struct instr *in, unsigned opcode, MIROperand src0, MIROperand src1);

/* An operand without a field of its own, such as NAME_vaddr, or NULL. */
MIROperand *named_operand(struct instr *in, enum operand_name name);
/* Sets or adds such an operand. NO_OPERAND removes it. */
void set_named_operand(struct instr *in, enum operand_name name, MIROperand op);

/* What such an operand is where `in` does not have it: SDWA takes whole dwords, all else is 0. */
static inline MIROperand default_operand(unsigned name) {
  bool selects = name == NAME_dst_sel || name == NAME_src0_sel || name == NAME_src1_sel;
  return imm_operand(selects ? SDWA_DWORD : 0);
}

MIROperand other_operand_at(const struct instr *in, unsigned index);
/* Explicit operand `index` of `in->opcode`. One that `in` does not have reads as its default. */
static inline MIROperand operand_at(const struct instr *in, unsigned index) {
  enum role role = slot_at(in->opcode, index)->role;
  if (role < ROLE_MODS0)
    return in->by_role[role];
  return is_modifier(role) ? imm_operand((int)in->modifiers[role - ROLE_MODS0])
                           : other_operand_at(in, index);
}
void set_operand_at(struct instr *in, unsigned index, MIROperand op);

static inline bool has_modifiers(const struct instr *in) {
  return in->mods[0] | in->mods[1] | in->mods[2] | in->clamp | in->omod;
}

/* Swaps src0 and src1, with their modifiers, and reverses the opcode (v_sub to v_subrev). Returns
 * false, changing nothing, where the operation has no such form. */
bool commute(const struct function *fn, struct instr *in);

/* Whether the instruction has operands beyond those of its opcode, such as the implicit def of a
 * whole tuple. Writing an instruction keeps them. */
bool has_extra_operands(MIRInstrRef ref);

/* Whether two opcodes declare the same implicit operands. */
bool declare_the_same(unsigned first, unsigned second);

/* Stores all the operands that `in` has in Machine IR, and returns their number. If it takes the
 * place of an instruction with the operands `old`, it keeps that one's extra registers and masks.
 */
unsigned list_operands(const struct function *fn, const struct instr *in, unsigned old_opcode,
                       const MIROperand *old, unsigned old_count, MIROperand *operands);
/* How many that can be, besides the extra ones. */
static inline unsigned most_operands(unsigned opcode) {
  return layout_of(opcode)->slot_count + 2 * MAX_IMPLICIT;
}

#endif
