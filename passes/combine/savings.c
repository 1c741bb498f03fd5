/* What later passes save anyway, which the commit's count of instructions does not show.
 *
 * From gfx8 to gfx10, si-peephole-sdwa has a VOP1, VOP2 or VOPC instruction read or write one byte
 * or half of a register, and drops the mask or the shift that did so:
 *
 *   v_and_b32 t, 0xff, x
 *   v_or_b32 u, t, y
 *   v_lshlrev_b32 d, 16, u    ->    v_or_b32_sdwa d, x, y dst_sel:WORD_1 src0_sel:BYTE_0
 *
 * An instruction with three sources has no such form, so fusing the first two would gain nothing.
 * Nor does it take a literal before gfx10, as those do from a move that only they read. */
#include "passes/combine/combine.h"

/* ---- What SDWA absorbs ---- */

/* An immediate would need a move, and so would an SGPR on gfx8. */
static bool has_sdwa_form(const struct function *fn, const struct instr *in) {
  for (unsigned n = 0; n < 2; n++)
    if (is_imm(in->src[n]) || (is_sgpr(fn, in->src[n]) && !has_feature(fn, FEATURE_sdwa_scalar)))
      return false;
  return has_trait(in->opcode, IS_VOP1 | IS_VOP2 | IS_VOPC | HAS_SHORT_FORM) &&
         !(is_present(in->dst) && is_present(in->sdst));
}

struct operation sdwa_operation(const struct function *fn, MIRInstrRef ref) {
  struct operation op = {NO_OPERATOR};
  unsigned opcode = ref ? MIRGetOpcode(ref) : NO_OPCODE;
  bool is_left = opcode_in(opcode, OPCODES(V_LSHLREV_B16_e64, V_LSHLREV_B16_opsel_e64));
  bool is_signed = opcode_in(opcode, OPCODES(V_ASHRREV_I16_e64, V_ASHRREV_I16_opsel_e64));
  if (is_left || is_signed ||
      opcode_in(opcode, OPCODES(V_LSHRREV_B16_e64, V_LSHRREV_B16_opsel_e64))) {
    struct instr in;
    read_instr(fn, ref, &in);
    return (struct operation){is_left     ? OP_SHL
                              : is_signed ? OP_ASHR
                                          : OP_LSHR,
                              .dst = in.dst, .ref = ref,
                              .arg = {in.src[1], imm_operand(holds(fn, in.src[0], 8) ? 24 : 0)}};
  }
  return ref && read_operation(fn, ref, &op) && op.alu == VECTOR ? op : (struct operation){0};
}

static bool shifts_by_part(const struct function *fn, const struct operation *op) {
  return holds(fn, op->arg[1], 16) || holds(fn, op->arg[1], 24);
}

bool places_part(const struct function *fn, const struct operation *op) {
  return is_plain(op, OP_SHL) && shifts_by_part(fn, op);
}

bool selects_part(const struct function *fn, const struct operation *op) {
  int64_t offset;
  if (op->first == OP_FIELD || op->first == OP_SIGNED_FIELD)
    return holds_number(fn, op->arg[1], &offset) && offset % 8 == 0 &&
           (holds(fn, op->arg[2], 8) || (holds(fn, op->arg[2], 16) && offset % 16 == 0));
  for (unsigned n = 0; n < 2 && is_plain(op, OP_AND); n++)
    if (holds(fn, op->arg[n], 0xff) || holds(fn, op->arg[n], 0xffff))
      return true;
  return (op->first == OP_LSHR || op->first == OP_ASHR) && shifts_by_part(fn, op);
}

/* A selection goes only if all its readers take it in. */
static bool is_absorbed_by_readers(const struct function *fn, struct operation op) {
  enum { MAX_READERS = 8 };
  if (!selects_part(fn, &op))
    return false;
  MIRUse uses[MAX_READERS];
  for (unsigned i = MIRGetUses(fn->ref, op.dst.reg, uses, MAX_READERS); i-- > 0;) {
    struct instr reader;
    read_instr(fn, uses[i].instr, &reader);
    if (!has_sdwa_form(fn, &reader))
      return false;
  }
  return true;
}

static bool is_absorbed_by_source(const struct function *fn, const struct operation *op) {
  struct instr def = {0};
  if (!places_part(fn, op) || !only_use(fn, op->arg[0].reg).instr)
    return false;
  read_def(fn, op->arg[0], &def);
  struct operation source = sdwa_operation(fn, def.ref);
  return has_sdwa_form(fn, &def) && !selects_part(fn, &source);
}

bool will_absorb(const struct function *fn, const struct operation *op) {
  return has_feature(fn, FEATURE_sdwa) &&
         (is_absorbed_by_readers(fn, sdwa_operation(fn, def_of(fn, op->arg[0]))) ||
          is_absorbed_by_readers(fn, sdwa_operation(fn, def_of(fn, op->arg[1]))));
}

/* ---- Counting. `sign` is 1 for the old code, and -1 for the new. ---- */

/* The instruction that takes `op` in grows by as much as a shift takes. */
static void count_absorbed(struct edit *edit, const struct operation *op, int sign) {
  bool is_long = op->first < OP_SHL || op->first > OP_ASHR;
  add_cost(edit, def_of(edit->fn, op->dst), (struct cost){sign, 0, is_long ? 4 * sign : 0});
}

/* Counts what is saved between `op` and its sources, and with `is_root` also its readers. */
static void count_sdwa(struct edit *edit, const struct operation *op, const struct instr *in,
                       bool is_root, int sign) {
  struct function *fn = edit->fn;
  bool is_selection = is_absorbed_by_readers(fn, *op);
  if (is_selection ? is_root : is_absorbed_by_source(fn, op))
    count_absorbed(edit, op, sign);
  if (is_selection || !has_sdwa_form(fn, in))
    return;
  for (unsigned n = 0; n < 2; n++) {
    struct operation source = sdwa_operation(fn, def_of(fn, op->arg[n]));
    if (is_absorbed_by_readers(fn, source))
      count_absorbed(edit, &source, sign);
  }
  struct operation reader = sdwa_operation(fn, is_root ? only_use(fn, op->dst.reg).instr : NULL);
  if (places_part(fn, &reader))
    count_absorbed(edit, &reader, sign);
}

/* Counts the move of a constant as gone, but for its literal. LLVM takes it out of a loop.
 * Elsewhere it may well be a vector move, and an edit that saves one instruction for it is merely
 * longer. */
static void count_literal(struct edit *edit, MIROperand source, int sign) {
  struct function *fn = edit->fn;
  MIRInstrRef move = def_of(fn, source);
  if (!move || !is_constant(moved_value(move)) || !only_use(fn, source.reg).instr)
    return;
  bool is_hoisted = loop_of(fn, move);
  add_cost(edit, move, (struct cost){is_hoisted ? 0 : sign, is_hoisted ? sign : 0, 4 * sign});
}

static void count_around(struct edit *edit, const struct operation *op, bool is_root, int sign) {
  struct function *fn = edit->fn;
  struct instr in = {0};
  make_instr(fn, op, &in);
  if (has_feature(fn, FEATURE_sdwa))
    count_sdwa(edit, op, &in, is_root, sign);
  for (unsigned n = 0; n < 2; n++)
    if (has_trait(in.opcode, HAS_SHORT_FORM) && !has_feature(fn, FEATURE_vop3_literal))
      count_literal(edit, in.src[n], sign);
}

/* Counts around `op`, and around those of its feeders that the steps do not read. */
static void count_old(struct edit *edit, struct operation op, unsigned depth,
                      const struct operation *steps, unsigned count) {
  enum { MAX_DEPTH = 4 };
  struct function *fn = edit->fn;
  count_around(edit, &op, !depth, 1);
  for (unsigned n = 0; n < 3 && depth < MAX_DEPTH; n++) {
    MIRInstrRef feeder = feeder_of(fn, op.ref, op.arg[n]);
    for (unsigned i = 0; i < 3 * count && feeder; i++)
      feeder = same_value(fn, steps[i / 3].arg[i % 3], op.arg[n]) ? NULL : feeder;
    if (feeder)
      count_old(edit, sdwa_operation(fn, feeder), depth + 1, steps, count);
  }
}

void count_savings(struct edit *edit, const struct operation *root, const struct operation *steps,
                   unsigned count) {
  if (shortcut(edit->fn->generation > GFX10) || root->alu != VECTOR)
    return;
  count_old(edit, *root, 0, steps, count);
  for (unsigned i = 0; i < count; i++)
    count_around(edit, &steps[i], true, -1);
}
