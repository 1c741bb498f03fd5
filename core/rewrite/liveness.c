#include "core/rewrite/liveness.h"

#include <string.h>

/* A call's mask has a bit set for each register that survives it. */
static bool mask_clobbers(MIROperand mask, unsigned reg) {
  return !(((const uint32_t *)mask.ref)[reg / 32] >> reg % 32 & 1);
}

static bool is_input(MIRInstrRef ref, unsigned index, MIROperand op) {
  return !op.def || (index == 0 && is_conditional_move(MIRGetOpcode(ref)));
}

static bool is_read(MIRInstrRef ref, unsigned index, MIROperand op) {
  return is_physical(op) && !op.undef && is_input(ref, index, op);
}

bool reads(MIRInstrRef ref, MIROperand op) {
  for (unsigned i = MIRGetNumOperands(ref); i-- > 0;) {
    MIROperand candidate = MIRGetOperand(ref, i);
    if (operands_overlap(candidate, op) && is_input(ref, i, candidate))
      return true;
  }
  return false;
}

bool writes(MIRInstrRef ref, MIROperand op) {
  for (unsigned i = MIRGetNumOperands(ref); i-- > 0;) {
    MIRGlance glance = MIRGlanceAtOperand(ref, i);
    bool is_other_kind = glance.is_def && ((glance.value ^ op.reg) & MIR_VIRTUAL_REGISTER);
    if (glance.is_use || glance.is_immediate || is_other_kind)
      continue;
    MIROperand candidate = MIRGetOperand(ref, i);
    if (candidate.def && operands_overlap(candidate, op))
      return true;
    if (candidate.kind == MIRRegisterMask && is_physical(op) && mask_clobbers(candidate, op.reg))
      return true;
  }
  return false;
}

/* ---- One register, by looking ahead ---- */

enum { LOOK_AHEAD = 100 };

/* A bit for each unit of `reg` that `other` covers. */
static uint64_t shared_units(unsigned reg, unsigned other) {
  struct register_info a = register_table[reg], b = register_table[other];
  int first = b.first_unit - a.first_unit;
  first = first > 0 ? first : 0;
  int end = b.first_unit + b.unit_count - a.first_unit;
  end = end < a.unit_count ? end : a.unit_count;
  return first < end ? UINT64_MAX >> (64 - (end - first)) << first : 0;
}

/* Whether the successors of `block` do not say what they need. */
static bool lacks_live_ins(const struct function *fn, MIRBlockRef block) {
  return MIRGetNumSuccessors(block) && !fn->is.tracks_liveness;
}

static bool units_live_out(const struct function *fn, MIRBlockRef block, unsigned reg,
                           uint64_t units) {
  if (lacks_live_ins(fn, block))
    return true;
  for (unsigned s = 0; s < MIRGetNumSuccessors(block); s++) {
    MIRBlockRef successor = MIRGetSuccessor(block, s);
    for (unsigned i = MIRGetNumLiveIns(successor); i-- > 0;)
      if (shared_units(reg, MIRGetLiveIn(successor, i)) & units)
        return true;
  }
  if (reg == SCC || reg == fn->vcc)
    return false;
  struct reg_set live = live_out(fn, block);
  return has_register(&live, reg);
}

static bool is_dead_from(const struct function *fn, MIRBlockRef block, MIRInstrRef ref,
                         unsigned reg) {
  uint64_t units = shared_units(reg, reg);
  for (unsigned steps = 0; ref; ref = MIRGetNextInstr(ref)) {
    if (++steps > LOOK_AHEAD)
      return false;
    uint64_t written = 0;
    for (unsigned i = MIRGetNumOperands(ref); i-- > 0;) {
      MIROperand op = MIRGetOperand(ref, i);
      uint64_t touched = is_physical(op) ? shared_units(reg, op.reg) : 0;
      if ((touched & units) && is_read(ref, i, op))
        return false;
      if (op.def)
        written |= touched;
      /* A mask says nothing of the parts of a tuple that it does not preserve whole. */
      if (op.kind == MIRRegisterMask && mask_clobbers(op, reg) &&
          (register_table[reg].unit_count <= 2 || reg == VCC))
        written = units;
    }
    units &= ~written;
    if (!units)
      return true;
  }
  return !units_live_out(fn, block, reg, units);
}

bool is_dead_after(const struct function *fn, MIRInstrRef ref, unsigned reg) {
  for (unsigned i = MIRGetNumOperands(ref); i-- > 0;) {
    MIROperand op = MIRGetOperand(ref, i);
    if (op.def && op.dead && op.reg == reg)
      return true;
  }
  return is_dead_from(fn, MIRGetInstrBlock(ref), MIRGetNextInstr(ref), reg);
}

bool is_dead_before(const struct function *fn, MIRInstrRef ref, unsigned reg) {
  return is_dead_from(fn, MIRGetInstrBlock(ref), ref, reg);
}

/* ---- All registers, in a backward walk ---- */

void add_register(struct reg_set *set, unsigned reg) {
  struct register_info info = register_table[reg];
  for (unsigned unit = info.first_unit; unit < info.first_unit + info.unit_count; unit++)
    set->units[unit / 64] |= UINT64_C(1) << unit % 64;
}

void remove_register(struct reg_set *set, unsigned reg) {
  struct register_info info = register_table[reg];
  for (unsigned unit = info.first_unit; unit < info.first_unit + info.unit_count; unit++)
    set->units[unit / 64] &= ~(UINT64_C(1) << unit % 64);
}

bool has_register(const struct reg_set *set, unsigned reg) {
  struct register_info info = register_table[reg];
  for (unsigned unit = info.first_unit; unit < info.first_unit + info.unit_count; unit++)
    if (set->units[unit / 64] >> unit % 64 & 1)
      return true;
  return false;
}

/* A block store names 32 VGPRs, but saves only those that a mask picks. */
static void remove_saved(const struct function *fn, struct reg_set *live) {
  for (unsigned i = 0; i < MIRGetNumSavedRegisters(fn->ref); i++) {
    unsigned reg = MIRGetSavedRegister(fn->ref, i);
    if (bits_of(fn, reg_operand(reg)) == 32)
      remove_register(live, reg);
  }
}

struct reg_set live_out(const struct function *fn, MIRBlockRef block) {
  struct reg_set live = {{0}};
  if (lacks_live_ins(fn, block)) {
    memset(&live, 0xff, sizeof live);
    return live;
  }
  for (const uint16_t *reg = MIRGetCalleeSavedRegisters(fn->ref); reg && *reg; reg++)
    add_register(&live, *reg);
  MIRInstrRef last = MIRGetLastInstr(block);
  if (!last || !has_trait(MIRGetOpcode(last), IS_RETURN))
    remove_saved(fn, &live);
  for (unsigned s = 0; s < MIRGetNumSuccessors(block); s++) {
    MIRBlockRef successor = MIRGetSuccessor(block, s);
    for (unsigned i = MIRGetNumLiveIns(successor); i-- > 0;)
      add_register(&live, MIRGetLiveIn(successor, i));
  }
  return live;
}

static void remove_clobbered(struct reg_set *live, MIROperand mask, unsigned first, unsigned last) {
  for (unsigned reg = first; reg <= last; reg++)
    if (mask_clobbers(mask, reg))
      remove_register(live, reg);
}

void step_backward(struct reg_set *live, MIRInstrRef ref) {
  unsigned count = MIRGetNumOperands(ref);
  for (unsigned i = 0; i < count; i++) {
    MIROperand op = MIRGetOperand(ref, i);
    if (is_physical(op) && op.def) {
      remove_register(live, op.reg);
    } else if (op.kind == MIRRegisterMask) {
      remove_clobbered(live, op, SGPR0, SGPR105);
      remove_clobbered(live, op, VGPR0, VGPR255);
      remove_clobbered(live, op, VCC, VCC);
      remove_clobbered(live, op, SCC, SCC);
    }
  }
  for (unsigned i = 0; i < count; i++) {
    MIROperand op = MIRGetOperand(ref, i);
    if (is_read(ref, i, op))
      add_register(live, op.reg);
  }
}
