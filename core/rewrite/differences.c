/* What an edit amounts to: the registers that each instruction gains and loses, and the work that
 * passes from one instruction to another. */
#include "core/analysis/cfg.h"
#include "core/rewrite/change.h"

struct access access_of_identity(const struct proposal *edit, const struct change *identity,
                                 bool after, struct reg_units units) {
  if (!after)
    return access_in(&identity->was, units);
  struct access sum = {0, 0};
  FOR_EACH(const struct change, change, edit->changes) {
    if (change->identity != identity || !change->is.count)
      continue;
    struct access access = access_in(&change->is, units);
    sum = (struct access){sum.read | access.read, sum.written | access.written};
  }
  return sum;
}

static bool names(const struct operands *instr, unsigned reg) {
  for (const MIROperand *op = instr->list; op < instr->list + instr->count; op++)
    if (op->reg == reg)
      return true;
  return false;
}

static bool has_operand(const struct operands *instr, MIROperand op) {
  for (const MIROperand *other = instr->list; other < instr->list + instr->count; other++)
    if (other->reg == op.reg && is_reg(*other) && other->subreg == op.subreg &&
        other->def == op.def && other->undef == op.undef &&
        (other->dead == op.dead || is_virtual(op)))
      return true;
  return false;
}

static void add_differences(struct proposal *edit, struct change *change, bool is_gained) {
  const struct operands *own = is_gained ? &change->is : &change->was;
  const struct operands *other = is_gained ? &change->was : &change->is;
  bool moves = is_moved(change);
  for (unsigned i = 0; i < own->count; i++) {
    if (!is_reg(own->list[i]))
      continue;
    MIROperand op = own->list[i];
    /* check_transfers() sees to these two, which nearly every vector instruction reads. */
    if (((op.reg == EXEC || op.reg == MODE) && op.implicit && !op.def) ||
        (!moves && has_operand(other, op)) || !units_of(op).count)
      continue;
    unsigned effect = effect_of(own, i, op);
    if (!op.def && !effect)
      continue;
    bool is_alone =
        moves || (is_virtual(op) &&
                  (is_gained ? shortcut(!names(&change->identity->was, op.reg)) : !op.def));
    if (!is_alone) {
      struct access access = access_of_identity(edit, change->identity, !is_gained, units_of(op));
      uint64_t same = op.def ? access.written : access.read;
      is_alone = is_virtual(op) ? !same : same != all_units(units_of(op));
    }
    *APPEND(edit->fn, edit->differences) =
        (struct difference){change, op, effect, is_gained, is_alone, 0};
  }
}

/* ---- Transfers ---- */

bool arrives_before(const struct proposal *edit, const struct change *first,
                    const struct change *second) {
  if (first->anchor != second->anchor)
    return precedes(edit->fn, first->anchor, second->anchor);
  int first_side = first->anchor == first->old ? 0 : first->is_after ? 1 : -1;
  int second_side = second->anchor == second->old ? 0 : second->is_after ? 1 : -1;
  return first_side != second_side ? first_side < second_side : first < second;
}

/* Whether `user` reads a result of `def`, or one that was copied or built from it. That shows which
 * comes first, without a walk from one to the other. */
static bool is_fed_by(const struct function *fn, MIRInstrRef user, MIRInstrRef def,
                      unsigned depth) {
  for (unsigned i = 0; i < MIRGetNumOperands(user) && MIRGetOpcode(user) != PHI; i++) {
    MIROperand op = MIRGetOperand(user, i);
    MIRInstrRef source = op.def ? NULL : def_of(fn, op);
    if (source == def || (source && depth && is_fed_by(fn, source, def, depth - 1)))
      return true;
  }
  return false;
}

static void add_transfer(struct proposal *edit, struct change *from, struct change *to,
                         bool takes_result) {
  FOR_EACH(struct transfer, known, edit->transfers) {
    if (known->from == from && known->to == to) {
      known->takes_result |= takes_result;
      return;
    }
  }
  struct function *fn = edit->fn;
  bool is_forward = from->old == to->anchor
                        ? to->is_after
                        : (fn->is.ssa && (is_fed_by(fn, to->anchor, from->old, 0) ||
                                          is_fed_by(fn, to->anchor, from->old, 2))) ||
                              precedes(fn, from->old, to->anchor);
  *APPEND(fn, edit->transfers) = (struct transfer){from, to, is_forward, takes_result};
}

static void find_sources(struct proposal *edit, struct difference *gain) {
  struct reg_units units = units_of(gain->op);
  FOR_EACH(const struct difference, loss, edit->differences) {
    if (!loss->is_gained && loss->op.def == gain->op.def && !loss->op.dead && loss->effect &&
        loss->change->identity != gain->change->identity && !is_moved(loss->change) &&
        shared_units(units, units_of(loss->op))) {
      add_transfer(edit, loss->change, gain->change, gain->op.def);
      gain->taken_over |= shared_units(units, units_of(loss->op));
    }
  }
  FOR_EACH(struct change, source, edit->changes) {
    if (!gain->op.def && is_unchanged(source) && access_in(&source->was, units).read)
      add_transfer(edit, source, gain->change, false);
  }
}

static unsigned count_reads(const struct operands *instr, MIROperand op) {
  unsigned count = 0;
  for (unsigned i = 0; i < instr->count; i++)
    count += !instr->list[i].def && !instr->list[i].implicit &&
             shared_units(units_of(op), units_of(instr->list[i]));
  return count;
}

/* An instruction gains no register if it comes to read one of its own sources a second time. Out of
 * SSA form, the instruction that it takes that operand from may have seen another value. */
static void find_second_reads(struct proposal *edit, struct change *to) {
  FOR_EACH(struct change, from, edit->changes) {
    for (unsigned i = 0; i < from->was.count && from != to && !is_moved(from); i++) {
      MIROperand op = from->was.list[i];
      unsigned before = !is_reg(op) || op.def || op.implicit ? 0 : count_reads(&to->was, op);
      if (before && count_reads(&to->is, op) > before &&
          (is_unchanged(from) || !count_reads(&from->is, op)))
        add_transfer(edit, from, to, false);
    }
  }
}

static bool reads_mode(const struct operands *instr) {
  return access_in(instr, units_of_register(MODE)).read;
}

/* Arithmetic can pass to an instruction that shares no register with `from`, as when a rule looks
 * through a shift. It is still bound by the mode, and by an order that the user has fixed. */
static void find_hidden_transfers(struct proposal *edit, struct change *from) {
  if (has_trait(from->was.opcode, IS_MOVE | IS_VARIADIC))
    return;
  const struct survey *survey = survey_of(edit->fn);
  bool minds_order = survey->fixes_order && edit->fn->is.ssa && !from->anchor;
  if (!minds_order && !(survey->changes_mode && reads_mode(&from->was)))
    return;
  FOR_EACH(struct change, to, edit->changes) {
    if (to->anchor && to->is_rewritten && to->identity != from->identity &&
        (minds_order ? !has_trait(to->is.opcode, IS_MOVE | IS_VARIADIC) : reads_mode(&to->is)))
      add_transfer(edit, from, to, false);
  }
}

static bool gains_register(const struct change *change) {
  for (unsigned i = 0; i < change->is.count && change->is_rewritten; i++)
    if (is_reg(change->is.list[i]) && !has_operand(&change->was, change->is.list[i]))
      return true;
  return false;
}

void find_differences(struct proposal *edit) {
  bool may_read_twice = !edit->fn->is.ssa && edit->rule->group != REQUIRED, gains = may_read_twice;
  for (unsigned i = 0; i < edit->changes.count && edit->sources.count && !gains; i++)
    gains = gains_register(&edit->changes.items[i]);
  for (unsigned i = 0; i < edit->sources.count && gains; i++)
    change_for(edit, edit->sources.items[i]);

  FOR_EACH(struct change, change, edit->changes) {
    const struct change *host = change->old ? NULL : find_change(edit, change->anchor);
    change->identity = host && host->is_rewritten ? host : change;
  }
  bool has_one_identity = true;
  FOR_EACH(struct change, change, edit->changes) {
    has_one_identity &= change->identity == edit->changes.items->identity;
    if (is_unchanged(change))
      continue;
    add_differences(edit, change, false);
    add_differences(edit, change, true);
    if (is_moved(change))
      add_transfer(edit, change, change, true);
  }
  if (has_one_identity)
    return;
  FOR_EACH(struct difference, gain, edit->differences) {
    bool is_only_moved = is_moved(gain->change) && !gain->change->is_rewritten;
    if (gain->is_gained && gain->is_alone && gain->effect && !gain->op.dead && !is_only_moved)
      find_sources(edit, gain);
  }
  FOR_EACH(struct change, change, edit->changes) {
    if (may_read_twice && change->old && change->anchor && change->is_rewritten)
      find_second_reads(edit, change);
  }
  FOR_EACH(struct change, change, edit->changes) {
    if (!change->anchor || is_unchanged(change))
      find_hidden_transfers(edit, change);
  }
}
