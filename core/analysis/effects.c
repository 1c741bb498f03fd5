#include "core/analysis/effects.h"
#include "core/analysis/memory.h"

/* ---- Registers ---- */

/* The first move into a tuple names the whole tuple as a result, but writes only its own part. An
 * indexed move, which reads M0, does write what it names. */
__attribute__((noinline)) static bool only_starts_tuple(struct operands instr, unsigned tuple) {
  const struct layout *layout = layout_of(instr.opcode);
  if (!has_trait(instr.opcode, IS_SALU | IS_VALU) ||
      has_trait(instr.opcode, MAY_LOAD | MAY_STORE | IS_VARIADIC | HAS_SIDE_EFFECTS))
    return false;
  for (const uint16_t *reg = layout->implicit_uses; *reg; reg++)
    if (*reg == M0)
      return false;
  for (unsigned i = 0; i < layout->slot_count && slot_at(instr.opcode, i)->is_def; i++) {
    MIROperand result = get_operand(&instr, i);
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
    return is_tuple && only_starts_tuple(instr, reg) ? 0 : WRITES;
  }
  bool keeps_old =
      index == 0 && (is_conditional_move(instr.opcode) || instr.opcode == V_PK_FMAC_F16_e32);
  return keeps_old ? READS | WRITES : WRITES;
}

unsigned effect_of(const struct operands *instr, unsigned index, MIROperand op) {
  if (!is_reg(op))
    return 0;
  return op.def ? effect_of_def(*instr, index, op.reg, op.implicit)
                : effect_of_use(instr->opcode, op.undef);
}

/* The same for an operand in the function, which names `reg`. */
static unsigned effect_at(MIRInstrRef ref, unsigned index, unsigned reg) {
  return MIRIsDef(ref, index)
             ? effect_of_def(operands_of(ref), index, reg, MIRIsImplicit(ref, index))
             : effect_of_use(MIRGetOpcode(ref), MIRIsUndef(ref, index));
}

struct touch touch_at(MIRInstrRef ref, unsigned index) {
  unsigned reg = MIRGetRegister(ref, index);
  if (!is_physical_number(reg))
    return (struct touch){.effect = 0};
  return (struct touch){units_named_by(reg), effect_at(ref, index, reg),
                        MIRIsDef(ref, index) && MIRGlanceAtOperand(ref, index).is_last};
}

/* These are reserved, so assembly that sets them seldom lists them. A callee may kill lanes. */
static const uint16_t unlisted_registers[] = {EXEC, MODE, M0};

static bool has_unlisted_effects(unsigned opcode) {
  return is_assembly(opcode) || has_trait(opcode, IS_CALL);
}

/* A call's mask has a bit set for each register that survives it. */
__attribute__((noinline)) static void add_clobbered(struct reg_set *set,
                                                    const uint32_t *preserved) {
  static const uint16_t runs[][2] = {{SGPR0, SGPR105}, {VGPR0, VGPR1023}, {AGPR0, AGPR255},
                                     {VCC_HI, VCC_HI}, {VCC_LO, VCC_LO},  {SCC, SCC}};
  for (size_t i = 0; i < sizeof runs / sizeof *runs; i++) {
    for (unsigned reg = runs[i][0], count; reg <= runs[i][1]; reg += count) {
      /* As many as are alike, to the end of the word or of the bank. */
      uint32_t word = preserved[reg / 32], unlike = word >> reg % 32 & 1 ? ~word : word;
      count = __builtin_ctzll((unlike | UINT64_C(1) << 32) >> reg % 32);
      count = reg + count <= runs[i][1] ? count : runs[i][1] + 1 - reg;
      struct reg_units units = units_of_register(reg);
      units.count *= count;
      if (!(preserved[reg / 32] >> reg % 32 & 1))
        add_units(set, units, all_units(units));
    }
  }
}

__attribute__((noinline)) static uint64_t clobbered_units(const uint32_t *preserved,
                                                          struct reg_units units) {
  uint64_t clobbered = 0;
  for (unsigned n = 0; n < units.count && !units.virtual_reg; n++) {
    unsigned reg = register_at(units.first + n);
    clobbered |= (uint64_t)(reg && !(preserved[reg / 32] >> reg % 32 & 1)) << n;
  }
  return clobbered;
}

static void add_access(struct access *access, uint64_t shared, unsigned effect) {
  access->read |= effect & READS ? shared : 0;
  access->written |= effect & WRITES ? shared : 0;
}

static struct access with_unlisted(struct access access, unsigned opcode, struct reg_units units) {
  for (unsigned i = 0; i < 3 && has_unlisted_effects(opcode); i++)
    add_access(&access, shared_units(units, units_of_register(unlisted_registers[i])),
               READS | WRITES);
  return access;
}

__attribute__((flatten)) struct access access_in(const struct operands *instr,
                                                 struct reg_units units) {
  if (!instr->list)
    return instr->ref ? access_by(instr->ref, units) : (struct access){0, 0};
  struct access access = {0, 0};
  for (unsigned i = 0; i < instr->count; i++) {
    const MIROperand *op = &instr->list[i];
    if (op->kind == MIRRegister && may_cover(op->reg, units))
      add_access(&access, shared_units(units, units_of(*op)), effect_of(instr, i, *op));
    else if (op->kind == MIRRegisterMask)
      access.written |= clobbered_units(op->ref, units);
  }
  return with_unlisted(access, instr->opcode, units);
}

__attribute__((flatten, noinline)) static struct access find_access(MIRInstrRef ref,
                                                                    struct reg_units units) {
  struct access access = {0, 0};
  for (unsigned i = MIRGetNumOperands(ref); i-- > 0;) {
    unsigned reg = MIRGetRegister(ref, i);
    if (reg && may_cover(reg, units)) {
      MIROperand op = {MIRRegister, .reg = reg, .subreg = MIRGetSubRegisterIndex(ref, i)};
      add_access(&access, shared_units(units, units_of(op)), effect_at(ref, i, reg));
    } else if (MIRGetRegisterMask(ref, i)) {
      access.written |= clobbered_units(MIRGetRegisterMask(ref, i), units);
    }
  }
  return with_unlisted(access, MIRGetOpcode(ref), units);
}

/* Most instructions have nothing to do with a given register, and this finds that out quickly. */
static inline bool may_access(MIRInstrRef ref, struct reg_units units, bool with_reads) {
  if (units.virtual_reg)
    return true;
  for (unsigned i = MIRGetNumOperands(ref); i-- > 0;) {
    unsigned reg = MIRGetRegister(ref, i);
    if (reg ? (with_reads || MIRIsDef(ref, i)) && is_physical_number(reg) &&
                  may_cover_physical(reg, units)
            : MIRGetRegisterMask(ref, i) != NULL)
      return true;
  }
  return has_unlisted_effects(MIRGetOpcode(ref));
}

__attribute__((flatten)) struct access access_by(MIRInstrRef ref, struct reg_units units) {
  return may_access(ref, units, true) ? find_access(ref, units) : (struct access){0, 0};
}

__attribute__((flatten)) uint64_t units_written(MIRInstrRef ref, struct reg_units units) {
  return may_access(ref, units, false) ? find_access(ref, units).written : 0;
}

__attribute__((flatten)) void add_effects(MIRInstrRef ref, struct reg_set *read,
                                          struct reg_set *written) {
  for (unsigned i = MIRGetNumOperands(ref); i-- > 0;) {
    unsigned reg = MIRGetRegister(ref, i);
    unsigned effect = is_physical_number(reg) ? effect_at(ref, i, reg) : 0;
    if (effect & READS)
      add_named(read, reg);
    if (effect & WRITES)
      add_named(written, reg);
    if (MIRGetRegisterMask(ref, i))
      add_clobbered(written, MIRGetRegisterMask(ref, i));
  }
  for (unsigned i = 0; i < 3 && has_unlisted_effects(MIRGetOpcode(ref)); i++) {
    add_register(read, unlisted_registers[i]);
    add_register(written, unlisted_registers[i]);
  }
}

__attribute__((noinline)) static void
step_past_mask(struct reg_set *live, const uint32_t *preserved, struct reg_set *written) {
  struct reg_set clobbered = {{0}};
  add_clobbered(&clobbered, preserved);
  remove_registers(live, &clobbered);
  if (written)
    add_registers(written, &clobbered);
}

__attribute__((flatten)) void step_backward_writing(struct reg_set *live, MIRInstrRef ref,
                                                    struct reg_set *written) {
  unsigned count = MIRGetNumOperands(ref), read[count + 1], *last_read = read;
  for (unsigned i = 0; i < count; i++) {
    unsigned reg = MIRGetRegister(ref, i);
    if ((reg == EXEC || reg == MODE) && !MIRIsDef(ref, i))
      continue;
    unsigned effect = is_physical_number(reg) ? effect_at(ref, i, reg) : 0;
    if ((effect & WRITES) && written)
      add_named(written, reg);
    if (effect & READS)
      *last_read++ = reg;
    else if (effect)
      remove_named(live, reg);
    else if (MIRGetRegisterMask(ref, i))
      step_past_mask(live, MIRGetRegisterMask(ref, i), written);
  }
  for (unsigned i = 0; i < 3 && written && has_unlisted_effects(MIRGetOpcode(ref)); i++)
    add_register(written, unlisted_registers[i]);
  while (last_read != read)
    add_named(live, *--last_read);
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
  bool has_result = layout->roles & (1u << ROLE_DST | 1u << ROLE_SDST);
  if (!has_trait(opcode, HAS_SIDE_EFFECTS))
    return !has_result && !layout->implicit_defs[0] && has_trait(opcode, IS_SALU | IS_VALU) &&
           !accesses_memory(opcode);
  bool saves_exec = layout->size == 4 && layout->implicit_defs[0] == EXEC &&
                    has_trait(opcode, WRITES_SCC) && (layout->roles >> ROLE_DST & 1);
  return !saves_exec;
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

static void survey_instr(struct survey *survey, MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref);
  switch (opcode) {
  case BUNDLE:
    survey->changes_mode |= writes(ref, reg_operand(MODE));
    return;
  case FPTRUNC_ROUND_F16_F32_PSEUDO:
  case FPTRUNC_ROUND_F16_F32_PSEUDO_fake16_e32:
  case FPTRUNC_ROUND_F16_F32_PSEUDO_t16_e64:
  case FPTRUNC_ROUND_F32_F64_PSEUDO:
  case V_INTERP_P1LL_F16:
  case V_INTERP_P1LV_F16:
  case V_INTERP_P2_F16:
    survey->changes_rounding = true;
    break;
  case S_SETREG_B32:
  case S_SETREG_IMM32_B32:
    survey->changes_mode = true;
    break;
  case INLINEASM_BR:
  case S_SET_GPR_IDX_ON:
    survey->hides_effects = true;
    break;
  default:
    break;
  }
  if (has_unlisted_effects(opcode) || layout_of(opcode)->implicit_defs[0] == MODE)
    survey->changes_mode = true;
  if (fixes_order(opcode))
    survey->fixes_order = true;
  if (MIRIsBundled(ref))
    survey->hides_effects = true;
}

const struct survey *survey_of(struct function *fn) {
  if (fn->survey)
    return fn->survey;
  struct survey *survey = fn->survey = NEW(fn, struct survey, 1);
  uint16_t seen[64] = {0}; /* opcodes that have nothing more to tell, as PHI, which is 0, has not */
  FOR_EACH_BLOCK(block, fn) {
    FOR_EACH_INSTR(ref, block) {
      unsigned opcode = MIRGetOpcode(ref);
      if (seen[opcode % 64] != opcode || MIRIsBundled(ref))
        survey_instr(survey, ref);
      seen[opcode % 64] = opcode;
      survey->instr_count++;
      if (MIRGetNextDebugInstr(ref))
        survey->has_debug_values = true;
    }
  }
  return survey;
}
