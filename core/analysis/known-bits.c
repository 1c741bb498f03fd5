#include "core/analysis/known-bits.h"
#include "core/analysis/memory.h"
#include "core/analysis/values.h"

#include <string.h>

/* ---- Origins ---- */

/* The operand of a copy or a REG_SEQUENCE that supplies `op`, cut to its size. */
static MIROperand copied_part(const struct function *fn, MIRInstrRef def, MIROperand op) {
  unsigned opcode = MIRGetOpcode(def), index = 1;
  if ((opcode != COPY && opcode != REG_SEQUENCE) || MIRGetSubRegisterIndex(def, 0))
    return NO_OPERAND;
  struct subreg_info place = {0, bits_of(fn, reg_operand(op.reg))};
  struct subreg_info part = op.subreg ? subreg_table[op.subreg] : place;
  for (; opcode == REG_SEQUENCE; index += 2) {
    if (index == MIRGetNumOperands(def))
      return NO_OPERAND;
    place = subreg_table[MIRGlanceAtOperand(def, index + 1).value];
    if (part.offset >= place.offset && part.offset + part.bits <= place.offset + place.bits)
      break;
  }
  MIROperand from = MIRGetOperand(def, index);
  if (!is_virtual(from) || from.undef || bits_of(fn, from) != place.bits)
    return NO_OPERAND;
  return part.bits == place.bits ? from : part_of(fn, from, part.offset - place.offset, part.bits);
}

static MIROperand follow_copies(const struct function *fn, MIROperand op, bool leaves_bank) {
  enum { MAX_STEPS = 8 };
  MIRInstrRef def;
  for (unsigned steps = 0; steps < MAX_STEPS && !op.undef && (def = def_of(fn, op)); steps++) {
    MIROperand from = copied_part(fn, def, op);
    if (!is_present(from) || (!leaves_bank && !(banks_of(fn, from) & banks_of(fn, op))))
      break;
    op = from;
  }
  return as_source(op);
}

MIROperand copied_from(const struct function *fn, MIROperand op) {
  return follow_copies(fn, op, false);
}

MIROperand first_copied_from(const struct function *fn, MIROperand op) {
  return follow_copies(fn, op, true);
}

bool holds_number(const struct function *fn, MIROperand op, int64_t *value) {
  MIROperand constant = op.undef ? NO_OPERAND : constant_in(fn, first_copied_from(fn, op));
  *value = constant.imm;
  return is_imm(constant);
}

/* ---- Bits ---- */

/* Bit i of the low four goes to byte i. */
static uint32_t spread(uint32_t bits) {
  return (bits & 15) * 0x00204081 & 0x01010101;
}

struct bits bits_from(struct known_bits known) {
  uint32_t ones = known.ones & ~known.zeros, unknown = ~(known.ones | known.zeros);
  struct bits bits;
  for (unsigned i = 0; i < 32; i += 4) {
    uint32_t four = spread(ones >> i) * BIT_ONE + spread(unknown >> i) * BIT_UNKNOWN;
    memcpy(&bits.at[i], &four, sizeof four);
  }
  return bits;
}

/* With these in place of a shift, the compiler makes vector code of the next loop. */
#define FOUR_MASKS(i) 1u << (i), 2u << (i), 4u << (i), 8u << (i)
static const uint32_t masks[32] = {FOUR_MASKS(0),  FOUR_MASKS(4),  FOUR_MASKS(8),  FOUR_MASKS(12),
                                   FOUR_MASKS(16), FOUR_MASKS(20), FOUR_MASKS(24), FOUR_MASKS(28)};

uint32_t positions_of(const struct bits *bits, unsigned bit) {
  uint32_t positions = 0;
  for (unsigned i = 0; i < 32; i++)
    positions |= masks[i] & -(uint32_t)(bits->at[i] == bit);
  return positions;
}

static uint8_t either_bit(uint8_t a, uint8_t b) {
  return a == b ? a : BIT_UNKNOWN;
}
static uint8_t and_bit(uint8_t a, uint8_t b) {
  return a == BIT_ZERO || b == BIT_ONE ? a : b == BIT_ZERO || a == BIT_ONE ? b : either_bit(a, b);
}
static uint8_t or_bit(uint8_t a, uint8_t b) {
  return a == BIT_ONE || b == BIT_ZERO ? a : b == BIT_ONE || a == BIT_ZERO ? b : either_bit(a, b);
}
static uint8_t xor_bit(uint8_t a, uint8_t b) {
  return !a || !b ? a | b : a == b && a != BIT_UNKNOWN ? BIT_ZERO : BIT_UNKNOWN;
}

static struct bits sum_bits(const struct bits *a, const struct bits *b, bool subtracts) {
  struct bits sum;
  uint8_t carry = subtracts;
  for (unsigned i = 0; i < 32; i++) {
    uint8_t term = xor_bit(b->at[i], subtracts);
    sum.at[i] = xor_bit(a->at[i], xor_bit(term, carry));
    carry = or_bit(and_bit(a->at[i], term), and_bit(carry, or_bit(a->at[i], term)));
  }
  return sum;
}

/* Bit i of the result is bit i + `shift` of `a`, with zeros below it and `fill` from `width` on. */
static struct bits shifted_bits(const struct bits *a, int shift, int width, uint8_t fill) {
  struct bits bits;
  for (int i = 0; i < 32; i++)
    bits.at[i] = i + shift < 0 ? BIT_ZERO : i >= width || i + shift > 31 ? fill : a->at[i + shift];
  return bits;
}

static unsigned low_zeros(uint32_t zeros) {
  return ~zeros ? __builtin_ctz(~zeros) : 32;
}
static unsigned high_zeros(uint32_t zeros) {
  return ~zeros ? __builtin_clz(~zeros) : 32;
}
/* A number with this many zeros at each end. */
static struct bits between_zeros(unsigned low, unsigned high) {
  uint32_t rest = low > 31 || high > 31 ? 0 : UINT32_MAX << low & UINT32_MAX >> high;
  return bits_from((struct known_bits){~rest, 0});
}

/* The number in `count` bits from `first` on, or -1. */
static int number_in(const struct bits *bits, unsigned first, unsigned count) {
  int number = 0;
  for (unsigned i = first + count; i-- > first && number >= 0;)
    number = bits->at[i] > BIT_ONE ? -1 : 2 * number + bits->at[i];
  return number;
}

static struct bits permuted_bits(const struct bits *a, const struct bits *b, const struct bits *c) {
  struct bits bits;
  for (unsigned first = 0; first < 32; first += 8) {
    int byte = number_in(c, first, 8);
    for (unsigned i = 0; i < 8; i++)
      bits.at[first + i] = byte >= 12             ? byte > 12
                           : byte < 0 || byte > 7 ? BIT_UNKNOWN
                                                  : (byte < 4 ? b : a)->at[byte % 4 * 8 + i];
  }
  return bits;
}

/* With a power of two for `b`, a dot product scales one byte. */
static struct bits dot_bits(const struct bits *a, const struct bits *b, const struct bits *c) {
  uint32_t factors = positions_of(b, BIT_ONE);
  if (__builtin_popcount(factors) != 1 || factors != ~positions_of(b, BIT_ZERO))
    return between_zeros(0, 0);
  int position = __builtin_ctz(factors);
  struct bits byte = shifted_bits(a, position & ~7, 8, BIT_ZERO);
  struct bits product = shifted_bits(&byte, -(position & 7), 32, BIT_ZERO);
  return sum_bits(&product, c, false);
}

static struct bits moved_bits(enum operator_kind kind, const struct bits *a, const struct bits *b,
                              const struct bits *c) {
  int amount = number_in(kind == OP_ALIGN ? c : b, 0, 5);
  bool is_field = kind == OP_FIELD || kind == OP_SIGNED_FIELD;
  int width = is_field ? number_in(c, 0, 6) : 32;
  /* The hardware reads a width of 32 as 0, but GlobalISel and si-peephole-sdwa mean the whole. */
  if (is_field && width >= 32)
    return between_zeros(0, 0);
  if (amount < 0 || width < 0) {
    uint32_t zeros = positions_of(a, BIT_ZERO);
    return kind == OP_SHL                       ? between_zeros(low_zeros(zeros), 0)
           : kind == OP_LSHR || kind == OP_ASHR ? between_zeros(0, high_zeros(zeros))
           : kind == OP_FIELD && width >= 0     ? between_zeros(0, 32 - width)
                                                : between_zeros(0, 0);
  }
  if (kind == OP_ALIGN) {
    struct bits bits;
    for (unsigned i = 0; i < 32; i++)
      bits.at[i] = (i + amount < 32 ? b : a)->at[(i + amount) % 32];
    return bits;
  }
  if (kind == OP_SIGNED_FIELD && (!width || amount + width > 32))
    return between_zeros(0, 0);
  uint8_t fill = kind == OP_ASHR           ? a->at[31]
                 : kind == OP_SIGNED_FIELD ? a->at[amount + width - 1]
                                           : BIT_ZERO;
  return shifted_bits(a, kind == OP_SHL ? -amount : amount, width, fill);
}

/* Of these, only the zeros at the ends are followed. */
static struct bits magnitude_bits(enum operator_kind kind, uint32_t a_zeros, uint32_t b_zeros) {
  uint32_t ignored = kind == OP_MUL_U24 ? 0xff000000 : 0;
  unsigned high = high_zeros(a_zeros | ignored) + high_zeros(b_zeros | ignored);
  if (kind == OP_MUL || kind == OP_MUL_U24)
    return between_zeros(low_zeros(a_zeros) + low_zeros(b_zeros), high > 32 ? high - 32 : 0);
  /* A minimum or a maximum is one of the two. */
  uint32_t zeros = a_zeros & b_zeros;
  if (kind == OP_MIN_U)
    zeros = a_zeros > b_zeros ? a_zeros : b_zeros;
  else if (kind == OP_MAX_I)
    zeros |= (a_zeros | b_zeros) & 0x80000000;
  return between_zeros(0, high_zeros(zeros));
}

static struct bits apply(enum operator_kind kind, const struct bits *a, const struct bits *b,
                         const struct bits *c) {
  struct bits bits;
  switch (kind) {
  case OP_AND:
    for (unsigned i = 0; i < 32; i++)
      bits.at[i] = and_bit(a->at[i], b->at[i]);
    return bits;
  case OP_OR:
    for (unsigned i = 0; i < 32; i++)
      bits.at[i] = or_bit(a->at[i], b->at[i]);
    return bits;
  case OP_XOR:
    for (unsigned i = 0; i < 32; i++)
      bits.at[i] = xor_bit(a->at[i], b->at[i]);
    return bits;
  case OP_INSERT:
    for (unsigned i = 0; i < 32; i++)
      bits.at[i] = a->at[i] > BIT_ONE ? either_bit(b->at[i], c->at[i]) : (a->at[i] ? b : c)->at[i];
    return bits;
  case OP_SELECT:
    for (unsigned i = 0; i < 32; i++)
      bits.at[i] = either_bit(a->at[i], b->at[i]);
    return bits;
  case OP_JOIN:
    for (unsigned i = 0; i < 32; i++)
      bits.at[i] = (i < 16 ? a : b)->at[i % 16];
    return bits;
  case OP_SHL:
  case OP_LSHR:
  case OP_ASHR:
  case OP_FIELD:
  case OP_SIGNED_FIELD:
  case OP_ALIGN:
    return moved_bits(kind, a, b, c);
  case OP_PERMUTE:
    return permuted_bits(a, b, c);
  case OP_DOT:
    return dot_bits(a, b, c);
  case OP_ADD:
  case OP_SUB:
    return sum_bits(a, b, kind == OP_SUB);
  case OP_MUL:
  case OP_MUL_U24:
  case OP_MIN_I:
  case OP_MAX_I:
  case OP_MIN_U:
  case OP_MAX_U:
    return magnitude_bits(kind, positions_of(a, BIT_ZERO), positions_of(b, BIT_ZERO));
  default:
    return between_zeros(0, 0);
  }
}

struct bits result_bits(const struct operation *op, const struct bits args[3]) {
  struct bits first = apply(op->first, &args[0], &args[1], &args[2]);
  return op->second ? apply(op->second, &first, &args[2], &args[2]) : first;
}

/* ---- Known bits ---- */

enum { MAX_DEPTH = 12 };

struct known_register {
  struct known_bits bits;
  bool is_found;
};

static struct known_bits find_bits(struct function *fn, MIROperand op, unsigned depth);

/* A counter keeps the bits of its first value that lie below all ones of its step. */
static struct known_bits phi_bits(struct function *fn, MIRInstrRef phi, unsigned depth) {
  enum { MAX_INPUTS = 4 };
  unsigned count = MIRGetNumOperands(phi);
  struct known_bits known = {UINT32_MAX, UINT32_MAX};
  for (unsigned i = 1; i < count && count / 2 <= MAX_INPUTS && (known.zeros | known.ones); i += 2) {
    MIROperand input = copied_from(fn, MIRGetOperand(phi, i));
    MIRInstrRef def = input.undef ? NULL : def_of(fn, input);
    struct operation add;
    bool adds = def && read_operation(fn, def, &add) && add.first == OP_ADD && !add.second &&
                same_operand(add.dst, input);
    unsigned n = 0;
    while (adds && n < 2 && def_of(fn, copied_from(fn, add.arg[n])) != phi)
      n++;
    struct known_bits more = find_bits(fn, adds && n < 2 ? add.arg[!n] : input, depth);
    if (adds && n < 2)
      more.zeros = more.ones = more.zeros & ~(more.zeros + 1);
    known = (struct known_bits){known.zeros & more.zeros, known.ones & more.ones};
  }
  return known.zeros & known.ones ? (struct known_bits){0, 0} : known;
}

static uint32_t zeros_of_load(unsigned opcode) {
  if (opcode_in(opcode, OPCODES(GLOBAL_LOAD_UBYTE, GLOBAL_LOAD_UBYTE_SADDR, FLAT_LOAD_UBYTE,
                                DS_READ_U8, DS_READ_U8_gfx9)))
    return 0xffffff00;
  return opcode_in(opcode, OPCODES(GLOBAL_LOAD_USHORT, GLOBAL_LOAD_USHORT_SADDR, FLAT_LOAD_USHORT,
                                   DS_READ_U16, DS_READ_U16_gfx9))
             ? 0xffff0000
             : 0;
}

static struct known_bits def_bits(struct function *fn, MIRInstrRef def, unsigned reg,
                                  unsigned depth) {
  unsigned opcode = MIRGetOpcode(def);
  struct operation op;
  if (opcode == PHI)
    return phi_bits(fn, def, depth);
  if (!read_operation(fn, def, &op) || op.dst.reg != reg)
    return (struct known_bits){has_trait(opcode, MAY_LOAD) ? zeros_of_load(opcode) : 0, 0};
  struct bits args[3] = {0};
  for (unsigned n = 0; n < (op.first == OP_SELECT ? 2 : 3) && is_present(op.arg[n]); n++) {
    struct known_bits known = find_bits(fn, op.arg[n], depth);
    bool is_lost = !(known.zeros | known.ones) && op.second != OP_SHL &&
                   (op.first == OP_XOR || op.first == OP_ADD || op.first == OP_SELECT);
    if (is_lost)
      return known;
    args[n] = bits_from(known);
  }
  struct bits bits = result_bits(&op, args);
  return (struct known_bits){positions_of(&bits, BIT_ZERO), positions_of(&bits, BIT_ONE)};
}

static struct known_bits find_bits(struct function *fn, MIROperand op, unsigned depth) {
  uint32_t mask = is_reg(op) && bits_of(fn, op) == 16 ? 0xffff : UINT32_MAX;
  op = first_copied_from(fn, op);
  MIROperand constant = op.undef ? NO_OPERAND : constant_in(fn, op);
  if (is_imm(constant))
    return (struct known_bits){~constant.imm & mask, constant.imm & mask};
  MIRInstrRef def = op.undef ? NULL : def_of(fn, op);
  unsigned index = op.reg & ~MIR_VIRTUAL_REGISTER, shift = is_high_half(op) ? 16 : 0;
  if (!def || bits_of(fn, reg_operand(op.reg)) != 32 || index >= fn->known_count)
    return (struct known_bits){0, 0};
  struct known_register *known = &fn->known[index];
  /* Until it has been found, a cycle through it finds nothing known. */
  if (!known->is_found && depth < MAX_DEPTH) {
    known->is_found = true;
    known->bits = def_bits(fn, def, op.reg, depth + 1);
  }
  return (struct known_bits){known->bits.zeros >> shift & mask, known->bits.ones >> shift & mask};
}

struct known_bits known_bits_of(struct function *fn, MIROperand op) {
  if (!fn->known) {
    fn->known_count = 2 * MIRGetNumVirtualRegisters(fn->ref);
    fn->known = NEW(fn, struct known_register, fn->known_count);
  }
  return find_bits(fn, op, 0);
}
