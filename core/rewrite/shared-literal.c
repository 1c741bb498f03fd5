#include "core/rewrite/shared-literal.h"
#include "core/rewrite/ssa.h"

struct rule shared_literal_rules[] = {
    {"keep-shared-literal", "Leave a literal in its SGPR where folding it would grow the code",
     EXTRA, .opcodes = NULL},
    END_OF_RULES,
};

/* A longer life for the SGPR could cost a spill or a wave, and many users that wait for one move
 * are scheduled differently. gcn-shrink-late shares those literals, once registers and order are
 * final. */
enum { REACH = 16, MAX_USES = 8 };

/* Whether gcn-shrink-instructions may find a form of this user that needs no literal dword. */
static bool may_absorb(const struct function *fn, unsigned opcode, int32_t value) {
  if (opcode == S_ADD_I32 || opcode == S_MUL_I32 || has_trait(opcode, IS_SOPC))
    return fits_signed(value, 16) || fits_unsigned(value, 16);
  unsigned ones = __builtin_popcount(value);
  return opcode_in(opcode, OPCODES(S_AND_B32, S_OR_B32, S_XOR_B32)) &&
         (ones == 1 || ones == 31 || is_inline_value(fn, ~value, TYPE_I32));
}

/* The number of instructions soon after `def` that would each need its `value` as a literal; 0 if
 * one further away reads it. */
static unsigned count_near_users(const struct function *fn, MIRInstrRef def, unsigned reg,
                                 int32_t value) {
  MIRUse uses[MAX_USES + 1];
  unsigned use_count = MIRGetUses(fn->ref, reg, uses, MAX_USES + 1), found = 0, users = 0;
  if (use_count == 1 || use_count > MAX_USES)
    return 0;
  MIRInstrRef ref = def;
  for (unsigned step = 0; step < REACH && found < use_count && (ref = MIRGetNextInstr(ref));
       step++) {
    unsigned before = found, opcode = MIRGetOpcode(ref);
    for (unsigned i = 0; i < use_count; i++)
      found += uses[i].instr == ref;
    users +=
        found > before && has_trait(opcode, IS_SALU | IS_VALU) && !may_absorb(fn, opcode, value);
  }
  return found == use_count ? users : 0;
}

/* Under optsize, gcn-shrink-late gives such selects one VGPR, which allows their short form. */
static bool selects_constants(const struct function *fn, const struct instr *in) {
  return in->opcode == V_CNDMASK_B32_e64 && (is_imm(in->src[0]) || is_imm(in->src[1])) &&
         !is_vgpr(fn, in->src[0]) && !is_vgpr(fn, in->src[1]) && optimizes_for_size(fn);
}

/* s_mov_b32 s0, 0x12345    8 bytes, against a literal of 4 in each user
 * v_and_b32 v0, s0, v0
 * v_and_b32 v1, s0, v1
 * v_and_b32 v2, s0, v2 */
bool is_shared_literal(const struct function *fn, MIROperand holder) {
  MIRInstrRef def = def_of(fn, holder);
  if (shared_literal_rules->disabled || !def || MIRGetOpcode(def) != S_MOV_B32)
    return false;
  MIROperand value = moved_value(def);
  if (!is_literal(fn, value, TYPE_I32))
    return false;
  unsigned move_bytes = fits_signed(sign_extend(value.imm, 32), 16) ? 4 : 8;
  return 4 * count_near_users(fn, def, holder.reg, (int32_t)value.imm) > move_bytes;
}

bool keeps_shared_literal(struct function *fn, const struct instr *in, MIROperand holder) {
  return is_shared_literal(fn, holder) && !selects_constants(fn, in) &&
         rule_fires(fn, shared_literal_rules, in->ref);
}
