/* Moves of a literal that need none, as stock spells them. gcn-shrink-late has more, at its end.
 *
 *   s_mov_b32 s4, 1000        ->  s_movk_i32 s4, 1000
 *   v_mov_b32 v0, 0xffffffc0  ->  v_not_b32 v0, 63
 *   v_mov_b32 v0, 0x80000000  ->  v_bfrev_b32 v0, 1;  likewise s_brev_b32 */
#include "passes/shrink/shrink.h"

/* The allocator and the passes before it look for constants in plain moves only. */
static bool moves_literal(struct function *fn, MIRInstrRef mov) {
  return (MIRGetOpcode(mov) == S_MOV_B32 ? is_physical(MIRGetOperand(mov, 0)) : is_allocated(fn)) &&
         is_literal(fn, MIRGetOperand(mov, 1), TYPE_I32);
}

static bool movk(struct edit *edit, struct instr *mov) {
  (void)edit;
  become(mov, S_MOVK_I32, imm32(mov->src[0].imm), NO_OPERAND);
  return fits_signed(mov->src[0].imm, 16);
}

static bool inverted_constant(struct edit *edit, struct instr *mov) {
  become(mov, V_NOT_B32_e32, imm32(~mov->src[0].imm), NO_OPERAND);
  return is_inline(edit->fn, mov->src[0], TYPE_I32);
}

static bool reversed_constant(struct edit *edit, struct instr *mov) {
  become(mov, mov->opcode == S_MOV_B32 ? S_BREV_B32 : V_BFREV_B32_e32,
         imm32(reverse_bits(mov->src[0].imm)), NO_OPERAND);
  return is_inline(edit->fn, mov->src[0], TYPE_I32);
}

struct rule shrink_constant_rules[] = {
    {"movk", "A scalar move of a 16-bit literal becomes s_movk_i32", PARITY, OPCODES(S_MOV_B32),
     .prefilter = moves_literal, .propose = movk},
    {"inverted-constant", "A vector move of an inline constant's inverse becomes v_not_b32", PARITY,
     OPCODES(V_MOV_B32_e32), .wanted = is_allocated, .prefilter = moves_literal,
     .propose = inverted_constant},
    {"reversed-constant", "A move of an inline constant's mirror image becomes a bit reversal",
     PARITY, OPCODES(S_MOV_B32, V_MOV_B32_e32), .prefilter = moves_literal,
     .propose = reversed_constant},
    END_OF_RULES,
};
