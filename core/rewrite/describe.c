/* Describing an edit. */
#include "core/analysis/cfg.h"
#include "core/rewrite/change.h"
#include "shim/frame.h"

#include <string.h>

/* ---- Keeping the description ---- */

__attribute__((noinline)) void *enlarged(struct function *fn, void *items, unsigned *capacity,
                                         size_t size) {
  unsigned count = *capacity;
  *capacity = count ? 4 * count : 4;
  void *larger = pass_memory(fn, *capacity, size);
  return count ? memcpy(larger, items, count * size) : larger;
}

void *scratch(struct proposal *edit, size_t size) {
  if (edit->scratch_used + size > edit->scratch_size) {
    edit->scratch_size = 2 * (edit->scratch_size + size) + 1024;
    edit->scratch = raw_memory(edit->fn, edit->scratch_size);
    edit->scratch_used = 0;
  }
  edit->scratch_used += size;
  return edit->scratch + edit->scratch_used - size;
}

struct edit *begin_edit(struct function *fn, struct rule *rule, MIRInstrRef at) {
  struct proposal *edit = fn->proposal = fn->proposal ? fn->proposal : NEW(fn, struct proposal, 1);
  edit->edit.fn = edit->fn = fn;
  edit->rule = rule;
  edit->at = at;
  edit->original = NULL;
  edit->refusal = NULL;
  edit->kind = GENERAL;
  edit->changes.count = edit->sources.count = edit->adjustments.count = 0;
  edit->differences.count = edit->transfers.count = 0;
  edit->added_cost = (struct cost){0};
  edit->added_loop_slots = 0;
  edit->scratch_used = 0;
  return &edit->edit;
}

const struct rule *rule_of(struct edit *edit) {
  return proposal_of(edit)->rule;
}

struct change *find_change(const struct proposal *edit, MIRInstrRef ref) {
  FOR_EACH(struct change, change, edit->changes) {
    if (change->old == ref)
      return change;
  }
  return NULL;
}

__attribute__((flatten)) static struct operands listed_operands(struct proposal *edit,
                                                                MIRInstrRef ref) {
  struct operands instr = operands_of(ref);
  MIROperand *restrict list = instr.list = scratch(edit, instr.count * sizeof *list);
  for (unsigned i = 0; i < instr.count; i++)
    list[i] = MIRGetOperand(ref, i);
  return instr;
}

struct change *change_for(struct proposal *edit, MIRInstrRef ref) {
  struct change *change = find_change(edit, ref);
  if (!change) {
    struct operands was = listed_operands(edit, ref);
    change = APPEND(edit->fn, edit->changes);
    *change = (struct change){.old = ref, .anchor = ref, .was = was, .is = was};
  }
  edit->latest = change - edit->changes.items;
  return change;
}

static struct change *new_change(struct proposal *edit, MIRInstrRef at, bool is_after) {
  edit->latest = edit->changes.count;
  struct change *change = APPEND(edit->fn, edit->changes);
  *change = (struct change){.anchor = at, .is_after = is_after, .is_rewritten = true};
  return change;
}

static void adjust(struct edit *edit, struct adjustment adjustment) {
  *APPEND(edit->fn, proposal_of(edit)->adjustments) = adjustment;
}

const struct adjustment *find_adjustment(const struct proposal *edit, enum adjustment_kind kind,
                                         unsigned reg) {
  FOR_EACH(const struct adjustment, adjustment, edit->adjustments) {
    if (adjustment->kind == kind && adjustment->reg == reg)
      return adjustment;
  }
  return NULL;
}

/* ---- Instructions ---- */

/* Hand-written MIR may have no encoding, and must be lowered all the same. */
static bool is_beyond_help(const struct proposal *edit, MIRInstrRef ref) {
  struct instr old;
  if (edit->rule->group != REQUIRED || !ref)
    return false;
  read_instr(edit->fn, ref, &old);
  return !encodes(edit->fn, &old);
}

static bool describe(struct proposal *edit, struct change *change, const struct instr *in) {
  if (!encodes(edit->fn, in) && !is_beyond_help(edit, change->old)) {
    edit->refusal = "an instruction has no encoding";
    return false;
  }
  MIROperand *list =
      scratch(edit, (most_operands(in->opcode) + change->was.count) * sizeof(MIROperand));
  unsigned count =
      list_operands(edit->fn, in, change->was.opcode, change->was.list, change->was.count, list);
  change->is = (struct operands){NULL, list, in->opcode, count};
  change->is_rewritten = true;
  if (must_lower_cost(edit->rule))
    change->cost = cost_of(edit->fn, in);
  return !edit->refusal;
}

static unsigned count_equal(const struct operands *instr, MIROperand op) {
  unsigned count = 0;
  for (unsigned i = 0; i < instr->count; i++)
    count += same_operand(instr->list[i], op);
  return count;
}

/* A second description that starts from the function's instruction lacks what the first has done.
 * It shows by an operand that the first had dropped. */
static bool undoes(const struct change *change, const struct operands *earlier) {
  for (unsigned i = 0; i < change->was.count; i++) {
    MIROperand op = change->was.list[i];
    unsigned left = count_equal(earlier, op);
    if (left < count_equal(&change->was, op) && left < count_equal(&change->is, op))
      return true;
  }
  return false;
}

bool replace(struct edit *edit, const struct instr *in) {
  struct proposal *proposal = proposal_of(edit);
  struct change *change = change_for(proposal, in->ref);
  bool is_again = change->is_rewritten && change->anchor && proposal->rule->group != REQUIRED;
  struct operands earlier = change->is;
  change->anchor = change->anchor ? change->anchor : in->ref;
  if (describe(proposal, change, in) && is_again && undoes(change, &earlier))
    proposal->refusal = "a second change of an instruction undoes the first";
  return !proposal->refusal;
}

void replace_unless_described(struct proposal *edit, const struct instr *in) {
  if (!edit->changes.count && !edit->adjustments.count && !edit->refusal &&
      !describe_short_form(edit, in))
    replace(&edit->edit, in);
}

bool replace_with(struct edit *edit, struct instr *in, unsigned opcode, MIROperand src0,
                  MIROperand src1, MIROperand src2) {
  become(in, opcode, as_source(src0), as_source(src1));
  in->src[2] = as_source(src2);
  in->scc_dead = true;
  if (opcode != NO_OPCODE)
    encode_somehow(edit->fn, in);
  return replace(edit, in);
}

/* Gives the change operands of its own, with room for one more. */
static MIROperand *writable_operands(struct proposal *edit, struct change *change) {
  MIROperand *list = scratch(edit, (change->is.count + 1) * sizeof *list);
  change->is.list = memcpy(list, change->is.list, change->is.count * sizeof *list);
  change->is.ref = NULL;
  return list;
}

bool bypass_move(struct edit *edit, const struct instr *in, unsigned index, MIRInstrRef move) {
  struct proposal *proposal = proposal_of(edit);
  MIROperand op = operand_at(in, index);
  if (!still_encodes(edit->fn, in, index)) {
    proposal->refusal = "an instruction has no encoding";
    return false;
  }
  struct change *change = change_for(proposal, in->ref);
  writable_operands(proposal, change)[index] = op;
  change->is_rewritten = true;
  proposal->kind = BYPASSES;
  proposal->bypassed = move;
  proposal->bypass_index = index;
  return true;
}

bool set_operand(struct edit *edit, MIRInstrRef ref, unsigned index, MIROperand op) {
  struct proposal *proposal = proposal_of(edit);
  struct change *change = change_for(proposal, ref);
  unsigned opcode = change->is.opcode;
  if (index >= change->is.count) {
    proposal->refusal = "an instruction has no such operand";
    return false;
  }
  if (index < layout_of(opcode)->slot_count && !has_trait(opcode, IS_VARIADIC)) {
    struct instr in;
    read_instr(edit->fn, ref, &in);
    for (unsigned i = 0; change->is_rewritten && i < layout_of(opcode)->slot_count; i++)
      set_operand_at(&in, i, change->is.list[i]);
    set_operand_at(&in, index, op);
    if (opcode == change->was.opcode)
      return describe(proposal, change, &in);
    proposal->refusal = "an instruction gets a new opcode and then another operand";
    return false;
  }
  MIROperand old = change->is.list[index];
  if (!is_reg(old) || !is_reg(op) || (!has_trait(opcode, IS_VARIADIC) && !has_extra_operands(ref)))
    proposal->refusal = "an operand that the opcode fixes is changed";
  op.def = old.def;
  op.implicit = old.implicit;
  op.tied = old.tied;
  if (change->is.list == change->was.list)
    writable_operands(proposal, change);
  change->is.list[index] = op;
  if (!change->is_rewritten && must_lower_cost(proposal->rule)) {
    struct instr in;
    read_instr(edit->fn, ref, &in);
    change->cost = cost_of(edit->fn, &in);
  }
  change->is_rewritten = true;
  return !proposal->refusal;
}

static bool insert(struct edit *edit, MIRInstrRef at, bool is_after, const struct instr *in) {
  struct change *change = new_change(proposal_of(edit), at, is_after);
  change->origin = in->ref;
  return describe(proposal_of(edit), change, in);
}

bool insert_before(struct edit *edit, MIRInstrRef at, const struct instr *in) {
  return insert(edit, at, false, in);
}

bool insert_after(struct edit *edit, MIRInstrRef at, const struct instr *in) {
  return insert(edit, at, true, in);
}

bool insert_if_it_encodes(struct edit *edit, MIRInstrRef at, const struct instr *in) {
  struct proposal *proposal = proposal_of(edit);
  unsigned latest = proposal->latest;
  if (proposal->refusal)
    return false;
  if (insert_before(edit, at, in))
    return true;
  proposal->changes.count--;
  proposal->latest = latest;
  proposal->refusal = NULL;
  return false;
}

bool insert_copy(struct edit *edit, MIRInstrRef at, MIROperand dst, MIROperand src) {
  return insert_before(edit, at, &(struct instr){.opcode = COPY, .dst = dst, .src = {src}});
}

void open_bundle(struct edit *edit, MIRInstrRef at) {
  proposal_of(edit)->kind = BUNDLES;
  new_change(proposal_of(edit), at, false)->is = (struct operands){.opcode = BUNDLE};
}

/* Arrivals keep the order of their changes, so a moved instruction's goes to the end. */
static void move(struct proposal *edit, MIRInstrRef ref, MIRInstrRef at, bool is_after) {
  struct change *change = change_for(edit, ref), moved = *change;
  struct change *last = &edit->changes.items[edit->latest = edit->changes.count - 1];
  memmove(change, change + 1, (last - change) * sizeof *change);
  moved.anchor = at;
  moved.is_after = is_after;
  *last = moved;
}

void move_before(struct edit *edit, MIRInstrRef ref, MIRInstrRef at) {
  move(proposal_of(edit), ref, at, false);
}

void move_after(struct edit *edit, MIRInstrRef ref, MIRInstrRef at) {
  move(proposal_of(edit), ref, at, true);
}

void erase(struct edit *edit, MIRInstrRef ref) {
  struct change *change = change_for(proposal_of(edit), ref);
  change->anchor = NULL;
  change->is = (struct operands){.opcode = KILL};
  change->is_rewritten = true;
  change->cost = (struct cost){0};
}

void insert_reg_sequence(struct edit *edit, MIRInstrRef at, MIROperand dst, const MIROperand *parts,
                         const unsigned *subregs, unsigned count) {
  MIROperand *list = scratch(proposal_of(edit), (1 + 2 * count) * sizeof *list);
  list[0] = dst;
  list[0].def = true;
  for (unsigned i = 0; i < count; i++) {
    list[1 + 2 * i] = as_source(parts[i]);
    list[2 + 2 * i] = imm_operand(subregs[i]);
    if (!is_reg(parts[i]))
      proposal_of(edit)->refusal = "an instruction has no encoding";
  }
  new_change(proposal_of(edit), at, false)->is =
      (struct operands){NULL, list, REG_SEQUENCE, 1 + 2 * count};
}

void add_operand(struct edit *edit, MIROperand op) {
  struct proposal *proposal = proposal_of(edit);
  struct change *change = &proposal->changes.items[proposal->latest];
  if (proposal->refusal)
    return;
  MIROperand *list = writable_operands(proposal, change);
  /* Anything but a register goes before the implicit operands. */
  unsigned index = change->is.count++;
  for (; !is_reg(op) && index && list[index - 1].implicit; index--)
    list[index] = list[index - 1];
  op.implicit = is_reg(op);
  list[index] = op;
  change->is_rewritten = true;
}

void park_operand(struct edit *edit, MIRInstrRef ref, unsigned index, MIROperand placeholder,
                  const char *symbol) {
  struct change *change = change_for(proposal_of(edit), ref);
  add_operand(edit, MIRGetSymbol(edit->fn->ref, symbol));
  change->is.list[index] = placeholder;
}

void add_frame_access(struct edit *edit, int object) {
  struct change *change = &proposal_of(edit)->changes.items[proposal_of(edit)->latest];
  change->has_frame_access = true;
  change->frame_object = object;
}

void use_frame_index(struct edit *edit, unsigned n, MIROperand frame_index) {
  struct proposal *proposal = proposal_of(edit);
  struct change *change = &proposal->changes.items[proposal->latest];
  int index = proposal->refusal ? -1 : index_of_role(change->is.opcode, ROLE_SRC0 + n);
  if (index < 0 || !is_vgpr(edit->fn, change->is.list[index]) || !is_frame_index(frame_index))
    proposal->refusal = "an instruction has no encoding";
  else
    writable_operands(proposal, change)[index] = frame_index;
}

void drop_nsz(struct edit *edit, MIRInstrRef ref) {
  adjust(edit, (struct adjustment){DROP_NSZ, .ref = ref});
}

void expand_pseudo(struct edit *edit, MIRInstrRef ref) {
  adjust(edit, (struct adjustment){EXPAND, .ref = ref});
}

/* ---- What is no longer needed ---- */

bool is_still_read(const struct proposal *edit, unsigned reg) {
  unsigned dropped = 0;
  FOR_EACH(const struct change, change, edit->changes) {
    for (unsigned i = 0; i < change->is.count; i++)
      if (change->is.list[i].reg == reg && is_reg(change->is.list[i]) && !change->is.list[i].def)
        return true;
    for (unsigned i = 0; i < change->was.count; i++)
      dropped +=
          change->was.list[i].reg == reg && is_reg(change->was.list[i]) && !change->was.list[i].def;
  }
  FOR_EACH(const struct adjustment, adjustment, edit->adjustments) {
    if (adjustment->kind == REPLACE_USES && adjustment->value == reg)
      return true;
  }
  MIRUse uses[dropped + 1];
  return MIRGetUses(edit->fn->ref, reg, uses, dropped + 1) > dropped;
}

static bool is_needed(const struct proposal *edit, MIRInstrRef def, MIROperand op) {
  if (is_virtual(op))
    return is_still_read(edit, op.reg) && !find_adjustment(edit, REPLACE_USES, op.reg);
  if (is_dead_after(edit->fn, def, op.reg))
    return false;
  MIRInstrRef readers[edit->changes.count + 1];
  unsigned count = find_readers(edit->fn, def, op, readers, edit->changes.count);
  for (unsigned i = 0; i < count && count != UNKNOWN_READERS; i++) {
    const struct change *change = find_change(edit, readers[i]);
    if (!change || access_in(&change->is, units_of(op)).read)
      return true;
  }
  return count == UNKNOWN_READERS;
}

static bool erase_one_if_unused(struct edit *edit, MIRInstrRef ref) {
  const struct change *change = find_change(proposal_of(edit), ref);
  if (!is_pure(ref) || (change && !is_unchanged(change)))
    return false;
  struct operands instr = operands_of(ref);
  for (unsigned i = 0; i < instr.count; i++) {
    MIROperand op = MIRGetOperand(ref, i);
    if (op.def && effect_of(&instr, i, op) && is_needed(proposal_of(edit), ref, op))
      return false;
  }
  erase(edit, ref);
  return true;
}

bool erase_if_unused(struct edit *edit, MIRInstrRef ref) {
  enum { MAX_CHANGES = 32 }; /* LLVM's own passes erase the rest */
  if (!ref || !erase_one_if_unused(edit, ref))
    return false;
  for (unsigned i = 0; i < MIRGetNumOperands(ref); i++) {
    MIROperand op = MIRGetOperand(ref, i);
    if (!op.def && MIRGetOpcode(ref) != PHI && proposal_of(edit)->changes.count < MAX_CHANGES)
      erase_if_unused(edit, def_of(edit->fn, op));
  }
  return true;
}

MIROperand erase_unused_moves(struct edit *edit, MIROperand op) {
  MIRInstrRef def, first = def_of(edit->fn, op);
  while ((def = def_of(edit->fn, op)) && is_present(moved_value(def)) &&
         erase_one_if_unused(edit, def))
    op = moved_value(def);
  if (def && def != first && MIRGetOpcode(def) == REG_SEQUENCE)
    erase_one_if_unused(edit, def);
  return op;
}

/* ---- Virtual registers ---- */

void replace_uses(struct edit *edit, unsigned reg, unsigned with) {
  adjust(edit, (struct adjustment){REPLACE_USES, reg, with, NULL});
}

bool hide_behind_copy(struct edit *edit, unsigned reg) {
  MIRInstrRef def = MIRGetUniqueDef(edit->fn->ref, reg);
  MIROperand hidden = new_register(edit->fn, MIRGetRegisterClass(edit->fn->ref, reg));
  return set_operand(edit, def, MIRGetRegister(def, 0) != reg, hidden) &&
         insert_after(edit, def,
                      &(struct instr){.opcode = COPY, .dst = reg_operand(reg), .src = {hidden}});
}

void set_class(struct edit *edit, unsigned reg, int reg_class) {
  adjust(edit, (struct adjustment){SET_CLASS, reg, reg_class, NULL});
}

void set_hint(struct edit *edit, unsigned reg, unsigned hint) {
  adjust(edit, (struct adjustment){SET_HINT, reg, hint, NULL});
}

/* ---- What the rule knows ---- */

void take_from(struct edit *edit, MIRInstrRef ref) {
  *APPEND(edit->fn, proposal_of(edit)->sources) = ref;
}

bool read_source(struct edit *edit, const struct instr *user, MIROperand op, struct instr *def) {
  MIRInstrRef ref = reaching_def(edit->fn, user->ref, op);
  if (!ref || op.undef || MIRIsBundled(ref))
    return false;
  read_instr(edit->fn, ref, def);
  take_from(edit, ref);
  return true;
}

bool read_only_source(struct edit *edit, const struct instr *user, MIROperand op,
                      struct instr *def) {
  MIRInstrRef ref = reaching_def(edit->fn, user->ref, op), reader;
  return ref && find_readers(edit->fn, ref, op, &reader, 1) == 1 &&
         read_source(edit, user, op, def);
}

void keeps_value(struct edit *edit, unsigned reg) {
  adjust(edit, (struct adjustment){KEEPS_VALUE, .reg = reg});
}

bool is_kept(const struct proposal *edit, struct reg_units units) {
  FOR_EACH(const struct adjustment, adjustment, edit->adjustments) {
    if (adjustment->kind == KEEPS_VALUE &&
        shared_units(units, units_of(reg_operand(adjustment->reg))))
      return true;
  }
  return false;
}

void changes_value(struct edit *edit, MIRInstrRef def, MIROperand op) {
  adjust(edit, (struct adjustment){CHANGES_VALUE, op.reg, .ref = def});
}

void add_cost(struct edit *edit, MIRInstrRef at, struct cost cost) {
  struct proposal *proposal = proposal_of(edit);
  int slots = cost.vector_slots + cost.other_slots;
  proposal->added_cost = add_costs(proposal->added_cost, cost, 1);
  proposal->added_loop_slots += slots && at && loop_of(edit->fn, at) ? slots : 0;
}

bool involve_rule(struct edit *edit, struct rule *rule) {
  return fire(edit->fn, rule, proposal_of(edit)->at);
}
