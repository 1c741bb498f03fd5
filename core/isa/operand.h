/* Making operands, and asking what they are. */
#ifndef GCN_ISA_OPERAND_H
#define GCN_ISA_OPERAND_H

#include "core/isa/function.h"

#include <string.h>

#define NO_OPERAND ((MIROperand){.kind = MIRNoOperand})

static inline MIROperand reg_operand(unsigned reg) {
  return (MIROperand){.kind = MIRRegister, .reg = reg};
}
static inline MIROperand imm_operand(int64_t value) {
  return (MIROperand){.kind = MIRImmediate, .imm = value};
}

static inline bool is_present(MIROperand op) {
  return op.kind != MIRNoOperand;
}
static inline bool is_reg(MIROperand op) {
  return op.kind == MIRRegister;
}
static inline bool is_imm(MIROperand op) {
  return op.kind == MIRImmediate;
}
static inline bool is_frame_index(MIROperand op) {
  return op.kind == MIRFrameIndex;
}
static inline bool is_virtual(MIROperand op) {
  return is_reg(op) && (op.reg & MIR_VIRTUAL_REGISTER);
}
static inline bool is_physical_number(unsigned reg) {
  return reg - 1 < MIR_VIRTUAL_REGISTER - 1;
}
static inline bool is_physical(MIROperand op) {
  return is_reg(op) && op.reg && !is_virtual(op);
}
/* A value that is fixed before the kernel runs: an immediate, a frame index or a global. */
static inline bool is_constant(MIROperand op) {
  return is_imm(op) || is_frame_index(op) || op.kind == MIRGlobalAddress;
}

/* The same value, stripped of def, kill and other flags, to be read somewhere else. */
static inline MIROperand as_source(MIROperand op) {
  op.undef &= !op.def;
  op.def = op.implicit = op.kill = op.dead = op.early_clobber = op.tied = false;
  return op;
}

/* The same register and subregister, or the same constant. Flags do not count. */
static inline bool same_operand(MIROperand a, MIROperand b) {
  return a.reg == b.reg && a.imm == b.imm && a.kind == b.kind && a.subreg == b.subreg;
}
/* The same in every flag too. */
static inline bool is_identical(const MIROperand *a, const MIROperand *b) {
  return memcmp(a, b, sizeof *a) == 0;
}
static inline bool same_register(MIROperand a, MIROperand b) {
  return is_reg(a) && same_operand(a, b);
}
/* Whether two register operands share any bits. */
bool operands_overlap(MIROperand a, MIROperand b);
bool registers_overlap(unsigned a, unsigned b);

/* The banks that a register operand may end up in (enum bank), or 0 for anything else. */
unsigned banks_of(const struct function *fn, MIROperand op);
static inline bool is_sgpr(const struct function *fn, MIROperand op) {
  return banks_of(fn, op) == BANK_SGPR;
}
static inline bool is_vgpr(const struct function *fn, MIROperand op) {
  return banks_of(fn, op) == BANK_VGPR;
}
static inline bool is_agpr(const struct function *fn, MIROperand op) {
  return banks_of(fn, op) == BANK_AGPR;
}

/* Whether it is one whole VGPR, and if virtual may become any. */
static inline bool is_any_vgpr(const struct function *fn, MIROperand op) {
  return is_virtual(op) ? !op.subreg && MIRGetRegisterClass(fn->ref, op.reg) == RC_VGPR_32
                        : is_reg(op) && op.reg >= VGPR0 && op.reg <= VGPR1023;
}

/* The width of a register operand, after its subregister index. */
unsigned bits_of(const struct function *fn, MIROperand op);

/* Whether a virtual register operand is the high 16 bits of a dword. */
static inline bool is_high_half(MIROperand op) {
  return is_reg(op) && subreg_table[op.subreg].offset % 32;
}

/* The subregister index for these bits, or 0 if there is none. */
unsigned subreg_at(unsigned offset, unsigned bits);
/* These bits of a register operand, virtual or physical, or NO_OPERAND. */
MIROperand part_of(const struct function *fn, MIROperand op, unsigned offset, unsigned bits);

/* The class of a virtual register operand, after its subregister index. */
int class_of(const struct function *fn, MIROperand op);
/* The VGPR or AGPR class as wide as `reg_class`, aligned as the subtarget demands. */
int class_in_bank(const struct function *fn, int reg_class, enum bank bank);
/* The class of carries and compare results. */
int lane_mask_class(const struct function *fn);
/* The class to which `op`'s whole register must be narrowed for `op` to lie in `wanted`, or
 * MIRNoClass if it cannot. */
int narrowed_class(const struct function *fn, MIROperand op, int wanted);

static inline MIROperand new_register(const struct function *fn, int reg_class) {
  return reg_operand(MIRCreateRegister(fn->ref, reg_class));
}

#endif
