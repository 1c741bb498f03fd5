#include "passes/frame-index/build.h"
#include "passes/frame-index/reuse.h"

struct rule build_rules[] = {
    {"frame-keep-scc", "Build a scalar stack address while SCC is live", .group = REQUIRED},
    END_OF_RULES,
};

static bool is_vector(unsigned reg) {
  return register_table[reg].bank == BANK_VGPR;
}

static void build_move(struct site *site, MIROperand dst, MIROperand src) {
  if (!same_register(dst, src))
    emit(site, is_vector(dst.reg) ? V_MOV_B32_e32 : S_MOV_B32, dst, src, NO_OPERAND);
}

static MIROperand wave_scaled(struct address address) {
  return imm32((uint64_t)address.offset << address.shift);
}

/* ---- Scalar. Every scalar add and shift writes SCC. ---- */

static void keep_scc(struct site *site) {
  involve_rule(site->edit, build_rules);
  keeps_value(site->edit, SCC);
}

static void set_low_bit(struct site *site, MIROperand reg, bool value) {
  emit(site, value ? S_BITSET1_B32 : S_BITSET0_B32, reg, imm_operand(0), reg);
}

/* s_addc_u32 s4, s32, 0x80     the sum of two even numbers has room for SCC in its low bit
 * s_bitcmp1_b32 s4, 0          and this takes it out again */
static void add_through_low_bit(struct site *site, MIROperand dst, MIROperand src,
                                MIROperand addend) {
  emit_instr(site, &(struct instr){
                       .opcode = S_ADDC_U32, .dst = dst, .src = {src, addend}, .scc_dead = true});
  emit(site, S_BITCMP1_B32, NO_OPERAND, dst, imm_operand(0));
}

static void scalar_add(struct site *site, MIROperand dst, MIROperand src, int32_t addend) {
  if (!scc_is_live(site)) {
    emit(site, S_ADD_I32, dst, src, imm_operand(addend));
    return;
  }
  keep_scc(site);
  add_through_low_bit(site, dst, src, imm_operand(addend & ~1));
  set_low_bit(site, dst, addend & 1);
}

/* s_mul_hi_u32 s4, s32, 0x4000000      from gfx9 on
 * s_brev_b32, s_mul_i32, s_brev_b32    before that: a left shift of the mirror image */
static void shift_by_multiplying(struct site *site, MIROperand dst, MIROperand src,
                                 unsigned shift) {
  if (site->fn->generation >= GFX9) {
    emit(site, S_MUL_HI_U32, dst, src, imm_operand(INT64_C(1) << (32 - shift)));
    return;
  }
  emit(site, S_BREV_B32, dst, src, NO_OPERAND);
  emit(site, S_MUL_I32, dst, dst, imm_operand(1 << shift));
  emit(site, S_BREV_B32, dst, dst, NO_OPERAND);
}

/* s_lshr_b32 s4, s32, 6
 * s_add_i32 s4, s4, 0x80 */
static void shift_and_add(struct site *site, MIROperand dst, struct address address) {
  emit(site, S_LSHR_B32, dst, reg_operand(address.base), imm_operand(address.shift));
  if (address.offset)
    scalar_add(site, dst, dst, address.offset);
}

/* s_cselect_b32 s5, 1, 0
 * ...
 * s_cmp_lg_u32 s5, 0 */
static void shift_and_add_saving_scc(struct site *site, MIROperand dst, struct address address,
                                     MIROperand saved) {
  emit(site, S_CSELECT_B32, saved, imm_operand(1), imm_operand(0));
  remove_register(&site->live, SCC);
  shift_and_add(site, dst, address);
  add_register(&site->live, SCC);
  emit(site, S_CMP_LG_U32, NO_OPERAND, saved, imm_operand(0));
}

/* A detour through a VGPR would also keep SCC, but gives nothing when EXEC is 0. */
static void scaled_scalar_address(struct site *site, MIROperand dst, struct address address) {
  if (!scc_is_live(site)) {
    shift_and_add(site, dst, address);
    return;
  }
  keep_scc(site);
  MIROperand base = reg_operand(address.base);
  unsigned saved = address.offset ? find_free(site, BANK_SGPR) : 0;
  if (saved) {
    shift_and_add_saving_scc(site, dst, address, reg_operand(saved));
    return;
  }
  /* The shift drops the low bit. */
  if (address.offset)
    add_through_low_bit(site, dst, base, wave_scaled(address));
  shift_by_multiplying(site, dst, address.offset ? dst : base, address.shift);
}

void restore_base(struct site *site, struct address address) {
  MIROperand base = reg_operand(address.base);
  int64_t excess = wave_scaled(address).imm;
  if (address.shift)
    emit(site, S_MUL_I32, base, base, imm_operand(1 << address.shift));
  if (scc_is_live(site) && (excess & 1)) {
    set_low_bit(site, base, false);
    excess--;
  }
  build_add(site, address.base, address.base, sign_extend(-excess, 32));
}

/* ---- Vector. Before gfx9, every vector add writes a carry. ---- */

static bool can_add_vectors(const struct site *site) {
  return site->fn->generation >= GFX9 || find_carry(site);
}

/* v_add_u32 v0, 0x80, v1          from gfx9 on
 * v_add_u32 v0, vcc, 0x80, v1     before that */
static void vector_add(struct site *site, MIROperand dst, MIROperand src, int32_t addend) {
  struct instr add = {.opcode = V_ADD_U32_e32, .dst = dst, .src = {imm_operand(addend), src}};
  if (site->fn->generation < GFX9) {
    add.opcode = V_ADD_CO_U32_e32;
    add.sdst = reg_operand(find_carry(site));
    add.sdst.dead = true;
  }
  /* The long form takes no literal before gfx10. It goes into a register that the add writes. */
  if (!encode_somehow(site->fn, &add)) {
    add.src[0] = is_present(add.sdst) ? as_source(part_of(site->fn, add.sdst, 0, 32)) : dst;
    build_move(site, add.src[0], imm_operand(addend));
    encode_somehow(site->fn, &add);
  }
  emit_instr(site, &add);
}

/* v_mad_i32_i24 v0, 16, 64, s32     adds without a carry; no frame comes near 2^23 bytes
 * v_lshrrev_b32 v0, 6, v0 */
static void multiply_add_and_shift(struct site *site, MIROperand dst, struct address address) {
  struct instr mad = {.opcode = V_MAD_I32_I24_e64,
                      .dst = dst,
                      .src = {imm_operand(address.offset), imm_operand(1 << address.shift),
                              reg_operand(address.base)}};
  if (!encodes(site->fn, &mad)) {
    build_move(site, dst, mad.src[0]);
    mad.src[0] = dst;
  }
  emit_instr(site, &mad);
  emit(site, V_LSHRREV_B32_e32, dst, imm_operand(address.shift), dst);
}

static void scaled_address_without_carry(struct site *site, MIROperand dst,
                                         struct address address) {
  unsigned sgpr = scc_is_live(site) ? 0 : find_free(site, BANK_SGPR);
  if (sgpr) {
    shift_and_add(site, reg_operand(sgpr), address);
    build_move(site, dst, reg_operand(sgpr));
  } else {
    multiply_add_and_shift(site, dst, address);
  }
}

/* v_lshrrev_b32 v1, 6, s32
 * v_add_u32 v0, 0x80, v1
 *
 * The shifted base gets a register of its own where the function has one to spare, so that the
 * next address can start from it. */
static void scaled_vector_address(struct site *site, MIROperand dst, struct address address) {
  if (address.offset && !can_add_vectors(site)) {
    scaled_address_without_carry(site, dst, address);
    return;
  }
  unsigned idle = address.offset ? find_idle(site, BANK_VGPR) : 0;
  MIROperand base = idle ? reg_operand(idle) : dst;
  emit(site, V_LSHRREV_B32_e64, base, imm_operand(address.shift), reg_operand(address.base));
  remember(site->fn, site->holders, base.reg, base_of(address));
  build_add(site, dst.reg, base.reg, address.offset);
}

/* gfx9 needs a move anyway to add a literal to an SGPR. On chips that issue two instructions at
 * once, a move can be one of them and a long add cannot. */
static bool move_beats_add(const struct site *site, int32_t offset) {
  const struct function *fn = site->fn;
  if (!has_feature(fn, FEATURE_vop3_literal))
    return !is_inline_value(fn, offset, TYPE_I32);
  return offset && has_feature(fn, FEATURE_vopd) && fn->wave32 &&
         MIRGetOpcode(site->user) == V_MOV_B32_e32;
}

/* v_add_u32_e64 v0, s32, 16     or     s_add_i32 s0, s32, 16
 *                                      v_mov_b32 v0, s0 */
static void flat_vector_address(struct site *site, MIROperand dst, struct address address) {
  bool is_scalar = move_beats_add(site, address.offset) && !scc_is_live(site);
  unsigned sgpr = is_scalar ? find_idle(site, BANK_SGPR) : 0;
  build_add(site, sgpr ? sgpr : dst.reg, address.base, address.offset);
  if (sgpr)
    build_move(site, dst, reg_operand(sgpr));
}

/* ---- Either bank ---- */

void build_add(struct site *site, unsigned dst, unsigned src, int32_t addend) {
  if (addend == 0)
    build_move(site, reg_operand(dst), reg_operand(src));
  else if (is_vector(dst))
    vector_add(site, reg_operand(dst), reg_operand(src), addend);
  else
    scalar_add(site, reg_operand(dst), reg_operand(src), addend);
}

static bool build_from_holder(struct site *site, unsigned dst, struct address address) {
  struct holder holder = nearest_holder(site, address, register_table[dst].bank);
  int32_t distance = distance_from(holder, address);
  bool can_add = is_vector(dst) ? can_add_vectors(site) : !scc_is_live(site);
  if (!is_shorter_from(site, holder, address) || (distance && !can_add) || !reuse(site, holder))
    return false;
  build_add(site, dst, holder.reg, distance);
  return true;
}

static void build_from_base(struct site *site, unsigned dst, struct address address) {
  if (!address.base)
    build_move(site, reg_operand(dst), imm_operand(address.offset));
  else if (is_vector(dst) && address.shift)
    scaled_vector_address(site, reg_operand(dst), address);
  else if (is_vector(dst))
    flat_vector_address(site, reg_operand(dst), address);
  else if (address.shift)
    scaled_scalar_address(site, reg_operand(dst), address);
  else
    build_add(site, dst, address.base, address.offset);
}

void build_address(struct site *site, unsigned dst, struct address address) {
  take(site, dst);
  if (!build_from_holder(site, dst, address))
    build_from_base(site, dst, address);
  remember(site->fn, site->holders, dst, address);
}

bool fold_scratch_address(const struct function *fn, struct instr *access,
                          struct address *address) {
  MIROperand *offset = named_operand(access, NAME_offset);
  if (scratch_offset_fits(fn, offset->imm + address->offset)) {
    offset->imm += address->offset;
    address->offset = 0;
  }
  if (address->offset)
    return false;
  if (address->base) {
    set_named_operand(access, NAME_saddr, reg_operand(address->base));
    return true;
  }
  unsigned without_saddr = related_opcode(access->opcode, SCRATCH_DROP_SADDR);
  if (!has_opcode(fn, without_saddr))
    return false;
  access->opcode = without_saddr;
  set_named_operand(access, NAME_saddr, NO_OPERAND);
  return true;
}
