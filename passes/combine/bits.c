/* Shifts, masks, packs and permutes, which only move bits.
 *
 * A trace says of each bit of a result which bit of which register it is. The rules guess one
 * instruction from that, and take it if its own trace is the same. */
#include "passes/combine/combine.h"

#include <string.h>

enum { KNOWN_RESULT, BIT_FIELD, PERMUTE_BYTES, SCALED_BYTE, MASKED_BYTE };

struct rule bit_rules[] = {
    [KNOWN_RESULT] = {"known-result", "Make a move of what gives a constant or one of its inputs",
                      EXTRA},
    [BIT_FIELD] = {"bit-field", "Do several shifts and masks with one instruction", EXTRA},
    [PERMUTE_BYTES] = {"permute-bytes", "Gather the bytes of two registers with v_perm_b32", EXTRA},
    [SCALED_BYTE] = {"scaled-byte", "Extract, scale and add a byte with v_dot4_u32_u8", EXTRA},
    [MASKED_BYTE] = {"masked-byte", "Select a byte and mask it with one SDWA instruction", EXTRA},
    END_OF_RULES,
};

/* ---- Tracing ---- */

struct trace {
  struct function *fn;
  const struct operation *root;
  struct bits bits;
  MIROperand sources[MAX_BIT_SOURCES];
  unsigned source_count;
  unsigned depth; /* how many levels of feeders it has looked through */
  bool joins;     /* whether it has been through a REG_SEQUENCE of halves */
};

#define MOVERS (OPERATORS(OP_AND, OP_OR) | OPERATORS(OP_SHL, OP_DOT))

static bool moves_bits(const struct operation *op) {
  return op->alu != SCALAR_64 && (MOVERS >> op->first & 1);
}

static bool read_mover(const struct function *fn, MIRInstrRef user, MIROperand op,
                       struct operation *feeder) {
  return read_feeder(fn, user, op, feeder) && moves_bits(feeder);
}

static struct bits bits_of_source(struct trace *trace, MIROperand op) {
  struct function *fn = trace->fn;
  struct known_bits known = known_bits_of(fn, op);
  struct bits bits = bits_from(known);
  if (is_imm(op) || (known.zeros | known.ones) == UINT32_MAX)
    return bits;

  /* A half counts as part of its dword. */
  op = copied_from(fn, op);
  unsigned size = bits_of(fn, op), offset = is_high_half(op) ? 16 : 0, n = 0;
  if (size == 16)
    op = part_of(fn, reg_operand(op.reg), subreg_table[op.subreg].offset - offset, 32);
  while (n < trace->source_count && !same_operand(trace->sources[n], op))
    n++;
  if (bits_of(fn, op) != 32 || n == MAX_BIT_SOURCES)
    return bits;
  trace->source_count += n == trace->source_count;
  trace->sources[n] = op;
  for (unsigned i = 0; i < 32; i++)
    bits.at[i] = bits.at[i] > BIT_ONE && i < size ? BIT_OF(n, offset + i) : bits.at[i];
  return bits;
}

static struct bits bits_of_operation(struct trace *trace, const struct operation *op,
                                     unsigned levels);

static struct bits bits_of_argument(struct trace *trace, MIRInstrRef user, MIROperand op,
                                    unsigned levels) {
  struct operation feeder;
  if (levels && read_mover(trace->fn, user, op, &feeder)) {
    unsigned source_count = trace->source_count, depth = trace->depth;
    trace->depth = 0;
    struct bits bits = bits_of_operation(trace, &feeder, levels - 1);
    bool is_traced = !memchr(bits.at, BIT_UNKNOWN, sizeof bits.at);
    trace->depth = is_traced && trace->depth >= depth ? trace->depth + 1 : depth;
    if (is_traced)
      return bits;
    trace->source_count = source_count;
  }
  return bits_of_source(trace, op);
}

static struct bits bits_of_operation(struct trace *trace, const struct operation *op,
                                     unsigned levels) {
  struct bits args[3] = {0};
  for (unsigned n = 0; n < 3 && is_present(op->arg[n]); n++)
    args[n] = bits_of_argument(trace, op->ref, op->arg[n], levels);
  struct bits bits = result_bits(op, args);
  trace->joins |=
      op->first == OP_JOIN && op->alu == VECTOR && !memchr(bits.at, BIT_UNKNOWN, sizeof bits.at);
  return bits;
}

/* ---- Guessing ---- */

static bool is_constant_bit(const struct trace *trace, unsigned i) {
  return trace->bits.at[i] <= BIT_ONE;
}
static MIROperand source_at(const struct trace *trace, unsigned i) {
  unsigned n = trace->bits.at[i] / 32;
  return n ? trace->sources[n - 1] : imm_operand(0);
}
/* How far to the right bit `i` has moved. */
static int shift_at(const struct trace *trace, unsigned i) {
  return trace->bits.at[i] % 32 - (int)i;
}

static bool same_bits(const struct trace *trace, struct bits bits) {
  return !memcmp(&bits, &trace->bits, sizeof bits);
}

static bool explains(struct trace *trace, struct operation guess) {
  guess.alu = trace->root->alu;
  return same_bits(trace, bits_of_operation(trace, &guess, 0));
}

static struct edit *begin(const struct trace *trace, unsigned rule) {
  struct edit *edit = begin_edit(trace->fn, &bit_rules[rule], trace->root->ref);
  /* A REG_SEQUENCE counts as free, but one of halves becomes a v_mov_b16 for each. */
  if (trace->joins)
    add_cost(edit, trace->root->ref, (struct cost){.vector_slots = -1, .bytes = -8});
  return edit;
}

/* The coalescer would make an argument part of a tuple that it is copied to, and so have the tuple
 * live beside the other arguments. Beyond those, a callee need not save runs of only eight. */
static bool puts_argument_in_tuple(const struct trace *trace, MIROperand value) {
  enum { MAX_USES = 8, RUN_BITS = 8 * 32 };
  const struct function *fn = trace->fn;
  MIRInstrRef def = def_of(fn, value);
  MIRUse uses[MAX_USES];
  bool is_argument = def && MIRGetOpcode(def) == COPY && is_physical(MIRGetOperand(def, 1));
  unsigned count = is_argument ? MIRGetUses(fn->ref, trace->root->dst.reg, uses, MAX_USES) : 0;
  for (unsigned i = 0; i < count; i++)
    if (MIRGetOpcode(uses[i].instr) == REG_SEQUENCE &&
        bits_of(fn, MIRGetOperand(uses[i].instr, 0)) > RUN_BITS)
      return true;
  return false;
}

/* v_and_b32 t, 0xfff, x
 * v_and_b32 d, 0xffff, t    ->    d = t
 * s_add_i32 d, 0, 1000      ->    s_mov_b32 d, 1000 */
static bool known_result(const struct trace *trace, MIROperand value) {
  if (puts_argument_in_tuple(trace, value))
    return false;
  struct edit *edit = begin(trace, KNOWN_RESULT);
  /* A move is no cheaper than what it replaces, but its readers may yet take it in. */
  add_cost(edit, trace->root->ref, (struct cost){.bytes = -1});
  return build_move(edit, trace->root->ref, trace->root->dst, value) &&
         retire(edit, trace->root->ref) && commit(edit);
}

/* v_lshrrev_b32 t, n, x
 * v_and_b32 d, 2^w - 1, t    ->    v_bfe_u32 d, x, n, w
 * and likewise to one shift, one mask, v_bfe_i32 or v_alignbit_b32. */
static bool bit_field(struct trace *trace, unsigned low, unsigned high) {
  MIROperand x = source_at(trace, low);
  int shift = shift_at(trace, low), sign = (int)high;
  while (sign > 0 && trace->bits.at[sign - 1] == trace->bits.at[high])
    sign--;
  const struct operation guesses[] = {
      {OP_AND, .arg = {imm32(~positions_of(&trace->bits, BIT_ZERO)), x}},
      {shift < 0 ? OP_SHL : OP_LSHR, .arg = {x, imm_operand(shift < 0 ? -shift : shift)}},
      {OP_ASHR, .arg = {x, imm_operand(shift & 31)}},
      {OP_FIELD, .arg = {x, imm_operand(shift & 31), imm_operand((high + 1) & 31)}},
      {OP_SIGNED_FIELD, .arg = {x, imm_operand(shift & 31), imm_operand((sign + 1) & 31)}},
      {OP_ALIGN, .arg = {source_at(trace, high), x, imm_operand(shift & 31)}},
  };
  const bool may_fit[] = {!shift, shift, sign < (int)high, shift > 0, sign < (int)high, shift > 0};
  for (unsigned i = 0; i < sizeof guesses / sizeof *guesses; i++) {
    if (shortcut(!may_fit[i]) || !explains(trace, guesses[i]))
      continue;
    struct edit *edit = begin(trace, BIT_FIELD);
    return compute_instead(edit, trace->root, guesses[i]) && commit(edit);
  }
  return false;
}

/* v_and_b32 t, 0xff00ff, x
 * v_lshlrev_b32 u, 24, y
 * v_or_b32 d, t, u            ->    v_perm_b32 d, y, x, 0x04020c00 */
static bool permute_bytes(struct trace *trace, unsigned low) {
  enum { OF_FIRST = 4, ZEROS = 12, ONES = 13 };
  MIROperand second = source_at(trace, low), first = second;
  uint32_t selector = 0;
  for (unsigned start = 0; start < 32; start += 8) {
    unsigned i = start;
    while (i < start + 7 && is_constant_bit(trace, i))
      i++;
    unsigned byte = trace->bits.at[i] == BIT_ZERO ? ZEROS : ONES;
    if (!is_constant_bit(trace, i)) {
      bool is_first = !same_operand(source_at(trace, i), second);
      first = is_first ? source_at(trace, i) : first;
      byte = trace->bits.at[i] % 32 / 8 + (is_first ? OF_FIRST : 0);
    }
    selector |= byte << start;
  }
  struct operation guess = {OP_PERMUTE, .arg = {first, second, imm32(selector)}};
  if (!explains(trace, guess) || !has_registers_to_spare(trace->fn))
    return false;
  /* Where known zeros do the masking, a shift and an OR need no selector. */
  unsigned high = 31 - __builtin_clz(~positions_of(&trace->bits, BIT_ZERO));
  struct operation join = {OP_SHL, OP_OR, VECTOR,
                           .arg = {first, imm_operand(-shift_at(trace, high) & 31), second}};
  if (opcode_for(trace->fn, &join) != NO_OPCODE && explains(trace, join))
    guess = join;
  struct edit *edit = begin(trace, PERMUTE_BYTES);
  return compute_instead(edit, trace->root, guess) && commit(edit);
}

/* From gfx90a to gfx950, a dot product's result is ready after three wait states. The other three
 * bytes of `x` fill those. */
static bool waits_for_dot(const struct function *fn, MIROperand x) {
  MIRUse uses[4];
  return has_feature(fn, FEATURE_gfx90a_insts) && MIRGetUses(fn->ref, x.reg, uses, 4) < 4;
}

/* v_lshrrev_b32 t, 6, x
 * v_and_b32 u, 0x3fc, t
 * v_add_u32 d, u, y        ->    v_dot4_u32_u8 d, x, 0x400, y
 * The factors of the other three bytes are 0. This is how a table is indexed by a byte. */
static bool scaled_byte(struct trace *trace, MIROperand addend) {
  struct function *fn = trace->fn;
  unsigned low = 0;
  while (low < 8 && is_constant_bit(trace, low))
    low++;
  if (shortcut(!trace->depth) || shortcut(trace->bits.at[low] <= BIT_UNKNOWN))
    return false;
  unsigned scale = (low - trace->bits.at[low]) % 8;
  MIROperand factors = imm32(1u << ((trace->bits.at[low] & 24) + scale));
  struct operation guess = {OP_DOT, .arg = {source_at(trace, low), factors, imm_operand(0)}};
  if (!explains(trace, guess) || waits_for_dot(fn, guess.arg[0]))
    return false;
  struct edit *edit = begin(trace, SCALED_BYTE);
  if (!has_feature(fn, FEATURE_vop3_literal) && is_literal(fn, factors, TYPE_I32))
    guess.arg[1] = shared_constant(edit, trace->root->ref, RC_SReg_32, factors.imm);
  guess.arg[2] = addend;
  return compute_instead(edit, trace->root, guess) && commit(edit);
}

/* v_lshrrev_b32 s, 6, x
 * v_lshrrev_b32 t, 14, x          v_lshrrev_b32 s, 6, x
 * v_and_b32 d, 0xfc, t      ->    v_and_b32_sdwa d, s, 0xfc src0_sel:BYTE_1
 * LLVM's SDWA pass sees a byte only in a shift by 16 or 24. */
static bool masked_byte(struct trace *trace, unsigned low) {
  struct function *fn = trace->fn;
  uint32_t mask = ~positions_of(&trace->bits, BIT_ZERO);
  unsigned shift = shift_at(trace, low) & 31;
  MIROperand x = source_at(trace, low);
  struct operation shifted = {OP_LSHR, OP_AND, .arg = {x, imm_operand(shift), imm32(mask)}};
  if (shortcut(!has_feature(fn, FEATURE_sdwa_scalar)) || !is_plain(trace->root, OP_AND) ||
      mask > 0xff || shift == 16 || shift == 24 || !explains(trace, shifted))
    return false;
  unsigned byte = shift % 8 ? 1 : shift / 8;
  for (; 8 * byte < shift; byte++)
    if (find_nearby(fn, trace->root->ref, OP_LSHR, x, imm_operand(shift - 8 * byte), &shifted))
      break;
  if (8 * byte > shift)
    return false;
  x = shift % 8 ? as_source(shifted.dst) : x;
  struct edit *edit = begin(trace, MASKED_BYTE);
  /* LLVM allows SDWA no constant, not even an inline one. */
  struct instr and = {.opcode = V_AND_B32_sdwa,
                      .dst = trace->root->dst,
                      .src = {x, shared_constant(edit, trace->root->ref, RC_SReg_32, mask)}};
  set_named_operand(&and, NAME_src0_sel, imm_operand(SDWA_BYTE_0 + byte));
  return insert_before(edit, trace->root->ref, &and) && retire(edit, trace->root->ref) &&
         commit(edit);
}

static bool is_undefined(const struct function *fn, MIROperand op) {
  MIRInstrRef def = def_of(fn, op);
  return def && MIRGetOpcode(def) == IMPLICIT_DEF;
}

static bool use_trace(struct trace *trace) {
  if (shortcut(memchr(trace->bits.at, BIT_UNKNOWN, sizeof trace->bits.at)))
    return false;
  uint32_t ones = positions_of(&trace->bits, BIT_ONE);
  uint32_t moved = ~(ones | positions_of(&trace->bits, BIT_ZERO));
  if (!moved)
    return known_result(trace, imm32(ones));
  unsigned low = __builtin_ctz(moved), high = 31 - __builtin_clz(moved);
  if (shortcut(!shift_at(trace, low)) &&
      same_bits(trace, bits_of_source(trace, source_at(trace, low))))
    return known_result(trace, source_at(trace, low));
  /* A half that is already in its place may need no move, and an undefined one needs none. */
  if (trace->root->first == OP_JOIN)
    return shift_at(trace, low) && !is_undefined(trace->fn, trace->root->arg[1]) &&
           bit_field(trace, low, high);
  if (!trace->depth)
    return false;
  /* SDWA selects a byte for free. */
  return bit_field(trace, low, high) ||
         (!has_feature(trace->fn, FEATURE_sdwa) && scaled_byte(trace, imm_operand(0))) ||
         permute_bytes(trace, low) || masked_byte(trace, low);
}

/* With SDWA, only a byte that is both shifted and added takes two instructions. */
static bool adds_scaled_byte(struct function *fn, const struct operation *root) {
  if (shortcut(!has_opcode(fn, V_DOT4_U32_U8)))
    return false;
  struct trace trace = {fn, root, .depth = 0};
  if (root->first == OP_SHL && root->second == OP_ADD) {
    struct operation shift = {OP_SHL, .arg = {root->arg[0], root->arg[1]}, .ref = root->ref};
    trace.bits = bits_of_operation(&trace, &shift, 2);
    return scaled_byte(&trace, root->arg[2]);
  }
  for (unsigned n = 0; n < 2 && is_plain(root, OP_ADD); n++) {
    struct operation feeder;
    if (shortcut(!read_mover(fn, root->ref, root->arg[n], &feeder)))
      continue;
    trace.depth = 0;
    trace.bits = bits_of_argument(&trace, root->ref, root->arg[n], 2);
    if ((trace.depth > 1 || !has_feature(fn, FEATURE_sdwa)) && scaled_byte(&trace, root->arg[!n]))
      return true;
  }
  return false;
}

/* Whether known bits leave nothing for a mask to do, or nothing else for it to let through. */
static bool settles_mask(struct function *fn, bool is_and, MIROperand x, uint32_t mask) {
  struct known_bits known = known_bits_of(fn, x);
  uint32_t forced = is_and ? ~mask : mask;
  return !(forced & ~(is_and ? known.zeros : known.ones)) || !~(forced | known.zeros | known.ones);
}

/* Without a feeder, there is something to find only in masks, joins, and operations on constants.
 */
static bool is_worth_tracing(struct function *fn, const struct operation *op, bool is_fed) {
  if (is_fed && moves_bits(op))
    return true;
  if (op->alu == SCALAR_64 || op->second)
    return false;
  int64_t numbers[2];
  bool first = holds_number(fn, op->arg[0], &numbers[0]);
  bool second = holds_number(fn, op->arg[1], &numbers[1]);
  if (op->first == OP_AND || op->first == OP_OR)
    return (first || second) &&
           shortcut(settles_mask(fn, op->first == OP_AND, op->arg[first], numbers[!first]));
  return op->first == OP_JOIN || (first && !numbers[0]) ||
         (second && (first || !numbers[1] || op->first == OP_FIELD));
}

bool move_bits(struct function *fn, MIRInstrRef ref) {
  enum { MAX_LEVELS = 3 };
  struct operation root;
  if (!read_operation(fn, ref, &root))
    return false;
  unsigned movers = ((const struct combine *)fn->state)->feeders & MOVERS;
  for (int levels = is_worth_tracing(fn, &root, movers) ? MAX_LEVELS : -1; levels >= 0;) {
    struct trace trace = {fn, &root, .depth = 0};
    trace.bits = bits_of_operation(&trace, &root, levels);
    if (use_trace(&trace))
      return true;
    levels = (int)trace.depth - 1;
  }
  /* Hashes add many rotations, and those hardly ever give a lone byte. */
  return shortcut(movers) && movers != 1u << OP_ALIGN && adds_scaled_byte(fn, &root);
}
