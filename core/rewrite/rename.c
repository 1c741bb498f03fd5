#include "core/rewrite/rename.h"
#include "core/analysis/free-registers.h"

enum { REACH = 96 };

/* ---- The readers ---- */

static bool reads_only_within(const struct line *line, struct reg_units units, uint64_t open) {
  for (unsigned i = 0; i < line->touch_count; i++) {
    struct touch touch = line->touches[i];
    uint64_t shared = touch.effect & READS ? shared_units(units, touch.units) : 0;
    if (shared && ((shared & ~open) || __builtin_popcountll(shared) != touch.units.count))
      return false;
  }
  return true;
}

/* A move of a part of a tuple also names the whole, to keep it live. */
static bool names_tuple(const struct line *line) {
  for (unsigned i = layout_of(line->opcode)->slot_count; i < MIRGetNumOperands(line->ref); i++) {
    struct reg_units units = units_of(MIRGetOperand(line->ref, i));
    if (is_numbered_sgpr(units) || register_table[register_at(units.first)].bank > BANK_SGPR)
      return true;
  }
  return false;
}

/* A VGPR's inactive lanes stay behind in the old register. */
static bool can_follow(const struct line *line, bool is_vector) {
  return !line->is_barrier && !has_trait(line->opcode, IS_META | IS_VARIADIC) &&
         !(is_vector && reads_other_lanes(line->opcode)) && !names_tuple(line);
}

bool plan_renaming(struct order *order, struct line *def, MIROperand result,
                   struct renaming *plan) {
  *plan = (struct renaming){def, .from = result};
  struct reg_units units = units_of(result);
  bool is_vector = is_vgpr(order->fn, result);
  if (units.count < 2 || units.count > (is_vector ? 8 : 4))
    return false;
  if ((!is_vector && !is_numbered_sgpr_or_vcc(units)) || !can_follow(def, is_vector) ||
      has_trait(def->opcode, LOADS_HALF))
    return false;
  uint64_t open = all_units(units);
  struct line *line = def->next;
  for (unsigned distance = 0; open && line->next; line = line->next, distance++) {
    if (!line->ref)
      continue;
    if (distance >= REACH || (line->is_barrier && writes(line->ref, reg_operand(EXEC))))
      break;
    if (units_touched(line, units, READS) & open) {
      if (plan->reader_count == MAX_READERS || !can_follow(line, is_vector) ||
          !reads_only_within(line, units, open))
        return false;
      plan->readers[plan->reader_count++] = line;
    }
    open &= ~units_touched(line, units, WRITES);
  }
  return !open || !(open & live_units(order->fn, MIRGetInstrBlock(def->ref), line->ref, units));
}

/* ---- The register ---- */

/* A clause that is replayed after a page fault must find its sources unchanged, so no access of
 * one may write what another names. This goes by the code as it is, not by an order on trial. */
static void add_clause(struct reg_set *set, MIRInstrRef ref) {
  for (MIRInstrRef at = ref; at && accesses_memory(MIRGetOpcode(at)); at = MIRGetPreviousInstr(at))
    add_effects(at, set, set);
  for (MIRInstrRef at = ref; at && accesses_memory(MIRGetOpcode(at)); at = MIRGetNextInstr(at))
    add_effects(at, set, set);
}

static unsigned bank_bit(unsigned vgpr) {
  return 1 << (register_table[vgpr].first_unit - register_table[VGPR0].first_unit) / 2 % 4;
}

static bool is_in_banks(unsigned reg, const void *banks) {
  return register_table[reg].bank != BANK_VGPR || (*(const unsigned *)banks & bank_bit(reg));
}

bool choose_register(struct order *order, struct renaming *plan, struct line *top, unsigned banks,
                     unsigned taken) {
  struct function *fn = order->fn;
  const struct line *last = plan->reader_count ? plan->readers[plan->reader_count - 1] : plan->def;
  bool is_vector = is_vgpr(fn, plan->from);
  struct reg_set busy = order->salu_written;
  for (unsigned i = 0; i < plan->reader_count; i++) {
    if (is_dual_issue(plan->readers[i]->opcode) && is_vector)
      banks &= bank_bit(plan->from.reg);
    if (!has_trait(plan->readers[i]->opcode, IS_LDS))
      add_clause(&busy, plan->readers[i]->ref);
    if (follows_store(order, plan->readers[i]->next))
      add_touches(&busy, plan->readers[i]->next, WRITES);
  }
  if (!banks)
    return false;
  for (const struct line *line = top; line != plan->def; line = line->next)
    add_touches(&busy, line, READS | WRITES);
  if (accesses_memory(plan->def->opcode)) {
    add_clause(&busy, plan->def->ref);
    add_clause(&busy, top->ref);
    add_clause(&busy, top->previous->ref);
  }
  add_register(&busy, taken);
  if (plan->avoided)
    add_registers(&busy, plan->avoided);
  add_register(&busy, plan->from.reg);
  add_busy_inside(fn, plan->def->ref, last->ref, &busy);
  if (!has_trait(last->opcode, IS_VALU) || is_dual_issue(last->opcode))
    add_touches(&busy, last, READS | WRITES);
  add_slow_registers(order, top, &busy);
  unsigned reg = find_free_register(fn, &busy,
                                    (struct register_request){is_vector ? BANK_VGPR : BANK_SGPR,
                                                              bits_of(fn, plan->from),
                                                              .accepts = is_in_banks, &banks});
  plan->to = reg_operand(reg);
  return reg;
}

/* ---- The edit ---- */

static void rename_operand(const struct function *fn, const struct renaming *plan, MIROperand *op,
                           bool is_def) {
  if (op->def != is_def || !is_reg(*op) || !operands_overlap(*op, plan->from))
    return;
  unsigned offset = 16 * (units_of(*op).first - units_of(plan->from).first);
  op->reg = part_of(fn, plan->to, offset, bits_of(fn, *op)).reg;
}

static bool rename_in(struct edit *edit, const struct renaming *plan, const struct line *line) {
  const struct function *fn = edit->fn;
  struct instr in;
  read_instr(fn, line->ref, &in);
  for (unsigned role = 0; role < ROLE_MODS0; role++)
    rename_operand(fn, plan, &in.by_role[role], line == plan->def);
  for (unsigned i = 0; i < in.other_count; i++)
    rename_operand(fn, plan, &in.others[i], line == plan->def);
  /* A short form knows no mask but VCC. */
  return (encodes(fn, &in) || (!is_vgpr(fn, plan->from) &&
                               encode_as(fn, &in, related_opcode(in.opcode, TO_LONG_FORM)))) &&
         replace(edit, &in);
}

bool describe_renaming(struct edit *edit, const struct renaming *plan) {
  for (unsigned i = 0; i < plan->reader_count; i++)
    if (!rename_in(edit, plan, plan->readers[i]))
      return false;
  return rename_in(edit, plan, plan->def);
}

void finish_renaming(struct order *order, const struct renaming *plan) {
  reread_line(order, plan->def);
  for (unsigned i = 0; i < plan->reader_count; i++)
    reread_line(order, plan->readers[i]);
}

bool commit_renaming(struct edit *edit, struct order *order, const struct renaming *plan) {
  if (!describe_renaming(edit, plan) || !commit(edit))
    return false;
  finish_renaming(order, plan);
  return true;
}
