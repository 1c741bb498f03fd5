#include "core/analysis/known-values.h"
#include "core/analysis/forward.h"
#include "core/analysis/lane-sets.h"
#include "core/analysis/memory.h"
#include "core/isa/constants.h"

#include <string.h>

/* ---- Moves ---- */

/* The dword that the opcode makes of its immediate, or NO_OPERAND. These are the spellings that
 * shrinking leaves; the rarer ones come later. */
static MIROperand evaluate(unsigned opcode, uint32_t a) {
  switch (opcode) {
  case S_MOV_B32:
  case S_MOV_B64:
  case V_MOV_B32_e32:
  case V_MOV_B64_e32:
    return imm32(a);
  case S_MOVK_I32:
    return imm32(sign_extend(a, 16));
  case S_BREV_B32:
  case V_BFREV_B32_e32:
    return imm32(reverse_bits(a));
  case V_NOT_B32_e32:
    return imm32(~a);
  default:
    return NO_OPERAND;
  }
}

__attribute__((flatten)) bool may_be_move(unsigned opcode) {
  return is_present(evaluate(opcode, 0));
}

static bool is_vector(unsigned reg) {
  return register_table[reg].bank == BANK_VGPR;
}

/* Dword `n` of an operand, or 0 if that is no numbered SGPR or VGPR. The VGPRs from 256 on are left
 * out, since to name one may take another instruction. */
static unsigned dword_of(MIROperand op, unsigned n) {
  unsigned reg = is_physical(op) ? register_at(register_table[op.reg].first_unit + 2 * n) : 0;
  return (reg >= SGPR0 && reg <= SGPR105) || (reg >= VGPR0 && reg <= VGPR255) ? reg : 0;
}

static MIROperand moved_dword(const struct function *fn, MIRInstrRef ref, unsigned count,
                              unsigned n) {
  unsigned opcode = MIRGetOpcode(ref);
  MIROperand first = MIRGetOperand(ref, 1);
  if (is_reg(first)) {
    /* A reserved VGPR holds values in its inactive lanes too. */
    unsigned reg = has_trait(opcode, IS_MOVE) && !first.undef ? dword_of(first, n) : 0;
    return reg && !(is_vector(reg) && MIRIsReserved(fn->ref, reg)) ? reg_operand(reg) : NO_OPERAND;
  }
  if (!is_imm(first) || first.reg)
    return NO_OPERAND;
  /* Chips differ on how they widen a literal whose top bit is set. */
  if (count == 2 && is_literal(fn, first, TYPE_I64) && !fits_unsigned(first.imm, 31))
    return NO_OPERAND;
  return evaluate(opcode, first.imm >> 32 * n);
}

bool read_move(const struct function *fn, MIRInstrRef ref, struct move *move) {
  if (!may_be_move(MIRGetOpcode(ref)))
    return false;
  MIROperand dst = MIRGetOperand(ref, 0);
  *move = (struct move){dst.reg,
                        .count = is_physical(dst) ? register_table[dst.reg].unit_count / 2 : 0};
  for (unsigned n = 0; n < move->count; n++) {
    move->dwords[n] = dword_of(dst, n);
    move->values[n] = moved_dword(fn, ref, move->count, n);
    if (!move->dwords[n] || !is_present(move->values[n]) || MIRIsReserved(fn->ref, move->dwords[n]))
      return false;
  }
  return move->count;
}

/* ---- What is known at one point ---- */

enum { MAX_KNOWN_VALUES = 24 };

bool holds_at(struct function *fn, const struct known_value *known, MIRInstrRef ref) {
  return !is_vector(known->reg) || lanes_within(fn, active_lanes(fn, ref), known->lanes);
}

static const struct known_value *find(const struct known_values *known, unsigned reg) {
  for (unsigned i = 0; i < known->count; i++)
    if (known->list[i].reg == reg)
      return &known->list[i];
  return NULL;
}

MIROperand resolved(struct function *fn, const struct known_values *known, MIRInstrRef ref,
                    MIROperand op) {
  const struct known_value *entry = is_reg(op) ? find(known, op.reg) : NULL;
  return entry && is_imm(entry->value) && holds_at(fn, entry, ref) ? entry->value : op;
}

static void forget(struct known_values *known, const struct reg_set *written) {
  unsigned kept = 0;
  for (const struct known_value *entry = known->list; entry < known->list + known->count; entry++)
    if (!has_register(written, entry->reg) && !has_register(written, entry->value.reg))
      known->list[kept++] = *entry;
  known->count = kept;
}

static void watch(struct reg_set *watched, const struct known_value *entry) {
  add_register(watched, entry->reg);
  add_register(watched, entry->value.reg);
}

static void learn(struct function *fn, struct known_values *known, struct reg_set *watched,
                  MIRInstrRef ref, const struct move *move) {
  unsigned lanes = is_vector(move->reg) ? active_lanes(fn, ref) : UNKNOWN_LANES;
  for (unsigned n = 0; n < move->count; n++) {
    if (operands_overlap(move->values[n], reg_operand(move->reg)))
      continue;
    if (known->count == MAX_KNOWN_VALUES)
      memmove(known->list, known->list + 1, --known->count * sizeof *known->list);
    known->list[known->count] =
        (struct known_value){move->dwords[n], lanes, known->position, move->values[n]};
    watch(watched, &known->list[known->count++]);
  }
}

/* Leaves what `other` bears out, in the lanes for which both speak. */
static void merge(const struct function *fn, struct known_values *known,
                  const struct known_values *other) {
  unsigned kept = 0;
  for (struct known_value *entry = known->list; entry < known->list + known->count; entry++) {
    const struct known_value *twin = find(other, entry->reg);
    if (!twin || !same_operand(twin->value, entry->value))
      continue;
    if (lanes_within(fn, twin->lanes, entry->lanes))
      entry->lanes = twin->lanes;
    if (!is_vector(entry->reg) || lanes_within(fn, entry->lanes, twin->lanes))
      known->list[kept++] = *entry;
  }
  known->count = kept;
}

/* ---- The walk ---- */

typedef bool visitor(struct function *, MIRInstrRef, const struct move *,
                     const struct known_values *);

static void walk_block(struct function *fn, MIRBlockRef block, struct known_values *known,
                       visitor *visit) {
  struct reg_set watched = {{0}}; /* at least the registers that `known` names */
  for (unsigned i = 0; i < known->count; i++)
    watch(&watched, &known->list[i]);
  for (MIRInstrRef ref = MIRGetFirstInstr(block), next; ref; ref = next, known->position++) {
    next = MIRGetNextInstr(ref);
    struct move move;
    bool is_move = may_be_move(MIRGetOpcode(ref)) && read_move(fn, ref, &move);
    for (unsigned n = 0; is_move && n < move.count; n++)
      move.values[n] = resolved(fn, known, ref, move.values[n]);
    if (known->count && !visit(fn, ref, is_move ? &move : NULL, known))
      continue;
    if (known->count && may_touch(ref, &watched, false)) {
      struct reg_set read = {{0}}, written = {{0}};
      add_effects(ref, &read, &written);
      forget(known, &written);
      remove_registers(&watched, &written);
    }
    if (is_move)
      learn(fn, known, &watched, ref, &move);
  }
}

static void copy_known(struct known_values *to, const struct known_values *from) {
  to->count = from->count;
  memcpy(to->list, from->list, from->count * sizeof *from->list);
}

void walk_known_values(struct function *fn, visitor *visit) {
  const struct cfg *cfg = cfg_of(fn);
  struct known_value list[MAX_KNOWN_VALUES];
  struct known_values known = {.list = list}, *at_end = NEW(fn, struct known_values, cfg->count);
  for (unsigned b = 0; b < cfg->count; b++) {
    const struct block *block = cfg->order[b];
    for (unsigned i = 0, seen = 0; i < MIRGetNumPredecessors(block->ref); i++) {
      const struct block *from = visited_predecessor(fn, block, i);
      if (from && seen++)
        merge(fn, &known, &at_end[from->index]);
      else if (from)
        copy_known(&known, &at_end[from->index]);
    }
    struct reg_set written;
    if (known.count && written_round_loop(fn, block, &written))
      forget(&known, &written);
    walk_block(fn, block->ref, &known, visit);
    at_end[b].list = raw_memory(fn, known.count * sizeof *list);
    copy_known(&at_end[b], &known);
  }
}
