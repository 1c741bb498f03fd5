#include "core/analysis/effects.h"
#include "core/analysis/memory.h"

/* ---- Registers ---- */

/* The first move into a tuple names the whole tuple as a result, but writes only its own part. An
 * indexed move, which reads M0, does write what it names. */
__attribute__((noinline)) static bool only_starts_tuple(const struct operands *instr,
                                                        unsigned tuple) {
  const struct layout *layout = layout_of(instr->opcode);
  if (!has_trait(instr->opcode, IS_SALU | IS_VALU) ||
      has_trait(instr->opcode, MAY_LOAD | MAY_STORE | IS_VARIADIC | HAS_SIDE_EFFECTS))
    return false;
  for (const uint16_t *reg = layout->implicit_uses; *reg; reg++)
    if (*reg == M0)
      return false;
  for (unsigned i = 0; i < layout->slot_count && slot_at(instr->opcode, i)->is_def; i++) {
    MIROperand result = get_operand(instr, i);
    if (is_physical(result) && result.reg != tuple && registers_overlap(result.reg, tuple))
      return true;
  }
  return false;
}

/* A return reads its address as undef. A bundle's header has the flag of only the first read. */
static unsigned effect_of_use(unsigned opcode, bool is_undef) {
  return !is_undef || has_trait(opcode, IS_RETURN) || opcode == BUNDLE ? READS : 0;
}

static unsigned effect_of_def(struct operands instr, unsigned index, unsigned reg,
                              bool is_implicit) {
  if (is_implicit) {
    bool is_tuple = !(reg & MIR_VIRTUAL_REGISTER) && register_table[reg].unit_count > 2;
    return is_tuple && only_starts_tuple(&instr, reg) ? 0 : WRITES;
  }
  bool keeps_old = is_conditional_move(instr.opcode) || instr.opcode == V_PK_FMAC_F16_e32;
  return index == 0 && keeps_old ? READS | WRITES : WRITES;
}

unsigned effect_of(const struct operands *instr, unsigned index, MIROperand op) {
  if (!is_reg(op))
    return 0;
  return op.def ? effect_of_def(*instr, index, op.reg, op.implicit)
                : effect_of_use(instr->opcode, op.undef);
}

struct touch touch_at(MIRInstrRef ref, unsigned index) {
  MIRGlance op = MIRGlanceAtOperand(ref, index);
  if (!(op.is_def || op.is_use) || (op.value & MIR_VIRTUAL_REGISTER))
    return (struct touch){.effect = 0};
  unsigned effect =
      op.is_def ? effect_of_def(operands_of(ref), index, op.value, MIRIsImplicit(ref, index))
                : effect_of_use(MIRGetOpcode(ref), MIRIsUndef(ref, index));
  return (struct touch){units_named_by(op.value), effect, op.is_def && op.is_last};
}

/* These are reserved, so assembly that sets them seldom lists them. A callee may kill lanes. */
static const uint16_t unlisted_registers[] = {EXEC, MODE, M0};

static bool has_unlisted_effects(unsigned opcode) {
  return is_assembly(opcode) || has_trait(opcode, IS_CALL);
}

/* A call's mask has a bit set for each register that survives it. */
static uint64_t clobbered_units(MIROperand mask, struct reg_units units) {
  uint64_t clobbered = 0;
  for (unsigned n = 0; n < units.count && !units.virtual_reg; n++) {
    unsigned reg = register_at(units.first + n);
    clobbered |= (uint64_t)(reg && !(((const uint32_t *)mask.ref)[reg / 32] >> reg % 32 & 1)) << n;
  }
  return clobbered;
}

__attribute__((noinline, flatten)) static struct access add_access(struct access access,
                                                                   const struct operands *instr,
                                                                   unsigned index,
                                                                   struct reg_units units) {
  MIROperand op = get_operand(instr, index);
  uint64_t shared = shared_units(units, units_of(op));
  unsigned effect = shared ? effect_of(instr, index, op) : 0;
  return (struct access){access.read | (effect & READS ? shared : 0),
                         access.written | (effect & WRITES ? shared : 0)};
}

__attribute__((flatten)) struct access access_in(const struct operands *instr,
                                                 struct reg_units units) {
  struct access access = {0, 0};
  for (unsigned i = 0; i < instr->count; i++) {
    unsigned reg = register_in(instr, i);
    if (reg && may_cover(reg, units))
      access = add_access(access, instr, i, units);
    else if (!reg && !units.virtual_reg && get_operand(instr, i).kind == MIRRegisterMask)
      access.written |= clobbered_units(get_operand(instr, i), units);
  }
  if (!has_unlisted_effects(instr->opcode))
    return access;
  uint64_t unlisted = 0;
  for (unsigned i = 0; i < 3; i++)
    unlisted |= shared_units(units, units_of_register(unlisted_registers[i]));
  return (struct access){access.read | unlisted, access.written | unlisted};
}

__attribute__((flatten)) struct access access_by(MIRInstrRef ref, struct reg_units units) {
  struct operands instr = operands_of(ref);
  return access_in(&instr, units);
}

__attribute__((noinline)) static void add_clobbered(struct reg_set *set, MIROperand mask) {
  const uint32_t *preserved = mask.ref;
  static const uint16_t runs[][2] = {{SGPR0, SGPR105}, {VGPR0, VGPR1023}, {AGPR0, AGPR255},
                                     {VCC_HI, VCC_HI}, {VCC_LO, VCC_LO},  {SCC, SCC}};
  for (size_t i = 0; i < sizeof runs / sizeof *runs; i++) {
    for (unsigned reg = runs[i][0], count; reg <= runs[i][1]; reg += count) {
      /* Most words of a mask are all alike. */
      bool is_whole = reg % 32 == 0 && reg + 31 <= runs[i][1] && preserved[reg / 32] + 1 <= 1;
      count = is_whole ? 32 : 1;
      struct reg_units units = units_of_register(reg);
      units.count *= count;
      if (!(preserved[reg / 32] >> reg % 32 & 1))
        add_units(set, units, all_units(units));
    }
  }
}

__attribute__((flatten)) void add_effects(MIRInstrRef ref, struct reg_set *read,
                                          struct reg_set *written) {
  struct operands instr = operands_of(ref);
  for (unsigned i = 0; i < instr.count; i++) {
    struct touch touch = touch_at(ref, i);
    if (touch.effect & READS)
      add_units(read, touch.units, all_units(touch.units));
    if (touch.effect & WRITES)
      add_units(written, touch.units, all_units(touch.units));
    if (!touch.effect && MIRGetOperand(ref, i).kind == MIRRegisterMask)
      add_clobbered(written, MIRGetOperand(ref, i));
  }
  for (unsigned i = 0; i < 3 && has_unlisted_effects(instr.opcode); i++) {
    add_register(read, unlisted_registers[i]);
    add_register(written, unlisted_registers[i]);
  }
}

__attribute__((flatten)) void step_backward_writing(struct reg_set *live, MIRInstrRef ref,
                                                    struct reg_set *written) {
  struct operands instr = operands_of(ref);
  struct reg_units read[instr.count + 1];
  unsigned read_count = 0;
  for (unsigned i = 0; i < instr.count; i++) {
    struct touch touch = touch_at(ref, i);
    if ((touch.effect & WRITES) && written)
      add_units(written, touch.units, all_units(touch.units));
    if (touch.effect & READS) {
      read[read_count++] = touch.units;
    } else if (touch.effect) {
      remove_units(live, touch.units, all_units(touch.units));
    } else if (MIRGetOperand(ref, i).kind == MIRRegisterMask) {
      struct reg_set clobbered = {{0}};
      add_clobbered(&clobbered, MIRGetOperand(ref, i));
      remove_registers(live, &clobbered);
      if (written)
        add_registers(written, &clobbered);
    }
  }
  for (unsigned i = 0; i < 3 && written && has_unlisted_effects(instr.opcode); i++)
    add_register(written, unlisted_registers[i]);
  while (read_count--)
    add_units(live, read[read_count], all_units(read[read_count]));
}

/* ---- Beyond registers ---- */

bool fixes_order(unsigned opcode) {
  return is_assembly(opcode) || opcode == SCHED_BARRIER || opcode == SCHED_GROUP_BARRIER ||
         opcode == IGLP_OPT || opcode == S_SETPRIO;
}

/* LLVM gives s_and_saveexec and its like side effects, but their operands say all that they do. It
 * gives none to some waits, such as that for loads into LDS, which have no other purpose. */
static bool has_side_effects(unsigned opcode) {
  const struct layout *layout = layout_of(opcode);
  bool saves_exec = layout->size == 4 && layout->implicit_defs[0] == EXEC &&
                    has_trait(opcode, WRITES_SCC) && (layout->roles >> ROLE_DST & 1);
  bool has_no_result = !layout->implicit_defs[0] && has_trait(opcode, IS_SALU | IS_VALU) &&
                       !(layout->slot_count && slot_at(opcode, 0)->is_def) &&
                       !accesses_memory(opcode);
  return has_trait(opcode, HAS_SIDE_EFFECTS) ? !saves_exec : has_no_result;
}

bool is_barrier(unsigned opcode) {
  return has_trait(opcode, IS_CALL | IS_TERMINATOR) || is_assembly(opcode) ||
         has_side_effects(opcode);
}

bool is_pure(MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref);
  return !is_barrier(opcode) && !accesses_memory(opcode) && !MIRIsBundled(ref);
}

/* An atomic, or a load into LDS, both loads and stores. */
static bool is_plain_access(MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref);
  return has_trait(opcode, MAY_LOAD) != has_trait(opcode, MAY_STORE) && !is_barrier(opcode) &&
         !MIRIsBundled(ref) && !MIRHasOrderedAccess(ref);
}

/* LLVM's alias test speaks of one lane, and a fence within a wave leaves no instruction behind. So
 * a load passes only a store through which no other lane can send it anything. */
bool may_pass_access(MIRInstrRef load, MIRInstrRef other) {
  unsigned first = MIRGetOpcode(load), second = MIRGetOpcode(other);
  if (!has_trait(first, MAY_LOAD) || !is_plain_access(load) || !is_plain_access(other))
    return false;
  bool is_apart = has_trait(first, IS_SCRATCH) || has_trait(second, IS_SCRATCH) ||
                  has_trait(first, IS_LDS) != has_trait(second, IS_LDS);
  return has_trait(second, MAY_LOAD) ||
         (is_apart && !(MIRMayAlias(load, other) && MIRMayAlias(other, load)));
}

bool reads_other_lanes(unsigned opcode) {
  return has_trait(opcode, IS_CONVERGENT | IS_DPP | IS_WMMA | IS_SWMMAC | IS_IMAGE);
}

/* ---- The whole function ---- */

static bool may_change_mode(MIRInstrRef ref, unsigned opcode) {
  return opcode == BUNDLE
             ? writes(ref, reg_operand(MODE))
             : has_unlisted_effects(opcode) || layout_of(opcode)->implicit_defs[0] == MODE ||
                   opcode == S_SETREG_B32 || opcode == S_SETREG_IMM32_B32;
}

static bool hides_effects(MIRInstrRef ref, unsigned opcode) {
  return opcode == INLINEASM_BR || opcode == S_SET_GPR_IDX_ON ||
         (opcode != BUNDLE && MIRIsBundled(ref));
}

static bool has_own_rounding(unsigned opcode) {
  switch (opcode) {
  case FPTRUNC_ROUND_F16_F32_PSEUDO:
  case FPTRUNC_ROUND_F16_F32_PSEUDO_fake16_e32:
  case FPTRUNC_ROUND_F16_F32_PSEUDO_t16_e64:
  case FPTRUNC_ROUND_F32_F64_PSEUDO:
  case V_INTERP_P1LL_F16:
  case V_INTERP_P1LV_F16:
  case V_INTERP_P2_F16:
    return true;
  default:
    return false;
  }
}

const struct survey *survey_of(struct function *fn) {
  if (fn->survey)
    return fn->survey;
  struct survey *survey = fn->survey = NEW(fn, struct survey, 1);
  FOR_EACH_BLOCK(block, fn) {
    FOR_EACH_INSTR(ref, block) {
      unsigned opcode = MIRGetOpcode(ref);
      survey->instr_count++;
      survey->changes_mode |= may_change_mode(ref, opcode);
      survey->changes_rounding |= has_own_rounding(opcode);
      survey->fixes_order |= fixes_order(opcode);
      survey->hides_effects |= hides_effects(ref, opcode);
      survey->has_debug_values |= MIRGetNextDebugInstr(ref) != NULL;
    }
  }
  return survey;
}
