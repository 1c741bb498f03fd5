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

/* Stores the constant 16-bit halves of a sequence, and returns a bit for each that is known. */
static uint64_t constant_halves(const struct function *fn, MIRInstrRef sequence, uint16_t *halves) {
  uint64_t known = 0;
  for (unsigned i = 1; i + 1 < MIRGetNumOperands(sequence); i += 2) {
    MIROperand value = origin_of(fn, MIRGetOperand(sequence, i));
    struct subreg_info place = subreg_table[MIRGetOperand(sequence, i + 1).imm];
    if (!is_imm(value) || place.bits > 64)
      return 0;
    for (unsigned n = 0; n < place.bits / 16u; n++) {
      halves[place.offset / 16 + n] = (uint64_t)value.imm >> 16 * n;
      known |= UINT64_C(1) << (place.offset / 16 + n);
    }
  }
  return known;
}

/* The constant that gives every element of a wide operand, when read at the slot's type. A matrix
 * instruction repeats an inline constant over its whole accumulator. */
static MIROperand splat_in(const struct function *fn, MIROperand holder, MIRInstrRef sequence,
                           const struct slot *slot) {
  uint16_t halves[64];
  uint64_t known = slot->takes ? constant_halves(fn, sequence, halves) : 0, element = 0;
  unsigned count = bits_of(fn, MIRGetOperand(sequence, 0)) / 16;
  unsigned period = type_bits(slot->type) / 16;
  if (bits_of(fn, holder) < 16 * period || subreg_table[holder.subreg].offset % (16 * period))
    return NO_OPERAND;
  for (unsigned n = 0; n < count; n++) {
    if (!(known >> n & 1) || halves[n] != halves[n % period])
      return NO_OPERAND;
    element |= (uint64_t)halves[n] << 16 * (n % period);
  }
  int64_t value = sign_extend(element, 16 * period);
  bool reads_alike_at_any_type = value == 0 || value == -1;
  bool is_whole_element = period >= 2 && !(slot->takes & TAKES_LITERAL);
  return reads_alike_at_any_type || is_whole_element ? imm_operand(value) : NO_OPERAND;
}

static bool is_sequence(MIRInstrRef ref) {
  return ref && MIRGetOpcode(ref) == REG_SEQUENCE;
}

/* The constant that `holder` reads from a sequence: one element, or a splat, which may be copied.
 */
static struct offer constant_in_sequence(const struct function *fn, MIROperand holder,
                                         const struct slot *slot) {
  MIROperand tuple = origin_of(fn, reg_operand(holder.reg));
  MIRInstrRef outermost = tuple.subreg ? NULL : def_of(fn, tuple), def = outermost;
  if (!is_sequence(outermost))
    return (struct offer){.holder = holder};
  MIROperand part = holder;
  for (unsigned depth = 0;
       depth < MAX_DEPTH && tuple.reg == holder.reg && part.subreg && is_sequence(def); depth++) {
    part = sequence_element(def, part.subreg);
    def = def_of(fn, part);
  }
  if (is_present(constant_in(fn, part)))
    return (struct offer){holder, constant_in(fn, part), def, 0};
  return (struct offer){holder, splat_in(fn, holder, outermost, slot), outermost, 0};
}

/* ---- Copies ---- */

bool is_unchanging(const struct function *fn, MIROperand op) {
  return is_virtual(op) || (is_physical(op) && MIRIsConstantRegister(fn->ref, op.reg));
}

/* What to read in place of `holder`, which is a copy of `source`. */
static MIROperand copied_register(const struct function *fn, MIROperand holder, MIROperand source) {
  if (!is_unchanging(fn, source))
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

enum { MAX_OFFERS = 2 * (3 + MAX_OTHER_OPERANDS) };

struct offers {
  struct offer list[MAX_OFFERS];
  unsigned count;
};

static unsigned position_of(const struct function *fn, MIRInstrRef move) {
  return note_of(fn, MIRGetOperand(move, 0).reg)->position;
}

/* Where offers compete for the literal or the constant bus, the oldest move comes first, because
 * its register has been live the longest. */
static void add_offer(const struct function *fn, struct offers *offers, struct offer offer) {
  if (!is_present(offer.value))
    return;
  for (const struct offer *old = offers->list; old < offers->list + offers->count; old++)
    if (same_register(old->holder, offer.holder) && same_operand(old->value, offer.value))
      return;
  struct offer *place = &offers->list[offers->count++];
  for (; place > offers->list && position_of(fn, place[-1].move) > position_of(fn, offer.move);
       place--)
    *place = place[-1];
  *place = offer;
}

static void find_offers(const struct function *fn, MIRInstrRef user, unsigned index,
                        struct offers *offers) {
  MIRGlance glance = MIRGlanceAtOperand(user, index);
  MIRInstrRef def = glance.is_use && (glance.value & MIR_VIRTUAL_REGISTER)
                        ? note_of(fn, glance.value)->def
                        : NULL;
  if (!def)
    return;
  MIROperand holder = MIRGetOperand(user, index), source = moved_value(def);
  if (is_constant(source)) {
    add_offer(fn, offers,
              (struct offer){holder, holder.subreg ? constant_in(fn, holder) : source, def, 0});
    return;
  }
  if (holder.subreg || bits_of(fn, holder) > 32 || !is_present(source))
    add_offer(fn, offers, constant_in_sequence(fn, holder, slot_at(MIRGetOpcode(user), index)));
  struct offer copy = {holder, copied_register(fn, holder, source), def, 0};
  if (is_present(copy.value) && copy_still_holds(fn, &copy, user))
    add_offer(fn, offers, copy);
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
  unsigned opcode = MIRGetOpcode(ref);
  /* SDWA picks bytes out of its sources, which a folded constant would have to account for. */
  if (has_trait(opcode, IS_VARIADIC | IS_SDWA) || MIRIsBundled(ref))
    return;
  struct offers offers;
  offers.count = 0;
  for (unsigned index = 0; index < layout_of(opcode)->slot_count; index++) {
    const struct slot *slot = slot_at(opcode, index);
    if (!slot->is_def && !is_modifier(slot->role))
      find_offers(fn, ref, index, &offers);
  }
  if (!offers.count)
    return;

  struct instr in;
  bool is_stale = true;
  for (const struct offer *offer = offers.list; offer < offers.list + offers.count; offer++) {
    for (unsigned index = 0; index < layout_of(MIRGetOpcode(ref))->slot_count; index++) {
      if (MIRGlanceAtOperand(ref, index).value != offer->holder.reg ||
          !same_register(MIRGetOperand(ref, index), offer->holder))
        continue;
      if (is_stale)
        read_instr(fn, ref, &in);
      fold_of(fn)->offer = *offer;
      fold_of(fn)->offer.index = index;
      is_stale = make_offer(fn, &in);
      if (is_stale)
        extend_life(fn, offer->value);
    }
  }
  for (const struct offer *offer = offers.list; offer < offers.list + offers.count; offer++) {
    MIROperand end = erase_unused_moves(fn, offer->holder);
    if (end.reg != offer->holder.reg)
      fold_of(fn)->bypassed = end;
  }
}
