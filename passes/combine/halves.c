/* 16-bit values. */
#include "passes/combine/combine.h"

/* ---- Reading a high half where it is ---- */

enum { MAX_READERS = 8 };

static unsigned high_store(unsigned opcode) {
  static const uint16_t pairs[][2] = {{DS_WRITE_B16_gfx9, DS_WRITE_B16_D16_HI},
                                      {DS_WRITE_B8_gfx9, DS_WRITE_B8_D16_HI},
                                      {GLOBAL_STORE_SHORT, GLOBAL_STORE_SHORT_D16_HI},
                                      {GLOBAL_STORE_SHORT_SADDR, GLOBAL_STORE_SHORT_D16_HI_SADDR},
                                      {GLOBAL_STORE_BYTE, GLOBAL_STORE_BYTE_D16_HI},
                                      {GLOBAL_STORE_BYTE_SADDR, GLOBAL_STORE_BYTE_D16_HI_SADDR}};
  for (unsigned i = 0; i < sizeof pairs / sizeof *pairs; i++)
    if (pairs[i][0] == opcode)
      return pairs[i][1];
  return NO_OPCODE;
}

/* The opcode that does the same, and whose op_sel chooses the half of each source. */
static unsigned with_op_sel(unsigned opcode) {
  if (opcode == V_FMAC_F16_e64 || opcode == V_FMAC_F16_fake16_e64)
    return opcode == V_FMAC_F16_e64 ? V_FMA_F16_gfx9_e64 : V_FMA_F16_gfx9_fake16_e64;
  return opcode_in(opcode,
                   OPCODES(V_FMA_F16_gfx9_e64, V_FMA_F16_gfx9_fake16_e64, V_MAD_F16_gfx9_e64,
                           V_MAD_U16_gfx9_e64, V_MAD_U16_gfx9_fake16_e64, V_PACK_B32_F16_e64,
                           V_PACK_B32_F16_fake16_e64))
             ? opcode
             : NO_OPCODE;
}

/* Has a permute take from the high half of source `n` what it took from the low, and zeros for what
 * it took from the high. */
static bool permute_high_half(struct edit *edit, struct instr *in, unsigned n, int64_t *selector) {
  enum { ZEROS = 12 };
  uint32_t raised = 0;
  for (unsigned i = 0; i < 32; i += 8) {
    uint32_t byte = *selector >> i & 0xff;
    if (byte >= 8 && byte < ZEROS)
      return false;
    raised |= (byte / 4 != !n ? byte : byte % 4 < 2 ? byte + 2 : ZEROS) << i;
  }
  *selector = raised;
  in->src[2] =
      is_imm(in->src[2]) ? imm32(raised) : shared_constant(edit, in->ref, RC_SReg_32, raised);
  return true;
}

/* Has `ref` read the high half of `whole` wherever it reads `reg`, which is that half extended. */
static bool read_high_half(struct edit *edit, MIRInstrRef ref, unsigned reg, MIROperand whole) {
  struct function *fn = edit->fn;
  struct instr in;
  read_instr(fn, ref, &in);
  unsigned opcode = in.opcode;
  int64_t selector;
  bool permutes = opcode == V_PERM_B32_e64 && holds_number(fn, in.src[2], &selector);
  if (has_trait(opcode, IS_VARIADIC | IS_DPP | IS_MOVE) || has_extra_operands(ref))
    return false;
  for (unsigned i = 0; i < layout_of(opcode)->slot_count; i++) {
    MIROperand op = MIRGetOperand(ref, i), value = whole;
    const struct slot *slot = slot_at(opcode, i);
    unsigned n = slot->role - ROLE_SRC0, changed = NO_OPCODE;
    if (!is_reg(op) || op.reg != reg)
      continue;
    if (op.subreg) {
      value = part_of(fn, whole, 16, 16);
      changed = is_high_half(op) || slot->tied_to >= 0 ? NO_OPCODE : opcode;
    } else if (slot->name == NAME_data0 || slot->name == NAME_vdata) {
      changed = high_store(opcode);
    } else if (permutes) {
      changed = n < 2 && permute_high_half(edit, &in, n, &selector) ? opcode : NO_OPCODE;
    } else if (with_op_sel(opcode) != NO_OPCODE) {
      changed = in.mods[n] & MOD_OP_SEL ? NO_OPCODE : with_op_sel(opcode);
      in.mods[n] |= MOD_OP_SEL;
    }
    if (changed == NO_OPCODE)
      return false;
    in.opcode = opcode;
    set_operand_at(&in, i, value);
    in.opcode = changed;
  }
  return replace(edit, &in);
}

static bool all_read_high_half(struct edit *edit, const struct operation *root, MIROperand whole) {
  MIRInstrRef readers[MAX_READERS];
  unsigned count = find_readers(edit->fn, root->ref, root->dst, readers, MAX_READERS);
  for (unsigned i = 0; i < count; i++)
    if (count == UNKNOWN_READERS || !is_shortly_before(root->ref, readers[i]) ||
        !read_high_half(edit, readers[i], root->dst.reg, whole))
      return false;
  return count && retire(edit, root->ref);
}

static bool takes_high_half(const struct function *fn, const struct operation *op) {
  return op->first == OP_LSHR && holds(fn, op->arg[1], 16) && is_vgpr(fn, op->arg[0]);
}

/* Before gfx90a, a wave goes with every four VGPRs from 24 on. */
static bool is_close_to_losing_a_wave(struct function *fn) {
  enum { SAFE_PRESSURE = 20 };
  return fn->generation <= GFX9 && !has_feature(fn, FEATURE_gfx90a_insts) &&
         vgpr_pressure_of(fn)->live > SAFE_PRESSURE;
}

/* v_lshrrev_b32 t, 16, x
 * v_fma_f16 d, t, y, z      ->    v_fma_f16 d, x, y, z op_sel:[1,0,0,0]
 * ds_write_b16 a, t               ds_write_b16_d16_hi a, x
 * If x is part of a tuple, that lives on in the place of t. */
static bool high_half_source(struct edit *edit, struct instr *in) {
  struct operation root;
  return read_operation(edit->fn, in->ref, &root) && takes_high_half(edit->fn, &root) &&
         all_read_high_half(edit, &root, root.arg[0]) && has_registers_to_spare(edit->fn) &&
         !(root.arg[0].subreg && is_close_to_losing_a_wave(edit->fn));
}

bool is_fed_by_shift(struct function *fn, MIRInstrRef ref) {
  return may_be_fed(fn, ref, ANY_OPERATOR, OPERATORS(OP_SHL, OP_ASHR));
}

/* Whether a constant is also needed where no shift feeds, and so stays beside a raised copy. */
static bool stays_needed(const struct function *fn, MIROperand constant) {
  MIRUse uses[MAX_READERS];
  unsigned count = is_virtual(constant) ? MIRGetUses(fn->ref, constant.reg, uses, MAX_READERS) : 0;
  for (unsigned i = 0; i < count; i++)
    if (!(operators_feeding(fn, uses[i].instr) & 1u << OP_LSHR))
      return true;
  return false;
}

/* v_lshrrev_b32 t, 16, x
 * v_cndmask_b32 u, K, t, m          v_cndmask_b32 u, K << 16, x, m
 * ds_write_b16 a, u           ->    ds_write_b16_d16_hi a, u
 * This is how a float is rounded to bf16, with a NaN for K. */
static bool select_high_half(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  struct operation root, shifts[2];
  bool is_shift[2];
  int64_t constant = 0;
  if (!read_operation(fn, in->ref, &root))
    return false;
  for (unsigned n = 0; n < 2; n++)
    is_shift[n] =
        read_feeder(fn, in->ref, root.arg[n], &shifts[n]) && takes_high_half(fn, &shifts[n]);
  if (!(is_shift[0] && is_shift[1]) &&
      (is_shift[0] == is_shift[1] || !holds_number(fn, root.arg[is_shift[0]], &constant) ||
       !fits_unsigned(constant, 16) ||
       (stays_needed(fn, root.arg[is_shift[0]]) && !loop_of(fn, in->ref))))
    return false;
  struct operation select = root;
  select.dst = new_result(fn, VECTOR);
  MIROperand raised = imm32((uint32_t)constant << 16);
  for (unsigned n = 0; n < 2; n++)
    select.arg[n] = is_shift[n] ? shifts[n].arg[0]
                    : is_imm(root.arg[n])
                        ? raised
                        : shared_constant(edit, in->ref, class_of(fn, root.arg[n]), raised.imm);
  return build_operation(edit, in->ref, &select) && all_read_high_half(edit, &root, select.dst);
}

/* ---- Conversions ---- */

#define F16_FROM_F32 OPCODES(V_CVT_F16_F32_e64, V_CVT_F16_F32_fake16_e64, V_CVT_F16_F32_t16_e64)

/* Whether a dword is a signed 16-bit number: a small one, or a small one plus a constant. */
static bool is_short(struct function *fn, MIROperand op) {
  struct operation add;
  int64_t addend = 0;
  for (unsigned n = 0; n < 2 && read_origin(fn, op, &add) && is_plain(&add, OP_ADD); n++) {
    if (is_imm(add.arg[n])) {
      addend = (int32_t)add.arg[n].imm;
      op = add.arg[!n];
      break;
    }
  }
  return addend >= INT16_MIN && addend + ~known_bits_of(fn, op).zeros <= INT16_MAX;
}

/* v_cvt_f32_i32 t, x
 * v_cvt_f16_f32 d, t    ->    v_cvt_f16_i16 d, x
 * An f32 holds any 16-bit integer exactly, so both round once. */
static bool convert_short(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  struct instr wide;
  if (!read_listed_feeder(fn, in->ref, in->src[0], OPCODES(V_CVT_F32_I32_e32, V_CVT_F32_I32_e64),
                          &wide))
    return false;
  MIROperand x = as_source(wide.src[0]), old = in->src[0];
  if (has_modifiers(in) || has_modifiers(&wide) || !is_vgpr(fn, x) || !is_short(fn, x))
    return false;
  bool is_true16 = in->opcode == V_CVT_F16_F32_t16_e64;
  in->src[0] = is_true16 ? part_of(fn, x, 0, 16) : x;
  in->opcode = is_true16                         ? V_CVT_F16_I16_t16_e64
               : in->opcode == V_CVT_F16_F32_e64 ? V_CVT_F16_I16_e64
                                                 : V_CVT_F16_I16_fake16_e64;
  return replace(edit, in) && erase_if_unused(edit, def_of(fn, old)) && may_change(fn);
}

static bool read_conversion(const struct function *fn, const struct instr *pack, unsigned n,
                            struct instr *conversion) {
  return read_listed_feeder(fn, pack->ref, pack->src[n], F16_FROM_F32, conversion) &&
         !conversion->clamp && !conversion->omod;
}

/* v_cvt_f16_f32 t, a
 * v_cvt_f16_f32 u, b              v_cvt_f16_f32 d, a
 * v_pack_b32_f16 d, t, u    ->    v_fma_mixhi_f16 d, b, 1.0, -0.0
 * When rounding to nearest, b * 1 - 0 is b for either zero, and an f32 denormal gives a zero
 * whether or not it is flushed first. */
static bool convert_into_half(struct edit *edit, struct instr *in) {
  enum { F16_ONE = 0x3c00 };
  struct function *fn = edit->fn;
  struct instr low, high;
  if (has_modifiers(in) || !read_conversion(fn, in, 0, &low) ||
      !read_conversion(fn, in, 1, &high) || survey_of(fn)->changes_mode ||
      !function_info(fn)->f64_f16_denormal_results)
    return false;
  struct instr mix = {.ref = high.ref,
                      .opcode = V_FMA_MIXHI_F16,
                      .dst = in->dst,
                      .src = {as_source(high.src[0]), imm_operand(F16_ONE), imm_operand(0)},
                      .mods = {high.mods[0], MOD_OP_SEL_HI, MOD_OP_SEL_HI | MOD_NEG}};
  /* The operand behind the clamp is tied to the result, and gives its low half. */
  set_operand_at(&mix, index_of_role(mix.opcode, ROLE_CLAMP) + 1, as_source(in->src[0]));
  return insert_before(edit, in->ref, &mix) && retire(edit, in->ref);
}

static bool has_mixed_fma(const struct function *fn) {
  return shortcut(has_opcode(fn, V_FMA_MIXHI_F16));
}

struct rule half_rules[] = {
    {"high-half-source", "Read a high half in place, instead of shifting it down", EXTRA,
     OPCODES(V_LSHRREV_B32_e32, V_LSHRREV_B32_e64), .propose = high_half_source},
    {"select-high-half", "Select between high halves in place, instead of shifting them down",
     EXTRA, OPCODES(V_CNDMASK_B32_e64), .prefilter = is_fed_by_shift, .propose = select_high_half},
    {"convert-short", "Convert a small integer to f16 without going through f32", EXTRA,
     F16_FROM_F32, .propose = convert_short},
    {"convert-into-half", "Convert to f16 straight into the high half of a pair", EXTRA,
     OPCODES(V_PACK_B32_F16_e64, V_PACK_B32_F16_fake16_e64), .wanted = has_mixed_fma,
     .propose = convert_into_half},
    END_OF_RULES,
};
