/* Whether every reader of a physical register gets the value that it should.
 *
 * The instructions that matter, in the stretch of a block that the edit spans, become a list of
 * steps, each in the old code, the new code or both. For each dword or half that the edit treats
 * differently, one walk over the steps follows which instruction wrote it last in the old code, and
 * which in the new. */
#include "core/analysis/cfg.h"
#include "core/analysis/forward.h"
#include "core/analysis/lanes.h"
#include "core/rewrite/change.h"

static const char overwritten[] = "a live register is overwritten";
static const char lost[] = "a def is lost that something reads";
static const char stale[] = "an operand has another value where it is now read";

struct step {
  MIRInstrRef place;           /* the old instruction that it is, or stands beside */
  const struct change *change; /* NULL if the edit leaves it alone */
  bool is_old, is_new;
  uint64_t named; /* hash_units() of all that it may name */

  /* For the unit that is being followed: */
  struct access access;
  bool is_alone;           /* it writes, and its identity does not on the other side */
  bool spoils;             /* it writes what nothing may read */
  const struct step *seen; /* the last writer before it in the old code; NULL if none is listed */
};

struct stretch {
  struct proposal *edit;
  MIRBlockRef block;
  struct step *steps, *end;
  uint64_t halves;  /* hash_units() of the halves of dwords that a step names */
  uint64_t written; /* and of all that a step may write */
  struct reg_units unit;
  bool leaves_new_value; /* the edit's own write of the unit reaches the end */
  bool needs_new_value;  /* the edit's write in another block must reach the start */
};

/* ---- Listing the steps ---- */

/* A bit for each unit, modulo 64. A virtual register has one in all. */
static uint64_t hash_units(struct reg_units units) {
  unsigned first = (units.virtual_reg ? units.virtual_reg : units.first) % 64;
  uint64_t bits = units.virtual_reg ? 1 : all_units(units);
  return bits << first | bits >> (-first & 63);
}

static struct operands operands_at(const struct step *step) {
  return !step->change  ? operands_of(step->place)
         : step->is_old ? step->change->was
                        : step->change->is;
}

__attribute__((flatten)) static void add_step(struct stretch *stretch, MIRInstrRef place,
                                              const struct change *change, bool is_old,
                                              bool is_new) {
  struct step *step = stretch->end++;
  *step = (struct step){place, change, is_old, is_new, .named = 0};
  struct operands instr = operands_at(step);
  uint64_t named = is_barrier(instr.opcode) ? UINT64_MAX : 0, written = named;
  for (unsigned i = 0; i < instr.count; i++) {
    MIROperand op = instr.list ? instr.list[i]
                               : (MIROperand){MIRRegister, .reg = MIRGetRegister(place, i),
                                              .subreg = MIRGetSubRegisterIndex(place, i)};
    if (!is_reg(op) || !op.reg)
      continue;
    struct reg_units units = units_of(op);
    named |= hash_units(units);
    written |= (instr.list ? op.def : MIRIsDef(place, i)) ? hash_units(units) : 0;
    stretch->halves |= units.count == 1 ? hash_units(units) : 0;
  }
  step->named = named;
  stretch->written |= written;
}

static void add_arrivals(struct stretch *stretch, MIRInstrRef place, bool is_after) {
  FOR_EACH(const struct change, change, stretch->edit->changes) {
    if (change->anchor == place && change->old != place && change->is_after == is_after)
      add_step(stretch, place, change, false, true);
  }
}

static void add_steps_at(struct stretch *stretch, MIRInstrRef place) {
  const struct change *change = find_change(stretch->edit, place);
  add_arrivals(stretch, place, false);
  add_step(stretch, place, change, true, !change || is_unchanged(change));
  if (change && change->anchor == place && change->is_rewritten)
    add_step(stretch, place, change, false, true);
  add_arrivals(stretch, place, true);
}

/* The instructions that changes name, hashed, so that most others are known at once to be none. */
struct named {
  uint8_t traced[256], any[256];
};

static unsigned hash(MIRInstrRef ref) {
  return (uintptr_t)ref * UINT64_C(0x9e3779b97f4a7c15) >> 56;
}

static unsigned traced_at(const struct proposal *edit, MIRInstrRef ref) {
  unsigned count = 0;
  FOR_EACH(const struct change, change, edit->changes) {
    count += change->is_traced ? (change->old == ref) + (change->anchor == ref) : 0;
  }
  return count;
}

/* The steps from the first traced change in the block of `start` to the last, or all. With
 * `wanted`, those in between that name none of it are left out. */
static struct stretch list_steps(struct proposal *edit, MIRInstrRef start, bool is_whole,
                                 const struct reg_set *wanted) {
  struct stretch stretch = {edit, .block = MIRGetInstrBlock(start)};
  struct named named = {{0}, {0}};
  unsigned left = 0, length = 1;
  FOR_EACH(const struct change, change, edit->changes) {
    for (unsigned n = 0; n < 2; n++) {
      MIRInstrRef ref = n ? change->anchor : change->old;
      named.any[hash(ref)] = true;
      named.traced[hash(ref)] |= change->is_traced;
      left += change->is_traced && ref && MIRGetInstrBlock(ref) == stretch.block;
    }
  }
  left -= traced_at(edit, start);
  MIRInstrRef ends[2] = {start, start}, probes[2] = {start, start};
  for (unsigned n = 0; (left || is_whole) && (probes[0] || probes[1]); n ^= 1, length++) {
    if (probes[n])
      probes[n] = n ? MIRGetNextInstr(probes[n]) : MIRGetPreviousInstr(probes[n]);
    unsigned found = probes[n] && named.traced[hash(probes[n])] ? traced_at(edit, probes[n]) : 0;
    ends[n] = found || (is_whole && probes[n]) ? probes[n] : ends[n];
    left -= found;
  }
  stretch.end = stretch.steps = scratch(edit, (length + edit->changes.count) * sizeof(struct step));
  for (MIRInstrRef ref = ends[0];; ref = MIRGetNextInstr(ref)) {
    if (named.any[hash(ref)])
      add_steps_at(&stretch, ref);
    else if (ref == ends[1] || !wanted || is_barrier(MIRGetOpcode(ref)) ||
             shortcut(may_touch(ref, wanted, true)))
      add_step(&stretch, ref, NULL, true, true);
    if (ref == ends[1])
      return stretch;
  }
}

/* ---- Following one unit ---- */

static const void *identity_of(const struct step *step) {
  return !step ? NULL : step->change ? step->change->identity : (const void *)step->place;
}

/* Whether a reader that saw `old` last may now see `new`: the same instruction, or one that has
 * taken over its result. */
static bool serves(const struct step *old, const struct step *new) {
  if (new && new->spoils)
    return false;
  return identity_of(old) == identity_of(new) || (old && new && old->is_alone && new->is_alone);
}

static const char *mismatch(const struct step *new) {
  return new && !new->is_old && (new->is_alone || new->spoils || is_moved(new->change))
             ? overwritten
             : lost;
}

static bool writes_dead(const struct operands *instr, struct reg_units unit) {
  for (unsigned i = 0; i < instr->count; i++)
    if (instr->list[i].def && instr->list[i].dead && shared_units(unit, units_of(instr->list[i])))
      return true;
  return false;
}

static void follow_old_code(struct stretch *stretch) {
  const struct step *writer = NULL;
  uint64_t wanted = hash_units(stretch->unit);
  for (struct step *step = stretch->steps; step < stretch->end; step++) {
    struct operands instr =
        step->named & wanted ? operands_at(step) : (struct operands){.opcode = KILL};
    step->access = instr.count ? access_in(&instr, stretch->unit) : (struct access){0, 0};
    step->seen = writer;
    if (!step->access.written)
      continue;
    bool is_changed = step->is_old != step->is_new;
    step->is_alone = is_changed && !access_of_identity(stretch->edit, step->change->identity,
                                                       step->is_old, stretch->unit)
                                        .written;
    /* Where $src_scc may read it, a dead flag that the instruction had already says nothing. */
    step->spoils = !step->is_old && writes_dead(&instr, stretch->unit) &&
                   !(step->change->was.opcode == instr.opcode &&
                     writes_dead(&step->change->was, stretch->unit));
    writer = step->is_old ? step : writer;
  }
}

static bool is_source(const struct proposal *edit, const struct change *from,
                      const struct change *to) {
  FOR_EACH(const struct transfer, transfer, edit->transfers) {
    if (transfer->from == from && transfer->to == to)
      return true;
  }
  return from->identity == to->identity;
}

/* Whether the edit puts a value of its own in the unit, elsewhere than in `reader`'s identity. */
static bool gains_value(const struct proposal *edit, struct reg_units unit, const void *reader) {
  FOR_EACH(const struct difference, gain, edit->differences) {
    if (gain->is_gained && gain->op.def && gain->is_alone && !gain->op.dead &&
        !is_moved(gain->change) && gain->change->identity != reader &&
        shared_units(unit, units_of(gain->op)))
      return true;
  }
  return false;
}

static bool is_vector(const struct function *fn, struct reg_units unit) {
  return unit.virtual_reg ? !is_sgpr(fn, reg_operand(unit.virtual_reg))
                          : register_table[register_at(unit.first)].bank > BANK_SGPR;
}

/* A reader that the edit has changed, added or moved. It must see what it saw before, and what the
 * instructions saw whose work it does; but a value that the edit no longer makes is not asked for.
 */
static const char *check_new_reader(struct stretch *stretch, const struct step *reader,
                                    const struct step *writer) {
  const struct proposal *edit = stretch->edit;
  if (writer && writer->spoils)
    return overwritten;
  if (identity_of(writer) == identity_of(reader))
    return NULL;
  bool is_asked = false, is_served = false;
  for (const struct step *step = stretch->steps; step < stretch->end; step++) {
    if (!step->access.read || !step->is_old || !step->change ||
        !is_source(edit, step->change, reader->change))
      continue;
    is_asked = true;
    is_served |= serves(step->seen, writer);
    if (!serves(step->seen, writer) && !(step->seen && step->seen->is_alone))
      return stale;
  }
  if (is_asked)
    return is_served ? NULL : lost;
  if (!gains_value(edit, stretch->unit, identity_of(reader)))
    return NULL;
  stretch->needs_new_value |= !writer;
  if (writer && writer->is_alone && is_vector(edit->fn, stretch->unit) &&
      !covers_lanes(edit->fn, writer->place, reader->place))
    return "other lanes may be active at the new place";
  return !writer || writer->is_alone ? NULL : stale;
}

/* A virtual register may be live if anything outside the edit reads it. */
static bool is_live_at_end(const struct stretch *stretch) {
  if (stretch->unit.virtual_reg) {
    unsigned count;
    const MIRUse *uses = uses_of(stretch->edit->fn, stretch->unit.virtual_reg, &count);
    while (count && find_change(stretch->edit, uses[count - 1].instr))
      count--;
    return count;
  }
  return live_units(stretch->edit->fn, stretch->block, MIRGetNextInstr(stretch->end[-1].place),
                    stretch->unit);
}

/* A dead flag says that nothing reads the value, whatever operands behind it seem to. */
static bool was_dead(const struct stretch *stretch, const struct step *old) {
  return old && !old->is_new && writes_dead(&old->change->was, stretch->unit) &&
         (stretch->unit.virtual_reg || !is_always_live(stretch->edit->fn, stretch->unit.first));
}

static const char *follow_unit(struct stretch *stretch, struct reg_units unit) {
  stretch->unit = unit;
  stretch->needs_new_value = false;
  follow_old_code(stretch);
  const struct step *old = NULL, *new = NULL;
  for (const struct step *step = stretch->steps; step < stretch->end; step++) {
    const char *refusal = NULL;
    if (step->access.read && step->is_new)
      refusal = !step->is_old                                ? check_new_reader(stretch, step, new)
                : serves(old, new) || was_dead(stretch, old) ? NULL
                                                             : mismatch(new);
    if (refusal)
      return refusal;
    old = step->access.written && step->is_old ? step : old;
    new = step->access.written && step->is_new ? step : new;
  }
  stretch->leaves_new_value = new && new->is_alone && !new->spoils;
  return serves(old, new) || was_dead(stretch, old) || !is_live_at_end(stretch) ? NULL
                                                                                : mismatch(new);
}

/* ---- Between blocks ---- */

struct stretches {
  struct stretch *list;
  unsigned count;
};

static const struct stretch *stretch_of(struct stretches stretches, MIRBlockRef block) {
  for (unsigned i = 0; i < stretches.count; i++)
    if (stretches.list[i].block == block)
      return &stretches.list[i];
  return NULL;
}

/* Whether the edit's write is the last on every path to the blocks that need it. */
static bool new_value_arrives(struct proposal *edit, struct stretches stretches,
                              struct reg_units unit) {
  unsigned total = MIRGetNumBlockIDs(edit->fn->ref), count = 0;
  MIRBlockRef *pending = scratch(edit, (total + stretches.count) * sizeof *pending);
  for (unsigned i = 0; i < stretches.count; i++)
    if (stretches.list[i].needs_new_value)
      pending[count++] = stretches.list[i].block;
  if (shortcut(!count))
    return true;
  uint64_t *visited = scratch(edit, (total / 64 + 1) * sizeof *visited);
  for (unsigned i = 0; i <= total / 64; i++)
    visited[i] = 0;
  while (count) {
    MIRBlockRef block = pending[--count];
    if (!MIRGetNumPredecessors(block) || block == MIRGetFirstBlock(edit->fn->ref) ||
        unit.virtual_reg)
      return false;
    for (unsigned i = MIRGetNumPredecessors(block); i-- > 0;) {
      MIRBlockRef from = MIRGetPredecessor(block, i);
      const struct stretch *stretch = stretch_of(stretches, from);
      unsigned number = MIRGetBlockNumber(from);
      if ((stretch && stretch->leaves_new_value) || (visited[number / 64] >> number % 64 & 1))
        continue;
      if (units_in(written_in(edit->fn, from), unit))
        return false;
      visited[number / 64] |= UINT64_C(1) << number % 64;
      pending[count++] = from;
    }
  }
  return true;
}

/* A VGPR that one block writes for another must be written in all the lanes that read it. */
static bool lanes_arrive(const struct proposal *edit, struct reg_units unit) {
  FOR_EACH(const struct difference, def, edit->differences) {
    if (!def->is_gained || !def->op.def || !shared_units(unit, units_of(def->op)))
      continue;
    FOR_EACH(const struct difference, use, edit->differences) {
      if (use->is_gained && !use->op.def && shared_units(unit, units_of(use->op)) &&
          MIRGetInstrBlock(def->change->anchor) != MIRGetInstrBlock(use->change->anchor) &&
          !covers_lanes(edit->fn, def->change->anchor, use->change->anchor))
        return false;
    }
  }
  return true;
}

/* ---- Which changes and units need a look ---- */

/* A lowering cannot wait for proof that $src_scc or $src_vccz misses what the pseudo clobbered. */
static bool is_followed(const struct proposal *edit, MIROperand op) {
  struct function *fn = edit->fn;
  if (!is_physical(op))
    return shortcut(is_virtual(op)) && !fn->is.ssa;
  if (edit->rule->group == REQUIRED && (op.reg == SCC || op.reg == fn->vcc) &&
      is_always_live(fn, units_of(op).first))
    return false;
  return !MIRIsConstantRegister(fn->ref, op.reg) && !is_kept(edit, units_of(op));
}

static bool needs_following(const struct proposal *edit, const struct difference *difference) {
  MIROperand op = difference->op;
  if (!difference->effect || !is_followed(edit, op))
    return false;
  if (difference->is_gained)
    return true;
  return op.def && (!op.dead || (is_physical(op) && is_always_live(edit->fn, units_of(op).first)));
}

/* Whether the new instruction of a transfer reads `op` of the old one, which may have changed on
 * the way. check_transfers() sees to EXEC. */
static bool is_carried(const struct proposal *edit, const struct transfer *transfer,
                       MIROperand op) {
  return !op.def && is_followed(edit, op) && op.reg != EXEC &&
         (op.reg != MODE || survey_of(edit->fn)->changes_mode) &&
         access_in(&transfer->to->is, units_of(op)).read;
}

/* Whether the work goes to the way into a loop, from where on nothing writes `op`. */
static bool is_loop_invariant(struct function *fn, const struct transfer *transfer, MIROperand op) {
  MIRInstrRef at = transfer->to->anchor;
  const struct loop *loop = is_physical(op) ? loop_of(fn, transfer->from->old) : NULL;
  while (loop && !(loop->entry && loop->entry->ref == MIRGetInstrBlock(at)))
    loop = loop->parent;
  for (at = transfer->to->is_after ? MIRGetNextInstr(at) : at; loop && at; at = MIRGetNextInstr(at))
    if (writes(at, op))
      return false;
  for (unsigned i = 0; loop && i < loop->count; i++)
    if (units_in(written_in(fn, loop->blocks[i]->ref), units_of(op)))
      return false;
  return loop;
}

/* keeps_value() speaks for the readers that stay in their place. A read that the edit carries along
 * its block must still pass no write of the register. */
static bool passes_kept_write(const struct proposal *edit, const struct transfer *transfer,
                              MIROperand op) {
  MIRInstrRef ref = transfer->from->old, to = transfer->to->anchor;
  if (shortcut(!edit->adjustments.count) || op.def || !is_physical(op) ||
      registers_overlap(op.reg, EXEC) || edit->rule->group == REQUIRED ||
      !is_kept(edit, units_of(op)) || MIRGetInstrBlock(ref) != MIRGetInstrBlock(to) ||
      !access_in(&transfer->to->is, units_of(op)).read)
    return false;
  while (ref != to) {
    ref = transfer->is_forward ? MIRGetNextInstr(ref) : MIRGetPreviousInstr(ref);
    const struct change *change = find_change(edit, ref);
    if ((!change || is_unchanged(change)) && writes(ref, op))
      return true;
  }
  return false;
}

static const char *follow_register(struct proposal *edit, struct stretches stretches,
                                   struct reg_set *followed, MIROperand op) {
  struct reg_units units = units_of(op);
  unsigned count = is_virtual(op) ? (bits_of(edit->fn, op) + 15) / 16 : units.count;
  /* The halves of a dword go together unless something names one of them. */
  unsigned width = count > 1 ? 2 : 1;
  uint64_t written = 0;
  for (unsigned i = 0; i < stretches.count; i++) {
    width = stretches.list[i].halves & hash_units(units) ? 1 : width;
    written |= stretches.list[i].written;
  }
  if (shortcut(!(written & hash_units(units))))
    return NULL;
  for (unsigned n = 0; n < count; n += width) {
    struct reg_units unit = {units.virtual_reg, units.first + n, width};
    if (shortcut(!unit.virtual_reg && units_in(followed, unit) == all_units(unit)))
      continue;
    add_units(followed, unit, unit.virtual_reg ? 0 : all_units(unit));
    for (unsigned i = 0; i < stretches.count; i++) {
      const char *refusal = follow_unit(&stretches.list[i], unit);
      if (refusal)
        return refusal;
      if (stretches.count == 1 && stretches.list->needs_new_value)
        return stale;
    }
    if (shortcut(stretches.count == 1))
      continue;
    if (!new_value_arrives(edit, stretches, unit))
      return stale;
    if (is_vector(edit->fn, unit) && gains_value(edit, unit, NULL) && !lanes_arrive(edit, unit))
      return "other lanes may be active at the new place";
  }
  return NULL;
}

/* Whether the block may write a wanted register, before the edit or after it. */
static bool may_write_in(const struct proposal *edit, MIRBlockRef block,
                         const struct reg_set *wanted) {
  FOR_EACH(const struct difference, difference, edit->differences) {
    const struct change *change = difference->change;
    if (difference->op.def &&
        MIRGetInstrBlock(difference->is_gained ? change->anchor : change->old) == block)
      return true;
  }
  return !wanted || share_units(written_in(edit->fn, block), wanted);
}

static struct stretches list_stretches(struct proposal *edit, const struct reg_set *wanted) {
  MIRInstrRef *starts = scratch(edit, 2 * edit->changes.count * sizeof *starts);
  unsigned count = 0;
  FOR_EACH(const struct change, change, edit->changes) {
    for (unsigned n = 0; n < 2 && change->is_traced; n++) {
      MIRInstrRef ref = n ? change->anchor : change->old;
      unsigned same = 0;
      while (ref && same < count && MIRGetInstrBlock(starts[same]) != MIRGetInstrBlock(ref))
        same++;
      if (ref && shortcut(same == count))
        starts[count++] = ref;
    }
  }
  struct stretches stretches = {scratch(edit, count * sizeof(struct stretch)), count};
  for (unsigned i = 0; i < count; i++) {
    bool is_whole = count > 1 && shortcut(may_write_in(edit, MIRGetInstrBlock(starts[i]), wanted));
    stretches.list[i] = list_steps(edit, starts[i], is_whole, wanted);
  }
  return stretches;
}

/* Then the rule alone answers for what the instruction reads. */
static bool only_changes_sources(const struct proposal *edit) {
  bool changes_result = false;
  FOR_EACH(const struct difference, difference, edit->differences) {
    changes_result |= difference->op.def;
  }
  return !(changes_result || edit->changes.count > 1 || edit->transfers.count);
}

const char *check_registers(struct proposal *edit) {
  unsigned count = 0, capacity = edit->differences.count;
  FOR_EACH(const struct transfer, transfer, edit->transfers) {
    capacity += transfer->from->was.count;
  }
  if (shortcut(!capacity))
    return NULL;
  MIROperand *wanted = scratch(edit, capacity * sizeof *wanted);
  FOR_EACH(const struct difference, difference, edit->differences) {
    difference->change->is_traced |= !is_virtual(difference->op) || !edit->fn->is.ssa;
    if (needs_following(edit, difference))
      wanted[count++] = difference->op;
  }
  FOR_EACH(const struct transfer, transfer, edit->transfers) {
    for (unsigned i = 0; i < transfer->from->was.count; i++) {
      if (passes_kept_write(edit, transfer, transfer->from->was.list[i]))
        return stale;
      if (!is_carried(edit, transfer, transfer->from->was.list[i]))
        continue;
      if (MIRGetInstrBlock(transfer->from->old) != MIRGetInstrBlock(transfer->to->anchor)) {
        if (!is_loop_invariant(edit->fn, transfer, transfer->from->was.list[i]))
          return stale;
        continue;
      }
      transfer->from->is_traced = transfer->to->is_traced = true;
      wanted[count++] = transfer->from->was.list[i];
    }
  }
  if (!count)
    return NULL;
  if (edit->rule->group != REQUIRED && survey_of(edit->fn)->hides_effects)
    return "the function has effects that its operands do not show";
  if (shortcut(only_changes_sources(edit)))
    return NULL;
  struct reg_set all = {{0}}, followed = {{0}};
  bool is_allocated = edit->fn->is.no_virtual_registers;
  for (unsigned i = 0; i < count && is_allocated; i++)
    add_named(&all, wanted[i].reg);
  /* may_touch() overlooks most reads of EXEC. */
  struct stretches stretches =
      list_stretches(edit, is_allocated && !has_named(&all, EXEC) ? &all : NULL);
  const char *refusal = NULL;
  for (unsigned i = 0; i < count && !refusal; i++)
    refusal = follow_register(edit, stretches, &followed, wanted[i]);
  return refusal;
}
