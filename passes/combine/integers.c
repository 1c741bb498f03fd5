/* 32-bit arithmetic that one instruction can do, or that the scalar unit can. */
#include "passes/combine/combine.h"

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

/* v_mul_hi_u32 h, a, b
 * v_mul_lo_u32 l, a, b    ->    v_mad_u64_u32 l:h, a, b, 0 */
static bool whole_product(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  MIROperand a = as_source(in->src[0]), b = as_source(in->src[1]);
  struct operation low;
  if (!(find_nearby(fn, in->ref, OP_MUL, a, b, &low) ||
        find_nearby(fn, in->ref, OP_MUL, b, a, &low)) ||
      !has_registers_to_spare(fn) || fills_its_share(fn))
    return false;
  MIRInstrRef first = precedes(fn, low.ref, in->ref) ? low.ref : in->ref;
  MIROperand product = new_register(fn, class_in_bank(fn, RC_VReg_64, BANK_VGPR));
  if (!build_wide_product(edit, first, in->opcode == V_MUL_HI_I32_e64, product, a, b,
                          imm_operand(0)))
    return false;
  insert_copy(edit, first, low.dst, part_of(fn, product, 0, 32));
  insert_copy(edit, first, in->dst, part_of(fn, product, 32, 32));
  erase(edit, low.ref);
  return retire(edit, in->ref);
}

/* ---- Clamps ---- */

static bool is_invariant(struct function *fn, MIRInstrRef at, MIROperand op) {
  const struct loop *loop = loop_of(fn, at);
  MIRInstrRef def = def_of(fn, op);
  return loop && (is_imm(op) || (def && !loop_contains(loop, block_of(fn, MIRGetInstrBlock(def)))));
}

static enum operator_kind opposite_of(enum operator_kind kind) {
  return kind == OP_MIN_I   ? OP_MAX_I
         : kind == OP_MAX_I ? OP_MIN_I
         : kind == OP_MIN_U ? OP_MAX_U
                            : OP_MIN_U;
}

/* outer(inner(x, first), last), where one operator is a minimum and the other a maximum. */
struct clamp {
  struct operation outer;
  MIROperand x, first, last;
};

/* If `ref` ends no clamp, the three terms are NO_OPERAND, with which no instruction encodes. */
static struct clamp read_clamp(const struct function *fn, MIRInstrRef ref) {
  struct operation outer, inner;
  for (unsigned n = 0; n < 2 && read_operation(fn, ref, &outer); n++) {
    if (!read_feeder(fn, ref, outer.arg[n], &inner) || inner.alu != VECTOR ||
        !is_plain(&inner, opposite_of(outer.first)))
      continue;
    unsigned m = !is_vgpr(fn, inner.arg[0]);
    return (struct clamp){outer, inner.arg[m], inner.arg[!m], outer.arg[!n]};
  }
  return (struct clamp){.outer.ref = ref};
}

/* Whether known bits show that the lower bound is not above the upper one. */
static bool has_ordered_bounds(struct function *fn, const struct clamp *clamp, bool is_signed) {
  bool ends_with_min = clamp->outer.first == OP_MIN_I || clamp->outer.first == OP_MIN_U;
  struct known_bits low = known_bits_of(fn, ends_with_min ? clamp->first : clamp->last);
  struct known_bits high = known_bits_of(fn, ends_with_min ? clamp->last : clamp->first);
  if (!is_signed)
    return ~low.zeros <= high.ones;
  uint32_t sign = 1u << 31;
  return (int32_t)((~low.zeros & ~sign) | (low.ones & sign)) <=
         (int32_t)(high.ones | (~high.zeros & sign));
}

/* Whether another clamp of the block has the same bounds, or had them and is now a `median`. */
static bool shares_bounds(const struct function *fn, const struct clamp *clamp, unsigned median) {
  enum { MAX_USES = 32 };
  MIRUse uses[MAX_USES];
  unsigned count =
      is_virtual(clamp->last) ? MIRGetUses(fn->ref, clamp->last.reg, uses, MAX_USES) : 0;
  for (unsigned i = 0; i < count; i++) {
    MIRInstrRef user = uses[i].instr;
    if (user == clamp->outer.ref || MIRGetInstrBlock(user) != MIRGetInstrBlock(clamp->outer.ref))
      continue;
    struct clamp other = read_clamp(fn, user);
    if (MIRGetOpcode(user) == median ||
        (other.outer.first == clamp->outer.first && same_operand(other.first, clamp->first) &&
         same_operand(other.last, clamp->last)))
      return true;
  }
  return false;
}

/* The estimate of pressure misses the gaps between aligned tuples. */
static bool fills_half_with_gaps(struct function *fn) {
  return has_feature(fn, FEATURE_gfx90a_insts) &&
         2 * vgpr_pressure_of(fn)->live >= vgprs_at_full_occupancy(fn);
}

static bool is_fed_by_bound(struct function *fn, MIRInstrRef ref) {
  return may_be_fed(fn, ref, ANY_OPERATOR, OPERATORS(OP_MIN_I, OP_MAX_U));
}

/* v_max_i32 t, low, x
 * v_min_i32 d, high, t    ->    v_med3_i32 d, x, min(low, high), high
 * The bound that is applied last wins where the two cross. LLVM merges the new minimum with its
 * like and takes it out of loops, so it counts for nothing. */
static bool clamp_to_median(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  struct clamp clamp = read_clamp(fn, in->ref);
  if (shortcut(!is_present(clamp.x)) || fills_its_share(fn))
    return false;
  bool is_signed = clamp.outer.first <= OP_MAX_I;
  struct instr median = {.opcode = is_signed ? V_MED3_I32_e64 : V_MED3_U32_e64,
                         .dst = in->dst,
                         .src = {clamp.x, clamp.first, clamp.last}};
  if (!has_ordered_bounds(fn, &clamp, is_signed)) {
    if (is_vgpr(fn, clamp.first) || is_vgpr(fn, clamp.last) ||
        !((is_invariant(fn, in->ref, clamp.first) && is_invariant(fn, in->ref, clamp.last)) ||
          shares_bounds(fn, &clamp, median.opcode)))
      return false;
    /* Before gfx10, an instruction reads one SGPR. */
    enum alu alu = fn->generation > GFX9 ? SCALAR : VECTOR;
    struct operation bound = {clamp.outer.first, .alu = alu, .arg = {clamp.first, clamp.last},
                              .dst = median.src[1] = new_result(fn, alu)};
    struct instr shared = {0};
    make_instr(fn, &bound, &shared);
    encode_somehow(fn, &shared);
    if (!has_registers_to_spare(fn) || fills_half_with_gaps(fn) ||
        !build_shared(edit, in->ref, &shared))
      return false;
  }
  return build_instr(edit, in->ref, &median) && retire(edit, in->ref);
}

/* ---- Uniform values ---- */

/* A select by a mask that s_cselect made of SCC is a select by SCC, at that place. */
static MIROperand select_by_scc(struct edit *edit, const struct operation *select) {
  struct function *fn = edit->fn;
  struct instr mask = {0};
  read_def(fn, copied_from(fn, select->arg[2]), &mask);
  if (mask.opcode != (fn->wave32 ? S_CSELECT_B32 : S_CSELECT_B64) ||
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
     OPCODES(V_AND_B32_e32, V_AND_B32_e64), .prefilter = is_fed_by_shift,
     .propose = variable_field},
    {"three-operands", "Fuse two integer operations into one that has three operands", EXTRA,
     .traits = IS_VALU, .prefilter = may_be_link, .propose = three_operands},
    {"whole-product", "Compute both halves of a product with one 64-bit multiply-add", EXTRA,
     OPCODES(V_MUL_HI_U32_e64, V_MUL_HI_I32_e64), .propose = whole_product},
    {"clamp-to-median", "Clamp an integer between two bounds with one v_med3", EXTRA,
     OPCODES(V_MIN_I32_e32, V_MIN_I32_e64, V_MAX_I32_e32, V_MAX_I32_e64, V_MIN_U32_e32,
             V_MIN_U32_e64, V_MAX_U32_e32, V_MAX_U32_e64),
     .prefilter = is_fed_by_bound, .propose = clamp_to_median},
    {"stay-scalar", "Compute on the scalar unit what is made of SGPRs and read back into one",
     EXTRA, OPCODES(V_READFIRSTLANE_B32), .propose = stay_scalar},
    END_OF_RULES,
};
