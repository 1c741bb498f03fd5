/* 32-bit arithmetic that one instruction can do, or that the scalar unit can. */
#include "passes/combine/combine.h"

static bool has_two_operators(struct function *fn, MIRInstrRef ref) {
  return first_operator_of(MIRGetOpcode(ref)) &&
         is_fed_by_one_of(fn, ref, OPERATORS(OP_AND, OP_SHL) | OPERATORS(OP_ADD, OP_MAX_U));
}

/* v_add_u32 t, a, b
 * v_add_u32 d, t, c    ->    v_add3_u32 d, a, b, c
 * and likewise every other pair that core/isa/operations.c has an opcode for. */
static bool three_operands(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  struct operation root, feeder;
  if (is_present(in->src[2]) || !read_operation(fn, in->ref, &root))
    return false;
  for (unsigned n = 0; n < (root.first == OP_SHL ? 1 : 2); n++) {
    if (!read_feeder(fn, in->ref, root.arg[n], &feeder) || is_present(feeder.arg[2]) ||
        feeder.alu != VECTOR)
      continue;
    struct operation fused = {feeder.first, root.first,
                              .arg = {feeder.arg[0], feeder.arg[1], root.arg[!n]}};
    if (opcode_for(fn, &fused) != NO_OPCODE)
      return has_registers_to_spare(fn) && compute_instead(edit, &root, fused);
  }
  return false;
}

/* v_lshrrev_b32 t, n, x
 * v_and_b32 d, 2^w - 1, t    ->    v_bfe_u32 d, x, n, w      for any n
 * The shift may be arithmetic if the field cannot reach beyond bit 31. */
static bool variable_field(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  struct operation root, shift;
  for (unsigned n = 0; n < 2 && read_operation(fn, in->ref, &root); n++) {
    int64_t mask;
    if (!holds_number(fn, root.arg[!n], &mask) || !fits_unsigned(mask, 31) || (mask & (mask + 1)) ||
        !read_feeder(fn, in->ref, root.arg[n], &shift) ||
        (shift.first != OP_LSHR && shift.first != OP_ASHR))
      continue;
    unsigned width = __builtin_popcount(mask);
    if (shift.first == OP_ASHR && (~known_bits_of(fn, shift.arg[1]).zeros & 31) + width > 32)
      return false;
    return compute_instead(
        edit, &root,
        (struct operation){OP_FIELD, .arg = {shift.arg[0], shift.arg[1], imm_operand(width)}});
  }
  return false;
}

/* A select by a mask that s_cselect made of SCC is a select by SCC, at that place. */
static MIROperand select_by_scc(struct edit *edit, const struct operation *select) {
  struct function *fn = edit->fn;
  struct instr mask;
  if (!read_def(fn, copied_from(fn, select->arg[2]), &mask) ||
      mask.opcode != (fn->wave32 ? S_CSELECT_B32 : S_CSELECT_B64) ||
      !is_shortly_before(mask.ref, select->ref) || !same_operand(mask.src[0], imm_operand(-1)) ||
      !same_operand(mask.src[1], imm_operand(0)) || !is_imm(select->arg[0]) ||
      !is_imm(select->arg[1]))
    return NO_OPERAND;
  struct instr scalar = {.opcode = S_CSELECT_B32,
                         .dst = new_result(fn, SCALAR),
                         .src = {select->arg[1], select->arg[0]}};
  return insert_before(edit, mask.ref, &scalar) ? scalar.dst : NO_OPERAND;
}

/* Computes before `at` on the scalar unit what `user` reads in `op`. If it cannot, the result is
 * NO_OPERAND, with which no instruction encodes. */
static MIROperand as_scalar(struct edit *edit, MIRInstrRef at, MIRInstrRef user, MIROperand op,
                            unsigned levels) {
  struct operation feeder;
  if (is_imm(op) || is_sgpr(edit->fn, op))
    return op;
  if (!levels || !read_feeder(edit->fn, user, op, &feeder))
    return NO_OPERAND;
  if (feeder.first == OP_SELECT)
    return select_by_scc(edit, &feeder);
  feeder.alu = SCALAR;

  for (MIROperand *arg = feeder.arg; arg < feeder.arg + 3 && is_present(*arg); arg++)
    *arg = as_scalar(edit, at, feeder.ref, *arg, levels - 1);
  feeder.dst = new_result(edit->fn, SCALAR);
  return build_operation(edit, at, &feeder) ? feeder.dst : NO_OPERAND;
}

/* v_lshlrev_b32 t, s0, s1
 * v_readfirstlane_b32 d, t    ->    s_lshl_b32 d, s1, s0 */
static bool stay_scalar(struct edit *edit, struct instr *in) {
  enum { MAX_LEVELS = 3 };
  MIROperand value = as_scalar(edit, in->ref, in->ref, as_source(in->src[0]), MAX_LEVELS);
  return build_move(edit, in->ref, in->dst, value) && retire(edit, in->ref);
}

struct rule integer_rules[] = {
    {"variable-field", "Shift by a register and mask with one v_bfe_u32", EXTRA,
     OPCODES(V_AND_B32_e32, V_AND_B32_e64), .propose = variable_field},
    {"three-operands", "Fuse two integer operations into one that has three operands", EXTRA,
     .traits = IS_VALU, .prefilter = has_two_operators, .propose = three_operands},
    {"stay-scalar", "Compute on the scalar unit what is made of SGPRs and read back into one",
     EXTRA, OPCODES(V_READFIRSTLANE_B32), .propose = stay_scalar},
    END_OF_RULES,
};
