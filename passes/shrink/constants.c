/* Moves of a literal that another opcode can make from inline constants. */
#include "passes/shrink/shrink.h"

static MIROperand imm32(uint32_t value) {
  return imm_operand(sign_extend(value, 32));
}

static bool is_inline32(const struct function *fn, uint32_t value) {
  return is_inline(fn, imm32(value), TYPE_I32);
}

/* The allocator and the passes before it look for constants in plain moves only. */
static bool moves_literal(const struct function *fn, const struct instr *mov) {
  return (mov->opcode == S_MOV_B32 ? is_physical(mov->dst) : is_allocated(fn)) &&
         is_literal(fn, mov->src[0], TYPE_I32);
}

static bool become_unary(const struct function *fn, struct instr *mov, unsigned opcode,
                         uint32_t source) {
  if (!is_inline32(fn, source))
    return false;
  become(mov, opcode, imm32(source), NO_OPERAND);
  return true;
}

/* v_mov_b32 v0, 0xffffffc0  ->  v_not_b32 v0, 63 */
static bool inverted_constant(struct function *fn, struct instr *mov) {
  return moves_literal(fn, mov) && become_unary(fn, mov, V_NOT_B32_e32, ~mov->src[0].imm);
}

/* v_mov_b32 v0, 0x80000000  ->  v_bfrev_b32 v0, 1
 * s_mov_b32 s4, 0x80000000  ->  s_brev_b32 s4, 1 */
static bool reversed_constant(struct function *fn, struct instr *mov) {
  return moves_literal(fn, mov) &&
         become_unary(fn, mov, mov->opcode == S_MOV_B32 ? S_BREV_B32 : V_BFREV_B32_e32,
                      reverse_bits(mov->src[0].imm));
}

struct rule shrink_constant_rules[] = {
    {"inverted-constant", "A vector move of an inline constant's inverse becomes v_not_b32", PARITY,
     OPCODES(V_MOV_B32_e32), .edit = inverted_constant},
    {"reversed-constant", "A move of an inline constant's mirror image becomes a bit reversal",
     PARITY, OPCODES(S_MOV_B32, V_MOV_B32_e32), .edit = reversed_constant},
    END_OF_RULES,
};
