/* What an instruction's register operands are known to hold.
 *
 *   %k = S_MOV_B32 42                      %k holds 42
 *   %c:vgpr = COPY %s                      %c holds %s
 *   %t = REG_SEQUENCE %k, sub0, %k, sub1   %t.sub1 holds 42, and %t a splat of it */
#include "passes/fold/candidates.h"
#include "core/analysis/lanes.h"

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
    if (!is_imm(value))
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
  uint16_t halves[64] = {0};
  uint64_t known = slot->takes ? constant_halves(fn, sequence, halves) : 0, element = 0;
  unsigned count = bits_of(fn, MIRGetOperand(sequence, 0)) / 16;
  unsigned period = type_bits(slot->type) / 16, first = subreg_table[holder.subreg].offset / 16;
  for (unsigned n = 0; n < count; n++) {
    if (!(known >> n & 1) || halves[n] != halves[n % period])
      return NO_OPERAND;
    element |= (uint64_t)halves[(first + n) % period] << 16 * (n % period);
  }
  int64_t value = sign_extend(element, 16 * period);
  bool reads_alike_at_any_type = value == 0 || value == -1;
  bool is_whole_element = period >= 2 && !(slot->takes & TAKES_LITERAL);
  return reads_alike_at_any_type || is_whole_element ? imm_operand(value) : NO_OPERAND;
}

static bool is_sequence(MIRInstrRef ref) {
  return ref && MIRGetOpcode(ref) == REG_SEQUENCE;
}

/* The constant that `user` reads from a sequence: one element, or a splat, which may be copied. */
static bool find_in_sequence(const struct function *fn, MIRInstrRef user,
                             struct candidate *candidate) {
  MIROperand holder = candidate->holder, tuple = origin_of(fn, reg_operand(holder.reg));
  MIRInstrRef outermost = tuple.subreg ? NULL : def_of(fn, tuple), def = outermost;
  if (!is_sequence(outermost))
    return false;
  MIROperand part = holder;
  for (unsigned depth = 0;
       depth < MAX_DEPTH && tuple.reg == holder.reg && part.subreg && is_sequence(def); depth++) {
    part = sequence_element(def, part.subreg);
    def = def_of(fn, part);
  }
  candidate->value = constant_in(fn, part);
  candidate->move = def;
  if (is_present(candidate->value))
    return true;
  candidate->value = splat_in(fn, holder, outermost, slot_at(MIRGetOpcode(user), candidate->index));
  candidate->move = outermost;
  return is_present(candidate->value);
}

bool find_constant(const struct function *fn, MIRInstrRef user, struct candidate *candidate) {
  MIROperand holder = candidate->holder;
  /* A copied dword folds to its source, and the second run finds a constant in that. */
  if (!is_constant(candidate->value))
    return (!is_present(candidate->value) || holder.subreg || bits_of(fn, holder) > 32) &&
           find_in_sequence(fn, user, candidate);
  if (holder.subreg)
    candidate->value = constant_in(fn, holder);
  return is_present(candidate->value);
}

/* ---- Copies ---- */

bool is_unchanging(const struct function *fn, MIROperand op) {
  return is_virtual(op) || (is_physical(op) && MIRIsConstantRegister(fn->ref, op.reg));
}

/* What to read in place of `holder`, which is a copy of `source`. */
static MIROperand copied_register(const struct function *fn, MIROperand holder, MIROperand source) {
  /* SGPRs have no halves of their own: a 16-bit operand names the dword and reads its low half. */
  unsigned bits = bits_of(fn, holder);
  if (bits == 16 && is_sgpr(fn, source)) {
    if (holder.subreg && holder.subreg != LO16)
      return NO_OPERAND;
    unsigned offset = subreg_table[source.subreg].offset;
    source.subreg = 0;
    return part_of(fn, as_source(source), offset, 32);
  }
  if (holder.subreg || bits != bits_of(fn, source))
    return NO_OPERAND;
  return as_source(source);
}

/* Past this many instructions, reading the source keeps it live for longer than it is worth. */
bool is_near(struct function *fn, MIRInstrRef move, MIRInstrRef user) {
  enum { NEAR = 20 };
  MIRInstrRef ref = user;
  for (unsigned distance = 0; distance <= NEAR && ref && ref != move; distance++)
    ref = MIRGetPreviousInstr(ref);
  return ref == move && same_lanes(fn, move, user);
}

bool find_copied(struct function *fn, MIRInstrRef user, struct candidate *candidate) {
  /* A move that names EXEC was put there for the lanes of that place. */
  if (!is_unchanging(fn, candidate->value) ||
      (MIRGetNumOperands(candidate->move) != 2 && !is_near(fn, candidate->move, user)))
    return false;
  candidate->value = copied_register(fn, candidate->holder, candidate->value);
  return is_present(candidate->value);
}

/* ---- Folding one ---- */

static bool is_div_scale(const struct instr *in) {
  return in->opcode == V_DIV_SCALE_F32_e64 || in->opcode == V_DIV_SCALE_F64_e64;
}

void substitute(const struct function *fn, struct instr *in) {
  const struct candidate *candidate = candidate_of(fn);
  bool is_narrow = reads_low_half(in, candidate_slot(fn, in));
  set_operand_at(in, candidate->index, is_narrow ? low_half(candidate->value) : candidate->value);
  /* v_div_scale needs its first source to stay equal to another. */
  for (unsigned n = 0; is_div_scale(in) && n < 3; n++)
    if (same_register(in->src[n], candidate->holder))
      in->src[n] = candidate->value;
}

bool propose_folded(struct edit *edit, const struct instr *in) {
  const struct candidate *candidate = candidate_of(edit->fn);
  if (is_reg(candidate->value))
    take_from(edit, candidate->move);
  if (replace(edit, in))
    erase_unused_moves(edit, candidate->holder);
  return true;
}

bool propose_substituted(struct edit *edit, const struct instr *in) {
  const struct candidate *candidate = candidate_of(edit->fn);
  if (is_div_scale(in) || is_physical(candidate->value) || is_sequence(candidate->move) ||
      MIRGetRegister(candidate->move, 0) != candidate->holder.reg)
    return propose_folded(edit, in);
  bypass_move(edit, in, candidate->index, candidate->move);
  return true;
}

/* Naming VCC before register allocation ties the scheduler's hands, and takes VCC from the masks
 * that are live there. So it is done only near the ends of a block, shortly before another use of
 * VCC, or shortly after the end of one. */
bool is_good_place_for_vcc(MIRInstrRef ref) {
  enum { REACH = 16 };
  MIRInstrRef after = ref;
  for (unsigned distance = 0; distance < REACH; distance++, after = MIRGetNextInstr(after))
    if (reads_or_writes(after, reg_operand(VCC)) || !MIRGetNextInstr(after))
      return true;
  for (unsigned distance = 0; (ref = MIRGetPreviousInstr(ref)) && distance < REACH; distance++)
    for (unsigned i = MIRGetNumOperands(ref); i-- > 0;)
      if (operands_overlap(MIRGetOperand(ref, i), reg_operand(VCC)))
        return MIRGlanceAtOperand(ref, i).is_last;
  return !ref;
}
