/* Two moves into the halves of an aligned pair of registers, as one 64-bit move.
 *
 *   s_mov_b32 s4, 0  ->  s_mov_b64 s[4:5], 0
 *   s_mov_b32 s5, 0
 *
 *   v_mov_b32 v4, v9  ->  v_pk_mov_b32 v[4:5], v[8:9], v[8:9] op_sel:[1,0]
 *   v_mov_b32 v5, v8
 *
 * and likewise v_mov_b64, on the chips that have it. */
#include "core/analysis/cfg.h"
#include "core/analysis/known-values.h"
#include "core/analysis/waits.h"
#include "passes/late/late.h"

enum { REACH = 16 };

static unsigned number_of(unsigned reg) {
  return reg - (register_table[reg].bank == BANK_VGPR ? VGPR0 : SGPR0);
}

/* The next move into the other half of the pair, if it is near. */
static MIRInstrRef find_partner(MIRInstrRef ref) {
  unsigned reg = MIRGetOperand(ref, 0).reg, other = number_of(reg) % 2 ? reg - 1 : reg + 1;
  for (unsigned distance = 0; distance < REACH && (ref = MIRGetNextInstr(ref)); distance++)
    if (may_be_move(MIRGetOpcode(ref)) && MIRGetOperand(ref, 0).reg == other)
      return ref;
  return NULL;
}

static bool has_partner(struct function *fn, MIRInstrRef ref) {
  (void)fn;
  return find_partner(ref);
}

/* The 64-bit operand with these halves, or NO_OPERAND. */
static MIROperand joined(const struct function *fn, MIROperand low, MIROperand high) {
  if (is_imm(low) && is_imm(high))
    return imm_operand((int64_t)((uint64_t)high.imm << 32 | (uint32_t)low.imm));
  if (high.reg != low.reg + 1) /* which a constant, with register 0, fails too */
    return NO_OPERAND;
  int pairs = is_vgpr(fn, low) ? RC_VReg_64_Align2 : RC_SGPR_64;
  unsigned reg = MIRGetSuperRegister(fn->ref, low.reg, SUB0, pairs);
  return reg ? reg_operand(reg) : NO_OPERAND;
}

static bool is_loading(struct function *fn, MIRInstrRef at, MIROperand op) {
  struct reg_set loading = {{0}};
  if (shortcut(is_reg(op)))
    add_slow_to_write(fn, at, &loading);
  return has_register(&loading, op.reg);
}

/* Source `n` of v_pk_mov_b32 names a pair, and picks a half. It must not come to wait for the other
 * half, nor keep that alive. */
static bool pick_half(struct function *fn, struct instr *in, unsigned n,
                      const struct move moves[2]) {
  MIROperand value = moves[n].values[0];
  bool is_high = is_reg(value) && number_of(value.reg) % 2;
  MIROperand other = reg_operand(is_high ? value.reg - 1 : value.reg + 1);
  in->mods[n] = MOD_OP_SEL_HI | (is_high ? MOD_OP_SEL : 0);
  in->src[n] = is_imm(value) ? value
               : is_high     ? joined(fn, other, value)
                             : joined(fn, value, other);
  if (is_imm(value))
    return is_inline_integer(value.imm);
  return same_register(other, moves[!n].values[0]) ||
         (!is_dead_before(fn, in->ref, other.reg) && !is_always_live(fn, units_of(other).first) &&
          !is_loading(fn, in->ref, other));
}

/* A packed instruction cannot issue while an MFMA runs. */
static bool follows_mfma(MIRInstrRef ref) {
  for (unsigned distance = 0; distance < REACH && (ref = MIRGetPreviousInstr(ref)); distance++)
    if (has_trait(MIRGetOpcode(ref), IS_MFMA) && layout_of(MIRGetOpcode(ref))->slot_count > 2)
      return true;
  return false;
}

/* Whether the second move can come up to the first, without an earlier wait. */
static bool can_rise(struct function *fn, MIRInstrRef first, MIRInstrRef second,
                     const struct move *move) {
  for (MIRInstrRef ref = MIRGetNextInstr(first); ref != second; ref = MIRGetNextInstr(ref))
    if (reads_or_writes(ref, reg_operand(move->reg)) || writes(ref, move->values[0]))
      return false;
  return !is_loading(fn, first, move->values[0]);
}

/* DPP cannot read a result at once. From gfx942 on no VALU instruction can, be it a packed result
 * or one of inline assembly. One of two plain moves would have filled that slot. */
static bool needs_no_op(const struct function *fn, MIRInstrRef before, MIRInstrRef after,
                        MIROperand result) {
  bool is_slow = has_feature(fn, FEATURE_gfx940_insts);
  return (is_slow && before && is_assembly(MIRGetOpcode(before))) ||
         (after && has_trait(MIRGetOpcode(after), is_slow ? IS_VALU : IS_DPP) &&
          reads(after, result));
}

/* Whether an s_delay_alu would take the place of `move`, between a scalar result and its reader. */
static bool spares_delay(const struct function *fn, MIRInstrRef move) {
  MIRInstrRef before = MIRGetPreviousInstr(move), after = MIRGetNextInstr(move);
  return fn->generation >= GFX11 && before && after && has_trait(MIRGetOpcode(before), IS_SALU) &&
         MIRGetNumOperands(before) && MIRGetOperand(before, 0).def &&
         reads(after, MIRGetOperand(before, 0));
}

static bool join_moves(struct edit *edit, struct instr *in, bool is_packed) {
  struct function *fn = edit->fn;
  MIRInstrRef first = in->ref, second = find_partner(first);
  struct move moves[2];
  bool is_high = number_of(in->dst.reg) % 2;
  if (!read_move(fn, first, &moves[is_high]) || !read_move(fn, second, &moves[!is_high]) ||
      moves[!is_high].values[0].reg == in->dst.reg)
    return false;
  MIROperand source = joined(fn, moves[0].values[0], moves[1].values[0]);
  if (is_packed ? follows_mfma(first) : !is_present(source))
    return false;
  bool rises = MIRGetNextInstr(first) == second || can_rise(fn, first, second, &moves[!is_high]);
  /* A 64-bit literal makes the one move as long as the two. */
  if (is_imm(source) && !fits_signed(source.imm, 32) && is_literal(fn, source, TYPE_I64) &&
      spares_delay(fn, rises ? second : first) && !loop_of(fn, first))
    return false;
  in->ref = rises ? first : second;
  become(in, is_vgpr(fn, in->dst) ? V_MOV_B64_e32 : S_MOV_B64, source, NO_OPERAND);
  in->dst = joined(fn, reg_operand(moves[0].reg), reg_operand(moves[1].reg));
  if (is_packed) {
    in->opcode = V_PK_MOV_B32;
    MIRInstrRef next =
        MIRGetNextInstr(in->ref) == second ? MIRGetNextInstr(second) : MIRGetNextInstr(in->ref);
    if (needs_no_op(fn, MIRGetPreviousInstr(in->ref), next, in->dst))
      return false;
    if (!pick_half(fn, in, 0, moves) || !pick_half(fn, in, 1, moves))
      return false;
  }
  erase(edit, rises ? second : first);
  return replace(edit, in);
}

static bool pair_moves(struct edit *edit, struct instr *first) {
  return join_moves(edit, first, false);
}

static bool pack_moves(struct edit *edit, struct instr *first) {
  return join_moves(edit, first, true);
}

static bool has_packed_move(const struct function *fn) {
  return has_opcode(fn, V_PK_MOV_B32);
}

static bool has_vector_pairs(const struct function *fn) {
  return has_opcode(fn, V_MOV_B64_e32);
}

struct rule move_pair_rules[] = {
    {"pair-scalar-moves", "Two scalar moves into one register pair become s_mov_b64", EXTRA,
     OPCODES(S_MOV_B32, S_MOVK_I32, S_BREV_B32), .prefilter = has_partner, .propose = pair_moves},
    {"pair-vector-moves", "Two vector moves into one register pair become v_mov_b64", EXTRA,
     OPCODES(V_MOV_B32_e32, V_BFREV_B32_e32, V_NOT_B32_e32), .wanted = has_vector_pairs,
     .prefilter = has_partner, .propose = pair_moves},
    {"pack-vector-moves", "Any two vector moves into one register pair become v_pk_mov_b32", EXTRA,
     OPCODES(V_MOV_B32_e32), .wanted = has_packed_move, .prefilter = has_partner,
     .propose = pack_moves},
    END_OF_RULES};
