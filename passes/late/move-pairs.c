/* Two moves into the halves of an aligned pair of registers, as one 64-bit move.
 *
 *   s_mov_b32 s4, 0  ->  s_mov_b64 s[4:5], 0
 *   s_mov_b32 s5, 0
 *
 * and likewise v_mov_b64, on the chips that have it. */
#include "core/analysis/known-values.h"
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
  if (!is_reg(low) || !is_reg(high) || high.reg != low.reg + 1)
    return NO_OPERAND;
  int pairs = is_vgpr(fn, low) ? RC_VReg_64_Align2 : RC_SGPR_64;
  unsigned reg = MIRGetSuperRegister(fn->ref, low.reg, SUB0, pairs);
  return reg ? reg_operand(reg) : NO_OPERAND;
}

static bool pair_moves(struct edit *edit, struct instr *first) {
  struct function *fn = edit->fn;
  MIRInstrRef second = find_partner(first->ref);
  struct move moves[2];
  bool is_high = number_of(first->dst.reg) % 2;
  if (!read_move(fn, first->ref, &moves[is_high]) || !read_move(fn, second, &moves[!is_high]))
    return false;
  MIROperand source = joined(fn, moves[0].values[0], moves[1].values[0]);
  if (!is_present(source))
    return false;
  become(first, is_vgpr(fn, first->dst) ? V_MOV_B64_e32 : S_MOV_B64, source, NO_OPERAND);
  first->dst = joined(fn, reg_operand(moves[0].reg), reg_operand(moves[1].reg));
  erase(edit, second);
  return replace(edit, first);
}

static bool has_vector_pairs(const struct function *fn) {
  return has_opcode(fn, V_MOV_B64_e32);
}

struct rule move_pair_rules[] = {
    {"pair-scalar-moves", "Two scalar moves into one register pair become s_mov_b64", EXTRA,
     OPCODES(S_MOV_B32, S_MOVK_I32, S_BREV_B32, S_BFM_B32, S_PACK_LL_B32_B16),
     .prefilter = has_partner, .propose = pair_moves},
    {"pair-vector-moves", "Two vector moves into one register pair become v_mov_b64", EXTRA,
     OPCODES(V_MOV_B32_e32, V_BFREV_B32_e32, V_NOT_B32_e32, V_CVT_F32_I32_e32),
     .wanted = has_vector_pairs, .prefilter = has_partner, .propose = pair_moves},
    END_OF_RULES};
