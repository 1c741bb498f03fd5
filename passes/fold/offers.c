/* Finding what an instruction's register operands hold, and offering that to the operand rules. */
#include "passes/fold/fold.h"

/* How many moves or sequences are looked through. The walk has collapsed most chains already. */
enum { MAX_DEPTH = 8 };

MIROperand origin_of(const struct function *fn, MIROperand op) {
  for (unsigned depth = 0; depth < MAX_DEPTH && !op.subreg; depth++) {
    MIRInstrRef def = def_of(fn, op);
    MIROperand source = def ? moved_value(def) : NO_OPERAND;
    if (!is_virtual(source) && !is_imm(source))
      break;
    op = source;
  }
  return op;
}

/* ---- Constants in a REG_SEQUENCE ---- */

/* The element that is exactly this subregister, or NO_OPERAND. */
static MIROperand sequence_element(MIRInstrRef sequence, unsigned subreg) {
  for (unsigned i = 1; i + 1 < MIRGetNumOperands(sequence); i += 2)
    if (MIRGetOperand(sequence, i + 1).imm == subreg)
      return MIRGetOperand(sequence, i);
  return NO_OPERAND;
}

/* Stores the constant dwords of a sequence, and returns a bit for each that is known. */
static uint32_t constant_dwords(const struct function *fn, MIRInstrRef sequence, uint32_t *dwords) {
  uint32_t known = 0;
  for (unsigned i = 1; i + 1 < MIRGetNumOperands(sequence); i += 2) {
    MIROperand value = origin_of(fn, MIRGetOperand(sequence, i));
    struct subreg_info place = subreg_table[MIRGetOperand(sequence, i + 1).imm];
    if (!is_imm(value) || (place.bits != 32 && place.bits != 64))
      return 0;
    for (unsigned n = 0; n < place.bits / 32u; n++) {
      dwords[place.offset / 32 + n] = (uint64_t)value.imm >> 32 * n;
      known |= 1u << (place.offset / 32 + n);
    }
  }
  return known;
}

/* The constant that gives every element of a wide operand, when read at the slot's type. A matrix
 * instruction repeats an inline constant over its whole accumulator. */
static MIROperand splat_in(const struct function *fn, MIROperand holder, MIRInstrRef sequence,
                           const struct slot *slot) {
  uint32_t dwords[32], known = constant_dwords(fn, sequence, dwords);
  unsigned first = subreg_table[holder.subreg].offset / 32, count = bits_of(fn, holder) / 32;
  unsigned period = type_bits(slot->type) == 64 ? 2 : 1;
  if (count < period || !slot->takes)
    return NO_OPERAND;
  for (unsigned n = 0; n < count; n++)
    if (!(known >> (first + n) & 1) || dwords[first + n] != dwords[first + n % period])
      return NO_OPERAND;

  uint64_t bits = dwords[first] | (uint64_t)dwords[first + period - 1] << 32;
  int64_t value = sign_extend(bits, 32 * period);
  bool reads_alike_at_any_type = value == 0 || value == -1;
  bool is_whole_element = type_bits(slot->type) >= 32 && !(slot->takes & TAKES_LITERAL);
  return reads_alike_at_any_type || is_whole_element ? imm_operand(value) : NO_OPERAND;
}

static void look_into_sequence(const struct function *fn, struct offer *offer,
                               const struct slot *slot) {
  MIRInstrRef outermost = offer->move;
  MIROperand part = offer->holder;
  for (unsigned depth = 0; depth < MAX_DEPTH && part.subreg; depth++) {
    part = sequence_element(offer->move, part.subreg);
    offer->move = def_of(fn, part);
    if (!offer->move || MIRGetOpcode(offer->move) != REG_SEQUENCE) {
      offer->value = constant_in(fn, part);
      break;
    }
  }
  if (!is_present(offer->value)) {
    offer->value = splat_in(fn, offer->holder, outermost, slot);
    offer->move = outermost;
  }
}

/* ---- Copies ---- */

/* What to read in place of `holder`, which is a copy of `source`. */
static MIROperand copied_register(const struct function *fn, MIROperand holder, MIROperand source) {
  if (!is_virtual(source) && !(is_physical(source) && MIRIsConstantRegister(fn->ref, source.reg)))
    return NO_OPERAND;
  /* SGPRs have no halves of their own: a 16-bit operand names the dword and reads its low half. */
  if (is_sgpr(fn, source) && (holder.subreg == LO16 || bits_of(fn, holder) == 16)) {
    struct subreg_info place = subreg_table[source.subreg];
    if ((holder.subreg && holder.subreg != LO16) || place.offset % 32)
      return NO_OPERAND;
    source.subreg = 0;
    return part_of(fn, as_source(source), place.offset, 32);
  }
  if (holder.subreg || bits_of(fn, holder) != bits_of(fn, source))
    return NO_OPERAND;
  return as_source(source);
}

/* ---- Offers ---- */

static bool find_offer(const struct function *fn, MIRInstrRef user, unsigned index,
                       struct offer *offer) {
  MIROperand holder = MIRGetOperand(user, index);
  MIRInstrRef def = holder.def ? NULL : def_of(fn, holder);
  if (!def)
    return false;
  *offer = (struct offer){.holder = holder, .move = def};
  MIROperand source = moved_value(def);
  if (is_constant(source)) {
    offer->value = constant_in(fn, holder);
  } else if (is_reg(source)) {
    offer->value = copied_register(fn, holder, source);
    return is_present(offer->value) && copy_still_holds(fn, offer, user);
  } else if (MIRGetOpcode(def) == REG_SEQUENCE) {
    look_into_sequence(fn, offer, slot_at(MIRGetOpcode(user), index));
  }
  return is_present(offer->value);
}

static unsigned position_of(const struct function *fn, const struct offer *offer) {
  return note_of(fn, MIRGetOperand(offer->move, 0).reg)->position;
}

/* The offers for `user`, one to a register. Where they compete for the literal or the constant bus,
 * the oldest move comes first, because its register has been live the longest. */
static unsigned find_offers(const struct function *fn, MIRInstrRef user, struct offer *offers,
                            unsigned capacity) {
  unsigned opcode = MIRGetOpcode(user), count = 0;
  for (unsigned index = 0; index < layout_of(opcode)->slot_count && count < capacity; index++) {
    const struct slot *slot = slot_at(opcode, index);
    struct offer offer;
    if (slot->is_def || (slot->role >= ROLE_MODS0 && slot->role <= ROLE_OMOD) ||
        !find_offer(fn, user, index, &offer))
      continue;
    bool is_repeat = false;
    for (unsigned i = 0; i < count; i++)
      is_repeat |= same_register(offers[i].holder, offer.holder);
    if (is_repeat)
      continue;
    unsigned place = count++;
    for (; place > 0 && position_of(fn, &offers[place - 1]) > position_of(fn, &offer); place--)
      offers[place] = offers[place - 1];
    offers[place] = offer;
  }
  return count;
}

static bool make_offer(struct function *fn, const struct instr *in) {
  const struct offer *offer = offered(fn);
  if (in->opcode != COPY && MIRGetOperandClass(fn->ref, in->opcode, offer->index) == MIRNoClass)
    return false;
  return apply_first_rule(fn, move_rules, in) ||
         (is_imm(offer->value) && apply_first_rule(fn, packed_rules, in)) ||
         (is_frame_index(offer->value) && apply_first_rule(fn, stack_operand_rules, in)) ||
         apply_first_rule(fn, operand_rules, in);
}

void fold_into(struct function *fn, MIRInstrRef ref) {
  /* SDWA picks bytes out of its sources, which a folded constant would have to account for. */
  if (has_trait(MIRGetOpcode(ref), IS_VARIADIC | IS_SDWA) || MIRIsBundled(ref))
    return;
  enum { CAPACITY = 3 + MAX_OTHER_OPERANDS };
  struct offer offers[CAPACITY];
  unsigned count = find_offers(fn, ref, offers, CAPACITY);
  if (!count)
    return;

  struct instr in;
  read_instr(fn, ref, &in);
  for (const struct offer *offer = offers; offer < offers + count; offer++) {
    for (unsigned index = 0; index < layout_of(in.opcode)->slot_count; index++) {
      if (!same_register(operand_at(&in, index), offer->holder))
        continue;
      fold_of(fn)->offer = *offer;
      fold_of(fn)->offer.index = index;
      if (!make_offer(fn, &in))
        continue;
      extend_life(fn, offer->value);
      read_instr(fn, ref, &in);
    }
  }
  for (const struct offer *offer = offers; offer < offers + count; offer++)
    erase_unused_moves(fn, offer->holder);
}
