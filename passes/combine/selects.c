/* Selects and compares. */
#include "passes/combine/combine.h"

#define SIGN_BIT 0x80000000u

/* The other argument of a plain operation that has `value` for one, or NO_OPERAND. */
static MIROperand beside(const struct function *fn, const struct operation *op,
                         enum operator_kind kind, uint32_t value) {
  for (unsigned n = 0; n < 2 && is_plain(op, kind) && op->alu == VECTOR; n++)
    if (holds(fn, op->arg[n], value))
      return op->arg[!n];
  return NO_OPERAND;
}

static bool is_fed_by_logic(struct function *fn, MIRInstrRef ref) {
  return may_be_fed(fn, ref, ANY_OPERATOR, OPERATORS(OP_AND, OP_XOR));
}
static bool is_fed_by_add(struct function *fn, MIRInstrRef ref) {
  return may_be_fed(fn, ref, ANY_OPERATOR, 1u << OP_ADD);
}
static bool is_fed_by_select(struct function *fn, MIRInstrRef ref) {
  return may_be_fed(fn, ref, ANY_OPERATOR, 1u << OP_SELECT);
}

/* v_xor_b32 t, 0x80000000, x
 * v_cndmask_b32 d, y, t, m      ->    v_cndmask_b32 d, y, -x, m
 * A select's modifiers change the sign bit and nothing else, even of a NaN or a denormal. */
static bool select_sign(struct edit *edit, struct instr *in) {
  static const struct {
    enum operator_kind kind;
    uint32_t mask;
    unsigned mods;
  } signs[] = {{OP_XOR, SIGN_BIT, MOD_NEG},
               {OP_AND, ~SIGN_BIT, MOD_ABS},
               {OP_OR, SIGN_BIT, MOD_NEG | MOD_ABS}};
  for (unsigned n = 0; n < 2; n++) {
    struct operation feeder;
    if (in->mods[n] || !read_feeder(edit->fn, in->ref, in->src[n], &feeder))
      continue;
    for (unsigned i = 0; i < sizeof signs / sizeof *signs; i++) {
      MIROperand x = beside(edit->fn, &feeder, signs[i].kind, signs[i].mask), old = in->src[n];
      if (!is_reg(x))
        continue;
      in->src[n] = x;
      in->mods[n] = signs[i].mods;
      return replace(edit, in) && erase_if_unused(edit, def_of(edit->fn, old)) &&
             may_change(edit->fn);
    }
  }
  return false;
}

/* x + step + mask, or x - step - mask. */
static bool add_mask(struct edit *edit, const struct instr *old, bool subtracts, MIROperand x,
                     int step, MIROperand mask) {
  struct instr add = {.opcode = subtracts ? V_SUBBREV_U32_e64 : V_ADDC_U32_e64,
                      .dst = old->dst,
                      .sdst = is_present(old->sdst) ? old->sdst : unused_carry(edit->fn),
                      .src = {imm_operand(step), x, mask}};
  return insert_before(edit, old->ref, &add) && retire(edit, old->ref);
}

/* v_add_u32 t, 1, x
 * v_cndmask_b32 d, x, t, m    ->    v_addc_u32 d, 0, x, m
 * v_cndmask_b32 d, t, x, m    ->    v_subbrev_u32 d, -1, x, m */
static bool select_increment(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  struct operation root, add;
  if (!read_operation(fn, in->ref, &root))
    return false;
  for (int if_clear = 0; if_clear < 2; if_clear++) {
    MIROperand x = root.arg[if_clear];
    if (!read_feeder(fn, in->ref, root.arg[!if_clear], &add))
      continue;
    for (int is_down = 0; is_down < 2; is_down++)
      if (same_value(fn, beside(fn, &add, OP_ADD, is_down ? UINT32_MAX : 1), x))
        return add_mask(edit, in, is_down != if_clear, x, -if_clear, root.arg[2]);
  }
  return false;
}

/* Whether only selects in the same lanes read a compare's mask. Other readers may see the inactive
 * lanes, in which si-wqm can run a subtraction and not the compare. With `is_inverse`, the selects
 * come to expect the inverse mask. */
static bool serve_selects(struct edit *edit, const struct instr *compare, bool is_inverse) {
  enum { MAX_SELECTS = 4 };
  struct function *fn = edit->fn;
  MIRUse uses[MAX_SELECTS + 1];
  unsigned count = MIRGetUses(fn->ref, compare->sdst.reg, uses, MAX_SELECTS + 1);
  for (unsigned i = 0; i < count; i++) {
    struct operation select;
    if (!read_operation(fn, uses[i].instr, &select) || select.first != OP_SELECT ||
        slot_at(MIRGetOpcode(select.ref), uses[i].index)->role != ROLE_SRC0 + 2 ||
        !same_lanes(fn, compare->ref, select.ref))
      return false;
    struct instr swapped;
    read_instr(fn, select.ref, &swapped);
    swapped.src[0] = select.arg[1];
    swapped.src[1] = select.arg[0];
    if (is_inverse && !replace(edit, &swapped))
      return false;
  }
  if (is_inverse)
    changes_value(edit, compare->ref, compare->sdst);
  return count <= MAX_SELECTS;
}

/* v_cmp_ge_u32 m, x, y
 * v_sub_u32 t, x, y                v_sub_co_u32 t, m, x, y
 * v_cndmask_b32 d, x, t, m    ->   v_cndmask_b32 d, t, x, m
 * Every division ends so. */
static bool compare_by_borrow(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  bool is_reversed = in->opcode == V_CMP_LE_U32_e64 || in->opcode == V_CMP_GT_U32_e64;
  bool is_inverse = in->opcode == V_CMP_LE_U32_e64 || in->opcode == V_CMP_GE_U32_e64;
  MIROperand x = as_source(in->src[is_reversed]), y = as_source(in->src[!is_reversed]);
  struct operation sub;
  if (!is_virtual(in->sdst) || !find_nearby(fn, in->ref, OP_SUB, x, y, &sub))
    return false;
  struct instr both = {.opcode = V_SUB_CO_U32_e64, .dst = sub.dst, .sdst = in->sdst, .src = {x, y}};
  if (!insert_before(edit, precedes(fn, sub.ref, in->ref) ? sub.ref : in->ref, &both) ||
      !serve_selects(edit, in, is_inverse))
    return false;
  erase(edit, sub.ref);
  return retire(edit, in->ref);
}

/* v_cndmask_b32 t, 0, 1, m
 * v_add_co_u32 d, c, x, t     ->    v_addc_u32 d, c, 0, x, m */
static bool boolean_as_carry(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  struct operation root, select;
  if (!read_operation(fn, in->ref, &root))
    return false;
  for (unsigned n = root.first == OP_SUB; n < 2; n++)
    if (read_feeder(fn, in->ref, root.arg[n], &select) && select.first == OP_SELECT &&
        holds(fn, select.arg[0], 0) && holds(fn, select.arg[1], 1))
      return add_mask(edit, in, root.first == OP_SUB, root.arg[!n], 0, select.arg[2]);
  return false;
}

/* LLVM makes one instruction of a select, a compare and the AND with EXEC for a branch, if they are
 * in one block. It then knows more of the branch, too. */
static bool feeds_branch(const struct function *fn, const struct instr *compare) {
  MIRInstrRef user = only_use(fn, compare->sdst.reg).instr;
  return user && MIRGetInstrBlock(user) == MIRGetInstrBlock(compare->ref) &&
         writes(user, reg_operand(fn->vcc));
}

/* v_cndmask_b32 t, 0, 1, m
 * v_cmp_ne_u32 d, 1, t        ->    s_andn2_b64 d, exec, m */
static bool compare_of_select(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  for (unsigned n = 0; n < 2 && is_virtual(in->sdst); n++) {
    struct operation select;
    int64_t wanted, clear, set;
    if (!holds_number(fn, in->src[!n], &wanted) || !read_feeder(fn, in->ref, in->src[n], &select) ||
        select.first != OP_SELECT || !holds_number(fn, select.arg[0], &clear) ||
        !holds_number(fn, select.arg[1], &set))
      continue;
    bool is_equal = in->opcode == V_CMP_EQ_U32_e64;
    bool if_set = ((uint32_t)set == (uint32_t)wanted) == is_equal;
    bool if_clear = ((uint32_t)clear == (uint32_t)wanted) == is_equal;
    struct operation mask = {if_set ? OP_AND : OP_AND_NOT, .alu = fn->wave32 ? SCALAR : SCALAR_64,
                             .arg = {reg_operand(fn->exec), select.arg[2]}, .dst = in->sdst};
    return if_set != if_clear && !feeds_branch(fn, in) && build_operation(edit, in->ref, &mask) &&
           retire(edit, in->ref);
  }
  return false;
}

/* ---- Compares with one value plus several constants ---- */

#define SIGNED_COMPARES                                                                            \
  OPCODES(V_CMP_LT_I32_e64, V_CMP_LE_I32_e64, V_CMP_GT_I32_e64, V_CMP_GE_I32_e64)
enum { MAX_BOUNDS = 4, MAX_BASE_USES = 128 };

/* The number of compares that read `base` + `offset`, if nothing else does, one of them is with
 * `bound`, and the add has no carry in any bit. Otherwise 0. */
static unsigned read_offset(struct function *fn, MIRInstrRef ref, MIROperand bound,
                            MIROperand *base, int64_t *offset) {
  struct operation add;
  MIRInstrRef readers[MAX_BOUNDS];
  if (!read_operation(fn, ref, &add) || (!is_plain(&add, OP_ADD) && !is_plain(&add, OP_OR)))
    return 0;
  unsigned n = is_imm(add.arg[0]) || is_sgpr(fn, add.arg[0]);
  *base = add.arg[n];
  if (!is_vgpr(fn, *base) || !holds_number(fn, add.arg[!n], offset) || !fits_unsigned(*offset, 30))
    return 0;
  unsigned count = find_readers(fn, ref, add.dst, readers, MAX_BOUNDS);
  bool meets_bound = false;
  for (unsigned i = 0; i < count; i++) {
    if (count == UNKNOWN_READERS || !opcode_in(MIRGetOpcode(readers[i]), SIGNED_COMPARES) ||
        MIRGetInstrBlock(readers[i]) != MIRGetInstrBlock(ref))
      return 0;
    meets_bound |= reads(readers[i], bound);
  }
  return meets_bound && !(*offset & ~(int64_t)known_bits_of(fn, *base).zeros) ? count : 0;
}

/* Whether the result of `ref` is the saturated `bound` - `base` in the lanes that run `at`. Between
 * blocks, SSA form sees to the lanes. */
static bool gives_distance(struct function *fn, MIRInstrRef ref, MIRInstrRef at, MIROperand bound,
                           MIROperand base) {
  struct instr sub;
  if (MIRGetOpcode(ref) != V_SUB_I32_e64 || !precedes(fn, ref, at))
    return false;
  read_instr(fn, ref, &sub);
  return sub.clamp && same_operand(sub.src[0], bound) && same_operand(sub.src[1], base) &&
         !sub.src[0].undef && !sub.src[1].undef && is_virtual(sub.dst) &&
         (MIRGetInstrBlock(ref) != MIRGetInstrBlock(at) || same_lanes(fn, ref, at));
}

/* The saturated `bound` - `base` that an earlier compare has made, or a new one if enough adds will
 * go for it. */
static MIROperand distance_to(struct edit *edit, MIRInstrRef at, MIROperand bound, MIROperand base,
                              unsigned bounds) {
  struct function *fn = edit->fn;
  MIRUse uses[MAX_BASE_USES];
  unsigned count = MIRGetUses(fn->ref, base.reg, uses, MAX_BASE_USES), adds = 0;
  for (unsigned i = 0; i < count; i++)
    if (gives_distance(fn, uses[i].instr, at, bound, base))
      return as_source(MIRGetOperand(uses[i].instr, 0));
  for (unsigned i = 0; i < count && adds <= 2 * bounds; i++) {
    MIROperand other;
    int64_t offset;
    adds += MIRGetInstrBlock(uses[i].instr) == MIRGetInstrBlock(at) &&
            read_offset(fn, uses[i].instr, bound, &other, &offset);
  }
  struct instr sub = {.opcode = V_SUB_I32_e64, .src = {bound, base}, .clamp = 1};
  if (adds <= 2 * bounds || count == MAX_BASE_USES)
    return NO_OPERAND;
  sub.dst = new_result(fn, VECTOR);
  return insert_before(edit, at, &sub) ? sub.dst : NO_OPERAND;
}

/* v_add_u32 t, 1, x           v_sub_i32 r, y, x clamp
 * v_cmp_ge_i32 m, y, t   ->   v_cmp_ge_i32 m, r, 1
 * v_add_u32 u, 2, x           v_cmp_ge_i32 n, r, 2
 * v_cmp_ge_i32 n, y, u ...
 * A difference that saturates is still on the right side of every smaller constant. */
static bool compare_distance(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  for (unsigned n = 0; n < 2 && shortcut(has_opcode(fn, V_SUB_I32_e64)); n++) {
    MIRInstrRef add = def_of(fn, in->src[n]);
    MIROperand base, bound = as_source(in->src[!n]);
    int64_t offset;
    unsigned bounds = add && is_virtual(bound) ? read_offset(fn, add, bound, &base, &offset) : 0;
    if (!bounds || !same_operand(in->src[n], MIRGetOperand(add, 0)) || !has_registers_to_spare(fn))
      continue;
    in->src[n] = imm_operand(offset);
    in->src[!n] = distance_to(edit, in->ref, bound, base, bounds);
    if (!replace(edit, in))
      return false;
    erase_if_unused(edit, add);
    return true;
  }
  return false;
}

struct rule select_rules[] = {
    {"select-sign", "Flip, clear or set a sign bit with a select's source modifier", EXTRA,
     OPCODES(V_CNDMASK_B32_e64), .prefilter = is_fed_by_logic, .propose = select_sign},
    {"select-increment", "Add a lane mask as a carry, instead of selecting x or x + 1", EXTRA,
     OPCODES(V_CNDMASK_B32_e64), .prefilter = is_fed_by_add, .propose = select_increment},
    {"boolean-as-carry", "Add or subtract a boolean as a carry-in", EXTRA,
     OPCODES(V_ADD_U32_e32, V_ADD_U32_e64, V_ADD_CO_U32_e64, V_SUB_U32_e32, V_SUB_U32_e64,
             V_SUB_CO_U32_e64),
     .prefilter = is_fed_by_select, .propose = boolean_as_carry},
    {"compare-by-borrow", "Take the borrow of a subtraction, instead of comparing its operands",
     EXTRA, OPCODES(V_CMP_LT_U32_e64, V_CMP_LE_U32_e64, V_CMP_GT_U32_e64, V_CMP_GE_U32_e64),
     .propose = compare_by_borrow},
    {"compare-of-select", "Take a lane mask as it is, instead of through a VGPR", EXTRA,
     OPCODES(V_CMP_EQ_U32_e64, V_CMP_NE_U32_e64), .propose = compare_of_select},
    {"compare-distance", "Compare y - x with constants, instead of y with x plus each of them",
     EXTRA, SIGNED_COMPARES, .propose = compare_distance, .prepares = true},
    END_OF_RULES,
};
