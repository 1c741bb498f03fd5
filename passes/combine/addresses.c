/* A 64-bit base plus a scaled 32-bit index. */
#include "passes/combine/combine.h"

struct index {
  MIROperand value;
  bool is_signed;
  int64_t shift;
};

/* Whether a pair of dwords is the extension of the first. */
static bool read_index(struct function *fn, MIROperand low, MIROperand high, struct index *index) {
  struct operation sign;
  index->value = copied_from(fn, low);
  index->is_signed = !holds(fn, high, 0);
  return !index->is_signed || (read_origin(fn, high, &sign) && sign.first == OP_ASHR &&
                               holds(fn, sign.arg[1], 31) && same_value(fn, sign.arg[0], low));
}

static bool read_shifted_index(struct function *fn, MIROperand wide, MIROperand shift,
                               struct index *index) {
  return holds_number(fn, shift, &index->shift) && (uint64_t)index->shift <= 30 &&
         read_index(fn, part_of(fn, wide, 0, 32), part_of(fn, wide, 32, 32), index);
}

/* The 64 bits of one register that two dwords are, or NO_OPERAND. */
static MIROperand pair_of(const struct function *fn, MIROperand low, MIROperand high) {
  low = first_copied_from(fn, low);
  if (!is_virtual(low))
    return NO_OPERAND;
  MIROperand pair = part_of(fn, reg_operand(low.reg), subreg_table[low.subreg].offset, 64);
  return is_present(pair) && same_operand(part_of(fn, pair, 32, 32), first_copied_from(fn, high))
             ? pair
             : NO_OPERAND;
}

/* Quicker addresses bring loads together. The scheduler fills a step of occupancy with them, and
 * the allocator may overshoot it. In a function that waits on memory LLVM gives up waves for that,
 * and soonest before gfx9, where every address is a pair of VGPRs. */
static bool may_quicken(struct function *fn) {
  return has_registers_to_spare(fn) && !fills_its_share(fn) &&
         !(fn->generation < GFX9 && trades_waves_for_loads(fn));
}

static bool is_not_ruled_out(struct function *fn, MIRInstrRef ref) {
  (void)ref;
  return shortcut(!fn->pressure || may_quicken(fn));
}

static bool build_address(struct edit *edit, MIRInstrRef at, MIROperand dst, struct index index,
                          MIROperand base) {
  return may_quicken(edit->fn) &&
         build_wide_product(edit, at, index.is_signed, dst, index.value,
                            imm_operand(INT64_C(1) << index.shift), as_source(base));
}

/* v_ashrrev_i32 x.hi, 31, x.lo
 * v_lshl_add_u64 d, x, n, base    ->    v_mad_i64_i32 d, x.lo, 2^n, base */
static bool scale_in_one(struct edit *edit, struct instr *in) {
  struct index index;
  /* What it does with a greater shift is not defined. */
  if (!is_imm(in->src[1]) || in->src[1].imm > 4)
    return false;
  for (unsigned n = 0; n < (in->src[1].imm ? 1 : 3); n += 2)
    if (read_shifted_index(edit->fn, in->src[n], in->src[1], &index))
      return build_address(edit, in->ref, in->dst, index, in->src[2 - n]) && retire(edit, in->ref);
  return false;
}

/* The 64-bit left shift that `op` is copied from, or NULL. */
static MIRInstrRef shift_behind(const struct function *fn, MIROperand op) {
  MIRInstrRef def = def_of(fn, first_copied_from(fn, op));
  const uint16_t *shifts = OPCODES(V_LSHLREV_B64_e64, V_LSHLREV_B64_pseudo_e64);
  return def && opcode_in(MIRGetOpcode(def), shifts) ? def : NULL;
}

/* v_ashrrev_i32 x.hi, 31, x.lo
 * v_lshlrev_b64 t, n, x
 * v_add_co_u32 d.lo, c, base.lo, t.lo
 * v_addc_u32 d.hi, base.hi, t.hi, c      ->    v_mad_i64_i32 d, x.lo, 2^n, base */
static bool scale_in_halves(struct edit *edit, struct instr *high) {
  struct function *fn = edit->fn;
  struct instr low, shift;
  MIRInstrRef offsets[] = {shift_behind(fn, high->src[0]), shift_behind(fn, high->src[1])};
  if (shortcut(!offsets[0] && !offsets[1]) || !read_only_source(edit, high, high->src[2], &low) ||
      low.opcode != V_ADD_CO_U32_e64 || low.clamp || high->clamp)
    return false;
  for (unsigned choice = 0; choice < 4; choice++) {
    unsigned n = choice / 2, m = choice % 2;
    MIRInstrRef offset = offsets[m];
    if (!offset || !is_present(pair_of(fn, low.src[n], high->src[m])) ||
        !is_shortly_before(offset, high->ref))
      continue;
    read_instr(fn, offset, &shift);
    struct index index;
    if (!read_shifted_index(fn, shift.src[1], shift.src[0], &index))
      continue;
    MIROperand sum = new_register(fn, class_in_bank(fn, RC_VReg_64, BANK_VGPR));
    MIROperand base = pair_of(fn, low.src[!n], high->src[!m]);
    const MIROperand halves[] = {low.src[!n], high->src[!m]};
    if (!is_present(base)) {
      if ((banks_of(fn, halves[0]) & banks_of(fn, halves[1])) != BANK_VGPR)
        return false;
      base = new_register(fn, class_of(fn, sum));
      insert_reg_sequence(edit, high->ref, base, halves, (const unsigned[]){SUB0, SUB1}, 2);
    }
    if (!build_address(edit, high->ref, sum, index, base))
      return false;
    insert_copy(edit, high->ref, low.dst, part_of(fn, sum, 0, 32));
    insert_copy(edit, high->ref, high->dst, part_of(fn, sum, 32, 32));
    erase(edit, low.ref);
    return retire(edit, high->ref) && retire(edit, low.ref);
  }
  return false;
}

static bool scaled_address(struct edit *edit, struct instr *in) {
  return in->opcode == V_ADDC_U32_e64 ? scale_in_halves(edit, in) : scale_in_one(edit, in);
}

struct rule address_rules[] = {
    {"scaled-address", "Extend, scale and add an index with one 64-bit multiply-add", EXTRA,
     OPCODES(V_ADDC_U32_e64, V_LSHL_ADD_U64_e64), .prefilter = is_not_ruled_out,
     .propose = scaled_address},
    END_OF_RULES,
};
