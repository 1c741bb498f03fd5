/* VOPD pairs that gcn-create-vopd has missed. It joins only neighbours that fit as they are. */
#include "core/analysis/cfg.h"
#include "core/isa/dual-issue.h"
#include "passes/dual-issue/pairs.h"

enum { PAIR, PAIR_RENAMED };

struct rule vopd_rules[] = {
    {"dual-issue", "Two VALU instructions are commuted and moved to issue as a VOPD pair",
     .group = EXTRA, .prices_waits = true},
    {"dual-issue-renamed", "A result gets another VGPR, so that it fits a VOPD pair",
     .group = EXTRA, .prices_waits = true},
    END_OF_RULES};

enum { MAX_FORMS = 2 };

/* A line that may yet become a half, and the ways to write it as one. */
struct forms {
  struct half *halves; /* NULL until they are asked for */
  unsigned count;
  bool may_be_x;
};

static struct forms *forms_of(const struct line *line) {
  return line->data;
}

/* Whether the VALU may have written a VGPR only just, wherever from `first` to `second` its reader
 * ends up. Lines that may yet find a partner do not count, and a writer that may can still sink. */
static bool is_unsettled(const struct function *fn, const struct line *first,
                         const struct line *second, unsigned vgpr) {
  enum { SETTLING_LINES = 16 };
  unsigned passed = 0, distance = 0;
  for (const struct line *line = second->previous; passed < 2 * WINDOW; line = line->previous) {
    if (!line->previous)
      return distance < SETTLING_LINES &&
             (MIRGetNumPredecessors(MIRGetInstrBlock(first->ref)) || !is_entry_point(fn));
    if (has_trait(line->opcode, IS_CALL) || is_assembly(line->opcode))
      break;
    if (line != first && units_touched(line, units_of_register(VGPR0 + vgpr), WRITES))
      return !accesses_memory(line->opcode) && (line->data || distance < SETTLING_LINES);
    passed += passed || line == first;
    distance += passed && line->ref && !line->data && !has_trait(line->opcode, IS_META);
  }
  return distance < SETTLING_LINES;
}

static void read_forms(struct function *fn, const struct line *line) {
  struct forms *forms = forms_of(line);
  if (shortcut(forms->halves))
    return;
  struct instr in;
  read_instr(fn, line->ref, &in);
  forms->halves = raw_memory(fn, MAX_FORMS * sizeof *forms->halves);
  forms->count = read_half(fn, &in, forms->halves);
  /* A move reads through the first port, and the addition of 0 through the second. */
  if (in.opcode == V_MOV_B32_e32)
    become(&in, V_ADD_U32_e32, imm_operand(0), in.src[0]);
  else
    commute(fn, &in); /* or it stays as it is */
  forms->count += read_half(fn, &in, &forms->halves[forms->count]);
}

static unsigned unsettled_ports(const struct function *fn, const struct line *first,
                                const struct half *a, const struct line *second,
                                const struct half *b) {
  unsigned ports = 0;
  for (unsigned n = 0; n < 2; n++) {
    bool share_parity = (a->ports[n] | b->ports[n]) >= 0 && !((a->ports[n] ^ b->ports[n]) & 1);
    ports |= (share_parity && (is_unsettled(fn, first, second, a->ports[n]) ||
                               is_unsettled(fn, first, second, b->ports[n])))
             << n;
  }
  return ports;
}

static bool choose_halves(struct function *fn, const struct line *first, const struct line *second,
                          int flipped, const struct half *halves[2]) {
  read_forms(fn, first);
  read_forms(fn, second);
  const struct forms *upper = forms_of(first), *lower = forms_of(second);
  for (const struct half *a = upper->halves; a < upper->halves + upper->count; a++) {
    for (const struct half *b = lower->halves; b < lower->halves + lower->count; b++) {
      halves[0] = a;
      halves[1] = b;
      if (sources_fit(fn, a, b, 0, flipped) && can_be_pair(a, b) &&
          (fn->generation != GFX11 ||
           sources_fit(fn, a, b, unsettled_ports(fn, first, a, second, b), flipped)))
        return true;
    }
  }
  return false;
}

static int number_of(struct reg_units vgpr) {
  return (vgpr.first - register_table[VGPR0].first_unit) >> 1;
}

static int parity_of(const struct line *line) {
  return number_of(line->touches->units) & 1;
}

/* v_mul_f32 v0, v0, v2
 * v_xor_b32 v7, v8, v9   ->   v_dual_mul_f32 v0, v0, v2 :: v_dual_add_f32 v1, v6, v1
 * v_add_f32 v1, v1, v6        v_xor_b32 v7, v8, v9 */
static bool join(struct order *order, struct line *first, struct line *second) {
  const struct half *halves[2];
  if (parity_of(first) == parity_of(second) || shortcut(!can_meet(first, second, false)) ||
      !choose_halves(order->fn, first, second, NO_VGPR, halves))
    return false;
  struct line *place = meeting_place(order, first, second, false);
  if (!place)
    return false;
  struct instr pair;
  make_dual_issue(order->fn, halves[0], halves[1], &pair);
  return join_lines(order, &vopd_rules[PAIR], first, second, place, &pair);
}

/* Gives the result of `def` a VGPR that is free from `top` on, and whose parity is not `parity`. */
static bool rename_result(struct order *order, struct line *def, struct line *top, int parity) {
  enum { EVEN = 5, ODD = 10 };
  struct renaming plan;
  def->keeps_register = !plan_renaming(order, def, MIRGetOperand(def->ref, 0), &plan);
  if (def->keeps_register || !choose_register(order, &plan, top, parity ? EVEN : ODD, 0))
    return false;
  struct edit *edit = begin_edit(order->fn, &vopd_rules[PAIR_RENAMED], def->ref);
  add_cost(edit, def->ref, (struct cost){.vector_slots = -1});
  def->keeps_register = !commit_renaming(edit, order, &plan);
  if (def->keeps_register)
    return false;
  for (unsigned i = 0; i <= plan.reader_count; i++) {
    struct forms *forms = forms_of(i ? plan.readers[i - 1] : def);
    if (forms)
      forms->halves = NULL;
  }
  return true;
}

/* v_mul_f32 v0, v0, v1        v_dual_mul_f32 v0, v0, v1 :: v_dual_mul_f32 v3, v2, v3
 * v_mul_f32 v2, v2, v3   ->   v_med3_f32 v0, v0, v3, v1
 * v_med3_f32 v0, v0, v2, v1
 *
 * The results of a pair need different parity. A new register also frees the second instruction
 * from what names the old one in between. */
static bool rename_half(struct order *order, struct line *first, struct line *second,
                        struct line *def) {
  return shortcut(!def->keeps_register) && meeting_place(order, first, second, def == second) &&
         rename_result(order, def, first, parity_of(def == first ? second : first));
}

static struct line *def_above(const struct line *reader, struct reg_units source) {
  struct line *line = reader->previous;
  for (unsigned n = 0; n < WINDOW && !line->is_barrier; n++, line = line->previous)
    if (units_touched(line, source, WRITES))
      return is_dual_issue(line->opcode) ? NULL : line;
  return NULL;
}

/* v_not_b32 v5, v0            v_not_b32 v6, v0
 * v_add_f32 v2, v1, v5   ->   v_dual_add_f32 v2, v1, v6 :: v_dual_add_f32 v3, v4, v1
 * v_add_f32 v3, v1, v4 */
static bool rename_source(struct order *order, struct line *first, struct line *second,
                          const struct line *reader) {
  const struct half *halves[2];
  for (unsigned i = 1; i < reader->touch_count; i++) {
    struct reg_units source = reader->touches[i].units;
    if (!choose_halves(order->fn, first, second, number_of(source), halves))
      continue;
    struct line *def = def_above(reader, source);
    if (def && shortcut(!def->keeps_register) && meeting_place(order, first, second, false) &&
        rename_result(order, def, def, parity_of(def)))
      return true;
  }
  return false;
}

static bool rename_for_pair(struct order *order, struct line *first, struct line *second) {
  const struct half *halves[2];
  if (shortcut(!can_meet(first, second, true)))
    return false;
  if (choose_halves(order->fn, first, second, NO_VGPR, halves))
    return rename_half(order, first, second, second) || rename_half(order, first, second, first);
  if (parity_of(first) == parity_of(second))
    return false;
  return rename_source(order, first, second, first) || rename_source(order, first, second, second);
}

/* `x_count` of the two may be X. Returns whether `first` has found a partner. */
static bool find_partner(struct order *order, struct line *first, int x_count, bool renames) {
  x_count -= forms_of(first)->may_be_x;
  if (shortcut(x_count > 1))
    return false;
  struct line *second = first->next;
  for (unsigned n = 0; n < WINDOW && !second->is_barrier; n++, second = second->next) {
    if (!second->data || forms_of(second)->may_be_x != x_count)
      continue;
    if ((!renames || rename_for_pair(order, first, second)) && join(order, first, second))
      return true;
  }
  return false;
}

static void find_partners(struct order *order, MIRBlockRef block, int x_count, bool renames) {
  for (struct line *line = first_line(order, block), *previous; line->next;) {
    previous = line->previous;
    line = line->data && find_partner(order, line, x_count, renames) ? previous->next : line->next;
  }
}

/* Halves that can only be Y choose first. A new register is the last resort, and repays the search
 * for it only in a loop. */
void pair_for_vopd(struct order *order, MIRBlockRef block) {
  unsigned counts[2] = {0, 0}; /* by may_be_x() */
  FOR_EACH_LINE(line, order, block) {
    if (line->is_barrier || !may_be_half(line->opcode))
      continue;
    line->data = NEW(order->fn, struct forms, 1);
    counts[forms_of(line)->may_be_x = may_be_x(line->opcode)]++;
  }
  for (unsigned x_count = 1; x_count <= 2; x_count++) {
    if (shortcut(counts[true] < x_count || counts[false] < 2 - x_count))
      continue;
    find_partners(order, block, (int)x_count, false);
    if (block_of(order->fn, block)->loop && is_enabled(order->fn, &vopd_rules[PAIR]))
      find_partners(order, block, (int)x_count, true);
  }
}
