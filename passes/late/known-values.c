/* Using a value that a register still holds from an earlier move, in this block or on every path
 * to it.
 *
 *   v_mov_b32 v1, s4                     v_mov_b32 v1, s4
 *   v_addc_u32 v3, vcc, v1, v3, vcc  ->  v_addc_u32 v3, vcc, v1, v3, vcc
 *   v_mov_b32 v1, s4                     v_addc_u32 v5, vcc, v1, v5, vcc
 *   v_addc_u32 v5, vcc, v1, v5, vcc */
#include "core/analysis/known-values.h"
#include "passes/late/late.h"
#include "passes/late/readers.h"

enum { DROP_REPEATED_MOVE, REUSE_TEMPORARY, CONSTANT_FROM_REGISTER, MOVE_KNOWN_CONSTANT };

struct rule known_value_rules[] = {
    {"drop-repeated-move", "A move goes if its destination holds the value already",
     .group = EXTRA},
    {"reuse-temporary", "A move goes if its readers can take the value from another register",
     .group = EXTRA},
    {"constant-from-register", "A literal that a register holds is read from there",
     .group = EXTRA},
    {"move-known-constant",
     "A copy of a known inline constant moves that, to pair with another move", .group = EXTRA,
     .prepares = true},
    END_OF_RULES};

#define FOR_EACH_KNOWN(known)                                                                      \
  for (const struct known_value *entry = (known)->list; entry < (known)->list + (known)->count;    \
       entry++)

bool decides_branch(const struct function *fn, MIRInstrRef ref) {
  enum { REACH = 8 };
  MIROperand value = moved_value(ref);
  if (!same_operand(value, imm_operand(0)) && !same_operand(value, imm_operand(-1)))
    return false;
  MIRInstrRef test = MIRGetLastInstr(MIRGetInstrBlock(ref));
  for (unsigned distance = 0; test != ref && distance < REACH; distance++) {
    if (writes(test, reg_operand(fn->vcc)))
      return has_trait(MIRGetOpcode(test), IS_SALU) && reads(test, MIRGetOperand(ref, 0));
    test = MIRGetPreviousInstr(test);
  }
  return false;
}

static bool holds(struct function *fn, MIRInstrRef ref, const struct known_values *known,
                  unsigned reg, MIROperand value) {
  FOR_EACH_KNOWN(known) {
    bool matches = (entry->reg == reg && same_operand(entry->value, value)) ||
                   (entry->reg == value.reg && entry->value.reg == reg);
    if (matches && holds_at(fn, entry, ref))
      return true;
  }
  return value.reg == reg;
}

static bool drop_repeated_move(struct function *fn, MIRInstrRef ref, const struct move *move,
                               const struct known_values *known) {
  for (unsigned n = 0; n < move->count; n++)
    if (!holds(fn, ref, known, move->dwords[n], move->values[n]))
      return false;
  struct edit *edit = begin_edit(fn, &known_value_rules[DROP_REPEATED_MOVE], ref);
  erase(edit, ref);
  keeps_value(edit, move->reg);
  return !decides_branch(fn, ref) && commit(edit);
}

/* s_mov_b32 s4, 0x800000   ->  s_mov_b32 s4, 0x800000
 * ...                          ...
 * s_mov_b32 s5, 0x800000       v_mul_lo_u32 v0, v0, s4
 * v_mul_lo_u32 v0, v0, s5 */
static bool reuse_temporary(struct function *fn, MIRInstrRef ref, const struct move *move,
                            const struct known_values *known) {
  enum { MAX_ATTEMPTS = 2 };
  for (unsigned i = known->count, attempts = 0; i-- > 0 && attempts < MAX_ATTEMPTS;) {
    const struct known_value *entry = &known->list[i];
    if (!same_operand(entry->value, move->values[0]) || entry->reg == move->reg ||
        register_table[entry->reg].bank != register_table[move->reg].bank ||
        !holds_at(fn, entry, ref))
      continue;
    attempts++;
    struct edit *edit = begin_edit(fn, &known_value_rules[REUSE_TEMPORARY], ref);
    erase(edit, ref);
    if (!decides_branch(fn, ref) && redirect_readers(edit, ref, entry->reg) && commit(edit))
      return true;
  }
  return false;
}

/* From gfx10 on, a VGPR that is read soon after its write stalls the reader. */
static bool would_stall(const struct function *fn, const struct known_values *known,
                        const struct known_value *entry) {
  enum { VALU_LATENCY = 5 };
  return is_vgpr(fn, reg_operand(entry->reg)) && fn->generation >= GFX10 &&
         known->position - entry->position < VALU_LATENCY;
}

/* v_mov_b32 v0, 0x1e240  ->  v_mov_b32 v0, 0x1e240
 * v_mov_b32 v1, 0x1e240      v_mov_b32 v1, v0 */
static void constant_from_register(struct function *fn, MIRInstrRef ref, MIROperand literal,
                                   const struct known_values *known) {
  FOR_EACH_KNOWN(known) {
    if (!same_operand(entry->value, literal) || would_stall(fn, known, entry) ||
        !holds_at(fn, entry, ref))
      continue;
    struct instr in;
    read_instr(fn, ref, &in);
    struct edit *edit = begin_edit(fn, &known_value_rules[CONSTANT_FROM_REGISTER], ref);
    read_from_register(fn, &in, entry->reg);
    if (replace(edit, &in) && commit(edit))
      return;
  }
}

/* v_mov_b32 v2, 0   ->  v_mov_b32 v2, 0
 * v_mov_b32 v3, v2      v_mov_b32 v3, 0 */
static void move_known_constant(struct function *fn, MIRInstrRef ref, const struct move *move) {
  if (MIRGetOpcode(ref) != V_MOV_B32_e32 || !is_reg(MIRGetOperand(ref, 1)) ||
      !is_inline(fn, move->values[0], TYPE_I32) || !has_opcode(fn, V_PK_MOV_B32))
    return;
  struct edit *edit = begin_edit(fn, &known_value_rules[MOVE_KNOWN_CONSTANT], ref);
  if (set_operand(edit, ref, 1, move->values[0]))
    commit(edit);
}

static bool visit(struct function *fn, MIRInstrRef ref, const struct move *move,
                  const struct known_values *known) {
  if (move && (drop_repeated_move(fn, ref, move, known) ||
               (move->count == 1 && reuse_temporary(fn, ref, move, known))))
    return false;
  if (move)
    move_known_constant(fn, ref, move);
  MIROperand literal = find_literal(fn, ref);
  if (is_present(literal))
    constant_from_register(fn, ref, literal, known);
  return true;
}

void reuse_known_values(struct function *fn) {
  walk_known_values(fn, visit);
}
