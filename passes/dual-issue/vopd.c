/* VOPD pairs that gcn-create-vopd has missed. It joins only neighbours that fit as they are. */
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

/* The ways to write one instruction as a half. */
struct forms {
  struct half halves[MAX_FORMS];
  unsigned count;
  bool may_be_x;
  bool keeps_register; /* renaming its result has failed */
};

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

static void add_form(const struct function *fn, const struct instr *in, struct forms *forms) {
  if (read_half(fn, in, &forms->halves[forms->count]))
    forms->may_be_x |= forms->halves[forms->count++].may_be_x;
}

static struct forms *read_forms(struct order *order, struct line *line) {
  struct instr in;
  read_instr(order->fn, line->ref, &in);
  struct forms *forms = line->data ? line->data : NEW(order->fn, struct forms, 1);
  forms->count = forms->may_be_x = 0;
  add_form(order->fn, &in, forms);
  /* A move reads through the first port, and the addition of 0 through the second. */
  if (in.opcode == V_MOV_B32_e32)
    become(&in, V_ADD_U32_e32, imm_operand(0), in.src[0]);
  else if (!commute(order->fn, &in))
    return forms->count ? forms : NULL;
  add_form(order->fn, &in, forms);
  return forms->count ? forms : NULL;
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

static bool choose_halves(const struct function *fn, const struct line *first,
                          const struct line *second, struct half halves[2]) {
  const struct forms *upper = first->data, *lower = second->data;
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
  struct forms *forms = def->data;
  struct renaming plan;
  if (forms->keeps_register)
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
      plan.readers[i]->data = read_forms(order, plan.readers[i]);
  return true;
}

/* With `is_mixed`, just one of the two may be X. Returns whether `first` has found a partner. */
static bool find_partner(struct order *order, struct line *first, bool is_mixed, bool renames) {
  enum { MAX_TRIES = 6 };
  const struct forms *forms = first->data;
  struct line *second = first->next;
  for (unsigned n = 0, tries = 0; n < WINDOW && tries < MAX_TRIES && !second->is_barrier;
       n++, second = second->next) {
    const struct forms *others = second->data;
    struct half halves[2];
    if (!others || (is_mixed && forms->may_be_x == others->may_be_x) ||
        !(renames || results_fit(forms->halves, others->halves)) ||
        !choose_halves(order->fn, first, second, halves))
      continue;
    tries++;
    if (renames ? join_renamed(order, first, second, halves, 1) ||
                      join_renamed(order, first, second, halves, 0)
                : join(order, first, second, halves))
      return true;
  }
  return false;
}

/* Halves that can only be Y choose first, and a new register is the last resort. */
void pair_for_vopd(struct order *order, MIRBlockRef block) {
  unsigned count = 0, x_count = 0;
  FOR_EACH_LINE(line, order, block) {
    line->data = may_be_half(line->opcode) && !line->is_barrier ? read_forms(order, line) : NULL;
    if (line->data) {
      count++;
      x_count += ((const struct forms *)line->data)->may_be_x;
    }
  }
  for (unsigned round = x_count == count ? 2 : 0; round < 4 && x_count && count > 1; round++) {
    bool renames = round % 2;
    if (!is_enabled(order->fn, &vopd_rules[renames]))
      continue;
    for (struct line *line = first_line(order, block), *previous; line->next;) {
      previous = line->previous;
      line =
          line->data && find_partner(order, line, round < 2, renames) ? previous->next : line->next;
    }
  }
}
