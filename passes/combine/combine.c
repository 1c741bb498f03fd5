#include "passes/combine/combine.h"

/* ---- Registers ---- */

bool has_registers_to_spare(struct function *fn) {
  return vgpr_pressure_of(fn)->live <= vgpr_pressure_of(fn)->available;
}

bool may_change(struct function *fn) {
  enum { FACTOR = 3, FEW = 64 };
  const struct vgpr_pressure *vgprs = vgpr_pressure_of(fn);
  return 2 * vgprs->live <= 3 * vgprs->allocatable &&
         vgprs->live <= FACTOR * (vgprs->available > FEW ? vgprs->available : FEW);
}

bool fills_its_share(struct function *fn) {
  return 4 * vgpr_pressure_of(fn)->live > 3 * vgprs_at_full_occupancy(fn);
}

/* ---- Matching ---- */

bool is_shortly_before(MIRInstrRef first, MIRInstrRef second) {
  /* For a scalar instruction, the commit follows SCC on its walk. */
  enum { VECTOR_REACH = 512, SCALAR_REACH = 32 };
  if (shortcut(MIRGetInstrBlock(first) != MIRGetInstrBlock(second)))
    return false;
  unsigned left = has_trait(MIRGetOpcode(first), IS_SALU) ? SCALAR_REACH : VECTOR_REACH;
  for (; second && second != first && left && !has_trait(MIRGetOpcode(second), IS_CALL); left--)
    second = MIRGetPreviousInstr(second);
  return second == first;
}

/* Strict arithmetic stays before whatever reads the exception flags, and may round in any mode.
 * Selection marks some of it as raising nothing. */
static bool is_strict(const struct function *fn, MIRInstrRef ref) {
  return may_raise(ref) || (has_trait(MIRGetOpcode(ref), MAY_RAISE) && is_strictfp(fn));
}

MIRInstrRef feeder_of(const struct function *fn, MIRInstrRef user, MIROperand op) {
  enum { MAX_COPIES = 4 };
  for (unsigned copies = 0; copies <= MAX_COPIES; copies++) {
    MIRInstrRef def = op.undef || op.subreg ? NULL : def_of(fn, op);
    if (!def || !only_user_is(fn, op.reg, user) || !is_shortly_before(def, user))
      return NULL;
    if (MIRGetOpcode(def) != COPY)
      return MIRGetRegister(def, 0) == op.reg && !is_strict(fn, def) ? def : NULL;
    MIROperand from = MIRGetOperand(def, 1);
    if (bits_of(fn, from) != bits_of(fn, op) || !(banks_of(fn, from) & banks_of(fn, op)))
      return NULL;
    op = from;
    user = def;
  }
  return NULL;
}

bool may_go(const struct function *fn, MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref);
  MIRInstrRef next = opcode == S_ADD_U32 ? MIRGetNextInstr(ref) : NULL;
  return shortcut(!next || MIRGetOpcode(next) != S_ADDC_U32) &&
         shortcut(opcode != V_ADD_CO_U32_e64 || !is_virtual(MIRGetOperand(ref, 1)) ||
                  is_unused(fn, MIRGetRegister(ref, 1)));
}

unsigned operators_feeding(const struct function *fn, MIRInstrRef ref) {
  unsigned kinds = 0;
  for (unsigned i = 1, count = MIRGetNumOperands(ref); i < count; i++) {
    MIROperand op = reg_operand(MIRGetRegister(ref, i));
    MIRInstrRef def = def_of(fn, op);
    if (def && shortcut(MIRGetOpcode(def) == COPY))
      def = feeder_of(fn, ref, op);
    enum operator_kind kind = def ? first_operator_of(MIRGetOpcode(def)) : NO_OPERATOR;
    kinds |= (unsigned)(kind && may_go(fn, def) && only_user_is(fn, op.reg, ref)) << kind;
  }
  return kinds;
}

bool read_feeder(const struct function *fn, MIRInstrRef user, MIROperand op,
                 struct operation *feeder) {
  MIRInstrRef def = feeder_of(fn, user, op);
  return def && read_operation(fn, def, feeder);
}

bool read_listed_feeder(const struct function *fn, MIRInstrRef user, MIROperand op,
                        const uint16_t *opcodes, struct instr *feeder) {
  MIRInstrRef def = feeder_of(fn, user, op);
  if (!def || !opcode_in(MIRGetOpcode(def), opcodes))
    return false;
  read_instr(fn, def, feeder);
  return true;
}

bool read_origin(const struct function *fn, MIROperand op, struct operation *origin) {
  op = copied_from(fn, op);
  MIRInstrRef def = op.undef ? NULL : def_of(fn, op);
  return def && read_operation(fn, def, origin);
}

bool find_nearby(struct function *fn, MIRInstrRef ref, enum operator_kind kind, MIROperand a,
                 MIROperand b, struct operation *found) {
  enum { MAX_USES = 16 };
  MIROperand rarer = is_vgpr(fn, a) ? a : b;
  MIRUse uses[MAX_USES];
  unsigned count = is_virtual(rarer) ? MIRGetUses(fn->ref, rarer.reg, uses, MAX_USES) : 0;
  for (unsigned i = 0; i < count; i++) {
    MIRInstrRef other = uses[i].instr;
    if (first_operator_of(MIRGetOpcode(other)) != kind || !read_operation(fn, other, found) ||
        found->alu != VECTOR || !same_value(fn, found->arg[0], a) ||
        !same_value(fn, found->arg[1], b))
      continue;
    if (is_shortly_before(other, ref))
      return same_lanes(fn, other, ref);
    if (is_shortly_before(ref, other))
      return same_lanes(fn, ref, other);
  }
  return false;
}

bool holds(const struct function *fn, MIROperand op, uint32_t value) {
  int64_t number;
  return holds_number(fn, op, &number) && (uint32_t)number == value;
}

bool same_value(const struct function *fn, MIROperand a, MIROperand b) {
  return same_operand(copied_from(fn, a), copied_from(fn, b));
}

/* ---- Building ---- */

static struct instr move_of(const struct function *fn, MIROperand dst, MIROperand value) {
  unsigned opcode = !is_imm(value)           ? COPY
                    : !is_sgpr(fn, dst)      ? V_MOV_B32_e32
                    : bits_of(fn, dst) == 64 ? S_MOV_B64
                                             : S_MOV_B32;
  return (struct instr){.opcode = opcode, .dst = dst, .src = {value}};
}

bool build_move(struct edit *edit, MIRInstrRef at, MIROperand dst, MIROperand value) {
  struct instr move = move_of(edit->fn, dst, value);
  return insert_before(edit, at, &move);
}

bool build_shared(struct edit *edit, MIRInstrRef at, const struct instr *in) {
  add_cost(edit, at, add_costs((struct cost){0}, cost_of(edit->fn, in), -1));
  return insert_before(edit, at, in);
}

MIROperand shared_constant(struct edit *edit, MIRInstrRef at, int reg_class, uint32_t value) {
  struct instr move = move_of(edit->fn, new_register(edit->fn, reg_class), imm32(value));
  build_shared(edit, at, &move);
  return move.dst;
}

bool build_instr(struct edit *edit, MIRInstrRef at, struct instr *in) {
  struct function *fn = edit->fn;
  for (unsigned n = 0; n < 3 && !encode_somehow(fn, in); n++) {
    MIROperand literal = in->src[n];
    if (is_literal(fn, literal, TYPE_I32))
      build_move(edit, at, in->src[n] = new_result(fn, SCALAR), literal);
  }
  return insert_before(edit, at, in);
}

/* Whether a constant for `opcode` at `at` will serve more than once: in a loop, or in code that
 * repeats, and so has that opcode or the old one again close by. */
static bool serves_often(struct function *fn, MIRInstrRef at, unsigned opcode) {
  enum { REACH = 32 };
  MIRInstrRef before = at, after = at;
  for (unsigned i = 0; i < REACH; i++) {
    before = before ? MIRGetPreviousInstr(before) : NULL;
    after = after ? MIRGetNextInstr(after) : NULL;
    if ((before && MIRGetOpcode(before) == opcode) ||
        (after && MIRGetOpcode(after) == MIRGetOpcode(at)))
      return true;
  }
  return loop_of(fn, at);
}

bool build_operation(struct edit *edit, MIRInstrRef at, const struct operation *op) {
  struct instr in;
  if (!make_instr(edit->fn, op, &in))
    return false;
  /* To save one instruction for a literal's move that serves only once makes the code longer. */
  if (!encode_somehow(edit->fn, &in) && !serves_often(edit->fn, at, in.opcode))
    add_cost(edit, at, (struct cost){.vector_slots = 1, .other_slots = -1});
  return build_instr(edit, at, &in);
}

bool build_wide_product(struct edit *edit, MIRInstrRef at, bool is_signed, MIROperand dst,
                        MIROperand a, MIROperand b, MIROperand addend) {
  /* On gfx11 the result must not overlap a source, and those opcodes say so. */
  static const uint16_t opcodes[2][2] = {{V_MAD_U64_U32_e64, V_MAD_I64_I32_e64},
                                         {V_MAD_U64_U32_gfx11_e64, V_MAD_I64_I32_gfx11_e64}};
  struct instr mad = {.opcode =
                          opcodes[has_feature(edit->fn, FEATURE_mad_intra_fwd_bug)][is_signed],
                      .dst = dst,
                      .sdst = unused_carry(edit->fn),
                      .src = {a, b, addend}};
  return build_instr(edit, at, &mad);
}

MIROperand new_result(const struct function *fn, enum alu alu) {
  return new_register(fn, alu == VECTOR ? RC_VGPR_32 : alu == SCALAR ? RC_SReg_32 : RC_SReg_64);
}

MIROperand unused_carry(const struct function *fn) {
  MIROperand carry = new_register(fn, lane_mask_class(fn));
  carry.dead = true;
  return carry;
}

bool retire(struct edit *edit, MIRInstrRef ref) {
  erase(edit, ref);
  for (unsigned i = 0; i < MIRGetNumOperands(ref); i++)
    erase_if_unused(edit, def_of(edit->fn, reg_operand(MIRGetRegister(ref, i))));
  return may_change(edit->fn);
}

bool compute_in_steps(struct edit *edit, const struct operation *root, struct operation *steps,
                      unsigned count) {
  steps[count - 1].dst = root->dst;
  for (unsigned i = 0; i < count; i++) {
    steps[i].alu = root->alu;
    if (!build_operation(edit, root->ref, &steps[i]))
      return false;
  }
  count_savings(edit, root, steps, count);
  return retire(edit, root->ref);
}

bool compute_instead(struct edit *edit, const struct operation *root, struct operation op) {
  return compute_in_steps(edit, root, &op, 1);
}
