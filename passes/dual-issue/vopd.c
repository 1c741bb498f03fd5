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
  bool keeps_register; /* renaming its result has failed */
};

static struct forms *forms_of(const struct line *line) {
  return line->data;
}

/* Whether the VALU may have written a VGPR only just, wherever from `first` to `second` its reader
 * ends up. Lines that may yet find a partner do not count, and a writer that may can still sink. */
static bool is_unsettled(const struct line *first, const struct line *second, unsigned vgpr) {
  enum { SETTLING_LINES = 16 };
  unsigned passed = 0, distance = 0;
  for (const struct line *line = second->previous; passed < 2 * WINDOW; line = line->previous) {
    if (!line->previous)
      return distance < SETTLING_LINES && MIRGetNumPredecessors(MIRGetInstrBlock(first->ref));
    if (has_trait(line->opcode, IS_CALL) || is_assembly(line->opcode))
      break;
    if (line != first && units_touched(line, units_of_register(VGPR0 + vgpr), WRITES))
      return !accesses_memory(line->opcode) && (line->data || distance < SETTLING_LINES);
    passed += passed || line == first;
    distance += passed && line->ref && !line->data && !has_trait(line->opcode, IS_META);
  }
  return distance < SETTLING_LINES;
}

static const struct forms *read_forms(struct function *fn, const struct line *line) {
  struct forms *forms = forms_of(line);
  if (shortcut(forms->halves))
    return forms;
  struct instr in;
  read_instr(fn, line->ref, &in);
  forms->halves = raw_memory(fn, MAX_FORMS * sizeof *forms->halves);
  forms->count = read_half(fn, &in, forms->halves);
  /* A move reads through the first port, and the addition of 0 through the second. */
  if (in.opcode == V_MOV_B32_e32)
    become(&in, V_ADD_U32_e32, imm_operand(0), in.src[0]);
  else if (!commute(fn, &in))
    return forms;
  forms->count += read_half(fn, &in, &forms->halves[forms->count]);
  return forms;
}

static unsigned unsettled_ports(const struct line *first, const struct half *a,
                                const struct line *second, const struct half *b) {
  unsigned ports = 0;
  for (unsigned n = 0; n < 2; n++) {
    bool share_parity = (a->ports[n] | b->ports[n]) >= 0 && !((a->ports[n] ^ b->ports[n]) & 1);
    ports |= (share_parity && (is_unsettled(first, second, a->ports[n]) ||
                               is_unsettled(first, second, b->ports[n])))
             << n;
  }
  return ports;
}

static bool choose_halves(struct function *fn, const struct line *first, const struct line *second,
                          struct half halves[2]) {
  const struct forms *upper = read_forms(fn, first), *lower = read_forms(fn, second);
  for (const struct half *a = upper->halves; a < upper->halves + upper->count; a++) {
    for (const struct half *b = lower->halves; b < lower->halves + lower->count; b++) {
      if (can_be_pair(a, b) && sources_fit(fn, a, b, 0) &&
          (fn->generation != GFX11 ||
           sources_fit(fn, a, b, unsettled_ports(first, a, second, b)))) {
        halves[0] = *a;
        halves[1] = *b;
        return true;
      }
    }
  }
  return false;
}

/* v_mul_f32 v0, v0, v2
 * v_xor_b32 v7, v8, v9   ->   v_dual_mul_f32 v0, v0, v2 :: v_dual_add_f32 v1, v6, v1
 * v_add_f32 v1, v1, v6        v_xor_b32 v7, v8, v9 */
static bool join(struct order *order, struct line *first, struct line *second,
                 const struct half halves[2]) {
  struct instr pair;
  struct line *place = meeting_place(order, first, second, false);
  return place && make_dual_issue(order->fn, halves, halves + 1, &pair) &&
         join_lines(order, begin_edit(order->fn, &vopd_rules[PAIR], first->ref), first, second,
                    place, &pair);
}

/* v_mul_f32 v0, v0, v1        v_dual_mul_f32 v0, v0, v1 :: v_dual_mul_f32 v3, v2, v3
 * v_mul_f32 v2, v2, v3   ->   v_med3_f32 v0, v0, v3, v1
 * v_med3_f32 v0, v0, v2, v1
 *
 * The results of a pair need different parity. A new register also frees the second instruction
 * from what names the old one in between. */
static bool join_renamed(struct order *order, struct line *first, struct line *second,
                         struct half halves[2], unsigned which) {
  enum { EVEN = 5, ODD = 10 };
  struct line *def = which ? second : first;
  struct forms *forms = forms_of(def);
  struct renaming plan;
  if (shortcut(forms->keeps_register))
    return false;
  struct line *place = meeting_place(order, first, second, which);
  if (!place)
    return false;
  struct instr in, pair;
  read_instr(order->fn, def->ref, &in);
  forms->keeps_register = !plan_renaming(order, def, in.dst, &plan);
  if (forms->keeps_register ||
      !choose_register(order, &plan, first, (halves[!which].dst.reg - VGPR0) % 2 ? EVEN : ODD, 0))
    return false;
  struct edit *edit = begin_edit(order->fn, &vopd_rules[PAIR_RENAMED], def->ref);
  struct half renamed[2] = {halves[0], halves[1]};
  renamed[which].dst.reg = plan.to.reg;
  forms->keeps_register = !describe_renaming(edit, &plan, &in);
  if (forms->keeps_register || !make_dual_issue(order->fn, renamed, renamed + 1, &pair))
    return false;
  pair.ref = same_register(halves[0].dst, halves[1].dst) ? first->ref : def->ref;
  if (!join_lines(order, edit, first, second, place, &pair))
    return false;
  finish_renaming(order, &plan);
  for (unsigned i = 0; i < plan.reader_count; i++)
    if (plan.readers[i]->data)
      forms_of(plan.readers[i])->halves = NULL;
  return true;
}

static bool results_fit(const struct line *first, const struct line *second) {
  return (first->touches->units.first ^ second->touches->units.first) & 2;
}

/* `x_count` of the two may be X. Returns whether `first` has found a partner. */
static bool find_partner(struct order *order, struct line *first, int x_count, bool renames) {
  x_count -= forms_of(first)->may_be_x;
  struct line *second = first->next;
  for (unsigned n = 0; n < WINDOW && !second->is_barrier && shortcut(x_count < 2);
       n++, second = second->next) {
    struct half halves[2];
    if (!second->data || forms_of(second)->may_be_x != x_count ||
        !(renames || results_fit(first, second)) || shortcut(!can_meet(first, second, renames)) ||
        !choose_halves(order->fn, first, second, halves))
      continue;
    if (renames ? join_renamed(order, first, second, halves, 1) ||
                      join_renamed(order, first, second, halves, 0)
                : join(order, first, second, halves))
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
    if (block_of(order->fn, block)->loop)
      find_partners(order, block, (int)x_count, true);
  }
}
