/* Whether each virtual register keeps a def that comes before all its readers. Outside SSA form,
 * check-registers.c treats them as it does physical ones. */
#include "core/analysis/cfg.h"
#include "core/analysis/lanes.h"
#include "core/rewrite/change.h"

static const char lost[] = "a def is lost that something reads";
static const char too_early[] = "a register is read before its def";

/* The instruction of the edit that defines `reg` afterwards, or NULL. */
static const struct change *new_def_of(const struct proposal *edit, unsigned reg) {
  FOR_EACH(const struct difference, gain, edit->differences) {
    if (gain->op.reg == reg && gain->op.def && gain->is_gained)
      return gain->change;
  }
  return NULL;
}

static bool is_defined_before(const struct proposal *edit, unsigned reg,
                              const struct change *reader) {
  const struct change *def = new_def_of(edit, reg);
  MIRInstrRef old = MIRGetUniqueDef(edit->fn->ref, reg);
  if (def || !old)
    return def && arrives_before(edit, def, reader);
  FOR_EACH(const struct transfer, transfer, edit->transfers) {
    if (shortcut(transfer->to == reader && transfer->is_forward &&
                 transfer->from->was.opcode != PHI &&
                 access_in(&transfer->from->was, units_of(reg_operand(reg))).read))
      return true;
  }
  return arrives_before(edit, &(struct change){.old = old, .anchor = old}, reader);
}

static const char *check_read(const struct proposal *edit, const struct difference *gain) {
  const struct change *reader = gain->change;
  bool is_new = new_def_of(edit, gain->op.reg);
  if (reader->is.opcode == PHI || (!gain->is_alone && !is_new))
    return NULL;
  if (!is_defined_before(edit, gain->op.reg, reader))
    return too_early;
  return !is_new && is_sgpr(edit->fn, gain->op) &&
                 changes_in_divergent_loop(edit->fn, gain->op, reader->anchor)
             ? "an SGPR goes on changing after some lanes have left its loop"
             : NULL;
}

/* A phi reads each source at the end of the block that follows it among the operands. */
static const char *check_phi(const struct proposal *edit, const struct change *phi) {
  struct function *fn = edit->fn;
  for (unsigned i = 1; i < phi->was.count; i += 2) {
    MIROperand op = phi->is.list[i];
    if (op.undef || shortcut(op.reg == phi->was.list[i].reg))
      continue;
    const struct change *def = new_def_of(edit, op.reg);
    MIRInstrRef at = def ? def->anchor : def_of(fn, op);
    MIRBlockRef from = (MIRBlockRef)phi->is.list[i + 1].ref;
    if (!at || !dominates(block_of(fn, MIRGetInstrBlock(at)), block_of(fn, from)))
      return too_early;
  }
  return NULL;
}

static const char *check_lost_def(const struct proposal *edit, const struct difference *loss) {
  struct function *fn = edit->fn;
  const struct change *def = new_def_of(edit, loss->op.reg);
  if (find_adjustment(edit, REPLACE_USES, loss->op.reg))
    return NULL;
  if (!def)
    return is_still_read(edit, loss->op.reg) ? lost : NULL;
  MIRInstrRef old = loss->change->old;
  if (shortcut(def->anchor == old) || precedes(fn, def->anchor, old))
    return NULL;
  unsigned count;
  const MIRUse *uses = uses_of(fn, loss->op.reg, &count);
  for (unsigned i = 0; i < count; i++) {
    struct change unchanged = {.old = uses[i].instr, .anchor = uses[i].instr};
    const struct change *reader = find_change(edit, uses[i].instr);
    if (reader && !access_in(&reader->is, units_of(loss->op)).read)
      continue;
    bool is_phi = MIRGetOpcode(uses[i].instr) == PHI;
    if (is_phi ? MIRGetInstrBlock(def->anchor) != MIRGetInstrBlock(old)
               : !arrives_before(edit, def, reader ? reader : &unchanged))
      return too_early;
  }
  return NULL;
}

static const char *check_gained_def(const struct proposal *edit, const struct difference *gain) {
  MIRInstrRef old = def_of(edit->fn, gain->op);
  const struct change *change = old ? find_change(edit, old) : NULL;
  bool stays = old && change != gain->change &&
               (!change || access_in(&change->is, units_of(gain->op)).written);
  return stays || new_def_of(edit, gain->op.reg) != gain->change ? "a live register is overwritten"
                                                                 : NULL;
}

static const char *check_new_name(const struct proposal *edit, const struct adjustment *renaming) {
  struct function *fn = edit->fn;
  MIROperand from = reg_operand(renaming->reg), to = reg_operand(renaming->value);
  const struct change *change = def_of(fn, from) ? find_change(edit, def_of(fn, from)) : NULL;
  if (!fn->is.ssa || !change || access_in(&change->is, units_of(from)).written)
    return "a register is renamed whose def stays";
  if (narrowed_class(fn, to, class_of(fn, from)) == MIRNoClass)
    return "a register is renamed to one of another class";
  struct change place = {.old = change->old, .anchor = change->old};
  bool was_read = access_in(&change->was, units_of(to)).read && change->was.opcode != PHI;
  const struct change *def = new_def_of(edit, to.reg);
  return was_read || (def && def->anchor == change->old) || is_defined_before(edit, to.reg, &place)
             ? NULL
             : too_early;
}

static bool takes_class(const struct function *fn, MIRUse use, int reg_class) {
  unsigned opcode = MIRGetOpcode(use.instr), subreg = MIRGetOperand(use.instr, use.index).subreg;
  int wanted = use.index < layout_of(opcode)->slot_count
                   ? MIRGetOperandClass(fn->ref, opcode, use.index)
                   : MIRNoClass;
  if (wanted == MIRNoClass)
    return !is_assembly(opcode);
  return reg_class == (subreg ? MIRGetMatchingSuperClass(fn->ref, reg_class, wanted, subreg)
                              : MIRGetCommonSubClass(fn->ref, reg_class, wanted));
}

static const char *check_new_class(const struct proposal *edit, const struct adjustment *setting) {
  unsigned count;
  const MIRUse *uses = uses_of(edit->fn, setting->reg, &count);
  MIRInstrRef def = def_of(edit->fn, reg_operand(setting->reg));
  bool fits = def && MIRGetOperand(def, 0).reg == setting->reg &&
              takes_class(edit->fn, (MIRUse){def, 0}, (int)setting->value);
  for (unsigned i = 0; i < count && fits; i++)
    fits = takes_class(edit->fn, uses[i], (int)setting->value);
  return fits ? NULL : "an instruction has no encoding";
}

const char *check_virtual_registers(const struct proposal *edit) {
  const char *refusal = NULL;
  FOR_EACH(const struct difference, difference, edit->differences) {
    if (refusal || !is_virtual(difference->op) || !edit->fn->is.ssa)
      continue;
    if (difference->op.def)
      refusal = (difference->is_gained ? check_gained_def : check_lost_def)(edit, difference);
    else if (difference->is_gained)
      refusal = check_read(edit, difference);
  }
  FOR_EACH(const struct change, change, edit->changes) {
    if (!refusal && change->is.opcode == PHI)
      refusal = check_phi(edit, change);
  }
  FOR_EACH(const struct adjustment, adjustment, edit->adjustments) {
    if (refusal)
      break;
    if (adjustment->kind == REPLACE_USES)
      refusal = check_new_name(edit, adjustment);
    else if (adjustment->kind == SET_CLASS)
      refusal = check_new_class(edit, adjustment);
  }
  return refusal;
}
