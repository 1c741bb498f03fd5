/* Two f32 operations on the halves of a register pair, as one packed operation. From gfx90a to
 * gfx950 that takes one slot, as each of the two did. */
#include "passes/dual-issue/pairs.h"

struct rule pair_f32_rules[] = {
    {"pair-f32", "Two f32 adds, multiplies or fmas into one register pair become a packed one",
     .group = EXTRA, .prices_waits = true},
    END_OF_RULES};

static unsigned packed_opcode(unsigned opcode) {
  switch (opcode) {
  case V_ADD_F32_e32:
  case V_ADD_F32_e64:
  case V_SUB_F32_e32:
  case V_SUB_F32_e64:
  case V_SUBREV_F32_e32:
  case V_SUBREV_F32_e64:
    return V_PK_ADD_F32;
  case V_MUL_F32_e32:
  case V_MUL_F32_e64:
    return V_PK_MUL_F32;
  case V_FMA_F32_e64:
  case V_FMAC_F32_e32:
  case V_FMAC_F32_e64:
    return V_PK_FMA_F32;
  default:
    return NO_OPCODE;
  }
}

/* Reads an instruction, with a subtraction as the addition of a negated source. */
static bool read_part(const struct function *fn, const struct line *line, struct instr *in) {
  read_instr(fn, line->ref, in);
  in->mods[0] ^= in->opcode == V_SUBREV_F32_e32 || in->opcode == V_SUBREV_F32_e64;
  in->mods[1] ^= in->opcode == V_SUB_F32_e32 || in->opcode == V_SUB_F32_e64;
  return !in->clamp && !in->omod && (in->mods[0] | in->mods[1] | in->mods[2]) <= MOD_NEG;
}

/* Whether a VGPR or an SGPR is the high half of an aligned pair, and that pair. */
static bool is_odd(const struct function *fn, MIROperand op) {
  return (op.reg - (is_vgpr(fn, op) ? VGPR0 : SGPR0)) % 2;
}

static MIROperand pair_around(const struct function *fn, MIROperand op) {
  unsigned reg = MIRGetSuperRegister(fn->ref, op.reg, is_odd(fn, op) ? SUB1 : SUB0,
                                     is_vgpr(fn, op) ? RC_VReg_64_Align2 : RC_SGPR_64);
  return reg ? reg_operand(reg) : NO_OPERAND;
}

/* Each half of the result may take either half of a source, or both one inline constant. */
static bool pack_source(const struct function *fn, const struct instr *low, unsigned n,
                        const struct instr *high, unsigned k, struct instr *pair) {
  MIROperand a = low->src[n], b = high->src[k];
  pair->mods[n] = (low->mods[n] ? MOD_NEG : 0) | (high->mods[k] ? MOD_ABS : 0);
  if (!is_reg(a) || !is_reg(b)) {
    pair->src[n] = is_imm(a) ? imm_operand((uint32_t)a.imm) : a;
    return same_operand(a, b);
  }
  pair->mods[n] |= (is_odd(fn, a) ? MOD_OP_SEL : 0) | (is_odd(fn, b) ? MOD_OP_SEL_HI : 0);
  pair->src[n] = pair_around(fn, a);
  return !a.undef && !b.undef && same_register(pair->src[n], pair_around(fn, b));
}

static bool pack(const struct function *fn, const struct line *first, const struct line *second,
                 struct instr *pair) {
  struct instr parts[2];
  if (!read_part(fn, first, &parts[0]) || !read_part(fn, second, &parts[1]))
    return false;
  const struct instr *low = &parts[is_odd(fn, parts->dst)], *high = &parts[low == parts];
  *pair = (struct instr){.opcode = packed_opcode(first->opcode), .dst = pair_around(fn, low->dst)};
  for (unsigned swap = 0; swap < 2; swap++)
    if (pack_source(fn, low, 0, high, swap, pair) && pack_source(fn, low, 1, high, !swap, pair) &&
        pack_source(fn, low, 2, high, 2, pair))
      return encodes(fn, pair);
  return false;
}

/* A packed operation cannot run beside an MFMA, and LLVM would split it again. */
static bool is_beside_mfma(const struct line *place) {
  enum { MOST_PASSES = 16 };
  const struct line *line = place->previous;
  for (unsigned distance = 0; line && distance <= MOST_PASSES; line = line->previous) {
    if (is_matrix_product(line->opcode))
      return distance <= MIRGetLatency(line->ref);
    distance += line->ref && has_trait(line->opcode, IS_VALU);
  }
  return false;
}

/* A source's other half is named too, and LLVM waits for it although it is not used. */
static bool names_slow_half(const struct order *order, const struct line *first,
                            const struct line *second, const struct instr *pair) {
  struct reg_set slow = {{0}};
  add_slow_registers(order, first, &slow);
  for (const struct line *line = first; line != second; line = line->next)
    if (line->counter != NO_COUNTER)
      add_touches(&slow, line, WRITES);
  for (unsigned n = 0; n < 3; n++) {
    struct reg_units units = units_of(pair->src[n]);
    if (units_in(&slow, units) & ~units_touched(first, units, READS) &
        ~units_touched(second, units, READS))
      return true;
  }
  return false;
}

/* v_sub_f32 v4, v4, v9   ->   v_pk_add_f32 v[4:5], v[4:5], v[8:9] op_sel:[0,1] neg_lo:[0,1]
 * v_sub_f32 v5, v5, v9                                                         neg_hi:[0,1] */
static bool pack_with_partner(struct order *order, struct line *first) {
  struct function *fn = order->fn;
  struct reg_units other =
      units_of_register(VGPR0 + ((MIRGetOperand(first->ref, 0).reg - VGPR0) ^ 1));
  struct line *second = first->next;
  for (unsigned n = 0; n < WINDOW && !second->is_barrier && !units_touched(second, other, WRITES);
       n++)
    second = second->next;
  struct instr pair;
  if (packed_opcode(second->opcode) != packed_opcode(first->opcode) ||
      !units_touched(second, other, WRITES) || !pack(fn, first, second, &pair))
    return false;
  struct line *place = meeting_place(order, first, second, false);
  return place && !is_beside_mfma(place) && !names_slow_half(order, first, second, &pair) &&
         join_lines(order, pair_f32_rules, first, second, place, &pair);
}

void pair_for_packed_f32(struct order *order, MIRBlockRef block) {
  for (struct line *line = first_line(order, block), *previous; line->next;) {
    previous = line->previous;
    bool is_part = line->ref && !line->is_barrier && packed_opcode(line->opcode) != NO_OPCODE;
    line = is_part && pack_with_partner(order, line) ? previous->next : line->next;
  }
}
