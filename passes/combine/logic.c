/* Bitwise logic. A tree of it over three inputs is a truth table, for which the chip may have a
 * shorter way. */
#include "passes/combine/combine.h"

#include <string.h>

enum { INPUTS = 3, MAX_NODES = 5, MAX_STEPS = 2 };

/* ---- From a truth table to instructions ---- */

/* What a step can read: the inputs, two constants, and the step before it. */
enum { ZEROS = INPUTS, ONES, EARLIER, CHOICES };
#define TABLES 0xf0, 0xcc, 0xaa, 0, 0xff
static const uint8_t input_tables[] = {TABLES};

struct form {
  uint8_t first, second, arity;
};

/* Shorter ones first. */
static const struct form forms[] = {
    {OP_AND, 0, 2},    {OP_OR, 0, 2},      {OP_XOR, 0, 2},    {OP_AND_NOT, 0, 2},
    {OP_OR_NOT, 0, 2}, {OP_NAND, 0, 2},    {OP_NOR, 0, 2},    {OP_XNOR, 0, 2},
    {OP_INSERT, 0, 3}, {OP_AND, OP_OR, 3}, {OP_OR, OP_OR, 3}, {OP_XOR, OP_XOR, 3},
};

struct step {
  struct form form;
  uint8_t args[3];
};

/* The plans of a function form a list. Each is worked out only as far as it could still pay. */
struct plan {
  struct plan *next;
  uint8_t alu, table;
  uint8_t length; /* 0 if the result is steps[0].args[0]. Until `is_found`, none is shorter */
  bool is_found;
  struct step steps[MAX_STEPS];
};

static uint8_t evaluate(unsigned first, unsigned second, uint8_t table, const uint8_t *args) {
  uint8_t result = apply_logic(first, table, args[0], args[1], args[2]);
  return second ? apply_logic(second, 0, result, args[2], 0) : result;
}

/* Finds arguments among the first `count` tables for which a step gives `wanted`. */
static bool find_args(const uint8_t *tables, unsigned count, uint8_t wanted, struct step *step) {
  struct form form = step->form;
  for (step->args[2] = 0; step->args[2] < (form.arity > 2 ? count : 1); step->args[2]++) {
    for (step->args[1] = 0; step->args[1] < count; step->args[1]++) {
      uint8_t b = tables[step->args[1]], c = tables[step->args[2]];
      /* The rows in which the first argument must be 1, and those in which it must be 0. */
      uint8_t ones = wanted ^ evaluate(form.first, form.second, 0, (uint8_t[]){0, b, c});
      uint8_t zeros = wanted ^ evaluate(form.first, form.second, 0, (uint8_t[]){0xff, b, c});
      for (step->args[0] = 0; step->args[0] < count && shortcut(!(ones & zeros)); step->args[0]++)
        if (!(ones & ~tables[step->args[0]]) && !(zeros & tables[step->args[0]]))
          return true;
    }
  }
  return false;
}

static bool has_form(const struct function *fn, enum alu alu, struct form form) {
  return opcode_for(fn, &(struct operation){form.first, form.second, .alu = alu}) != NO_OPCODE;
}

/* Finds the last step of a plan, behind one that gives `earlier` if there are two. */
static bool find_last_step(const struct function *fn, struct plan *plan, uint8_t earlier) {
  const uint8_t tables[] = {TABLES, earlier};
  struct step *step = &plan->steps[plan->length - 1];
  for (const struct form *form = forms; form < forms + sizeof forms / sizeof *forms; form++) {
    step->form = *form;
    if (find_args(tables, plan->length > 1 ? CHOICES : EARLIER, plan->table, step) &&
        has_form(fn, plan->alu, *form))
      return true;
  }
  return false;
}

/* Finds `plan->length` steps, where fewer do not suffice. */
static bool find_steps(const struct function *fn, struct plan *plan) {
  struct step *first = plan->steps;
  if (plan->length == 0) {
    const uint8_t *input = memchr(input_tables, plan->table, sizeof input_tables);
    first->args[0] = input ? input - input_tables : 0;
    return input;
  }
  if (plan->length == 1) {
    if (find_last_step(fn, plan, 0))
      return true;
    *first = (struct step){{OP_TABLE, 0, 3}, {0, 1, 2}};
    return has_form(fn, plan->alu, first->form);
  }
  for (unsigned kind = OP_AND; kind <= OP_XOR; kind++) {
    for (unsigned n = 0, m = 1; n < INPUTS; n++, m = (n + 1) % INPUTS) {
      *first = (struct step){{kind, 0, 2}, {n, m}};
      if (find_last_step(fn, plan, apply_logic(kind, 0, input_tables[n], input_tables[m], 0)))
        return true;
    }
  }
  return false;
}

/* The shortest plan for a table, if that has fewer steps than `limit`. Otherwise NULL. */
static const struct plan *plan_for(struct function *fn, enum alu alu, uint8_t table, int limit) {
  struct plan **link = &((struct combine *)fn->state)->plans;
  while (*link && ((*link)->table != table || (*link)->alu != alu))
    link = &(*link)->next;
  if (!*link)
    *(*link = NEW(fn, struct plan, 1)) = (struct plan){.alu = alu, .table = table};
  struct plan *plan = *link;
  while (!plan->is_found && plan->length < limit && plan->length <= MAX_STEPS) {
    plan->is_found = find_steps(fn, plan);
    plan->length += !plan->is_found;
  }
  return plan->is_found && plan->length < limit ? plan : NULL;
}

/* ---- From instructions to a truth table ---- */

/* An instruction and the logic that feeds it. Feeders come behind their readers. */
struct tree {
  struct operation nodes[MAX_NODES];
  uint8_t feeders[MAX_NODES][3]; /* the node of each argument, or 0 */
  MIROperand origins[MAX_NODES][3];
  unsigned count;
};

static bool is_all_logic(const struct operation *op) {
  return is_logic(op->first) && (!op->second || is_logic(op->second));
}

/* v_xad_u32 is an XOR of two of its arguments, and then an add. */
static unsigned logic_arity(const struct operation *op) {
  return is_present(op->arg[2]) && is_all_logic(op) ? 3 : 2;
}

static void grow(const struct function *fn, struct tree *tree) {
  for (unsigned i = 0; i < tree->count; i++) {
    for (unsigned n = 0; n < logic_arity(&tree->nodes[i]); n++) {
      struct operation *next = &tree->nodes[tree->count];
      bool feeds = tree->count < MAX_NODES &&
                   read_feeder(fn, tree->nodes[i].ref, tree->nodes[i].arg[n], next) &&
                   is_all_logic(next) && next->alu == tree->nodes->alu;
      tree->feeders[i][n] = feeds ? tree->count++ : 0;
      tree->origins[i][n] = copied_from(fn, tree->nodes[i].arg[n]);
    }
  }
}

/* Some nodes of a tree, as a function of what they read. */
struct cut {
  unsigned chosen, reached; /* a bit for each node */
  MIROperand inputs[INPUTS];
  unsigned input_count; /* more than INPUTS where they do not fit */
  const struct plan *plan;
};

static uint8_t table_of_input(struct cut *cut, MIROperand op) {
  if (is_imm(op) && (op.imm == 0 || op.imm == -1))
    return op.imm;
  for (unsigned n = 0; n < INPUTS; n++) {
    if (n == cut->input_count)
      cut->inputs[cut->input_count++] = op;
    if (same_operand(cut->inputs[n], op))
      return input_tables[n];
  }
  cut->input_count = INPUTS + 1;
  return 0;
}

static uint8_t table_of_node(const struct tree *tree, struct cut *cut, unsigned i) {
  const struct operation *op = &tree->nodes[i];
  uint8_t args[3] = {0};
  cut->reached |= 1u << i;
  for (unsigned n = 0; n < logic_arity(op); n++) {
    unsigned feeder = tree->feeders[i][n];
    args[n] = feeder && (cut->chosen >> feeder & 1) ? table_of_node(tree, cut, feeder)
                                                    : table_of_input(cut, tree->origins[i][n]);
  }
  return evaluate(op->first, is_all_logic(op) ? op->second : 0, op->table, args);
}

/* ---- The rules ---- */

static bool follow_plan(struct edit *edit, const struct operation *root, const struct cut *cut) {
  const struct plan *plan = cut->plan;
  MIROperand choices[CHOICES] = {[ZEROS] = imm_operand(0), [ONES] = imm_operand(-1)};
  for (unsigned n = 0; n < INPUTS; n++)
    choices[n] = n < cut->input_count ? cut->inputs[n] : imm_operand(0);
  struct operation ops[MAX_STEPS + 1];
  unsigned count = 0;
  for (const struct step *step = plan->steps; count < MAX_STEPS && count < plan->length;
       step++, count++) {
    ops[count] = (struct operation){step->form.first, step->form.second, .table = plan->table};
    for (unsigned n = 0; n < step->form.arity; n++)
      ops[count].arg[n] = choices[step->args[n]];
    if (count + is_all_logic(root) < plan->length)
      choices[EARLIER] = ops[count].dst = new_result(edit->fn, root->alu);
  }
  MIROperand result = choices[count ? EARLIER : plan->steps->args[0]];
  if (!is_all_logic(root))
    ops[count++] = (struct operation){root->second, .arg = {result, root->arg[2]}};
  return count ? compute_in_steps(edit, root, ops, count)
               : build_move(edit, root->ref, root->dst, result) && retire(edit, root->ref);
}

/* v_bitop3 fuses nearly every tree, and each keeps all three of its inputs live to its end. */
static bool may_cost_registers(struct function *fn) {
  return !has_registers_to_spare(fn) || (has_opcode(fn, V_BITOP3_B32_e64) && fills_its_share(fn));
}

static bool is_logic_of_logic(struct function *fn, MIRInstrRef ref) {
  return may_be_fed(fn, ref, OPERATORS(OP_AND, OP_TABLE), OPERATORS(OP_AND, OP_TABLE));
}

/* v_xor_b32 t, a, b
 * v_xor_b32 d, t, c          ->    v_xor3_b32 d, a, b, c
 *
 * v_xor_b32 t, a, b
 * v_and_b32 u, a, b                v_xor_b32 t, a, b
 * v_and_or_b32 d, t, c, u    ->    v_bfi_b32 d, t, c, a */
static bool fuse_logic(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  struct tree tree;
  const struct operation *root = tree.nodes;
  tree.count = 1;
  if (!read_operation(fn, in->ref, tree.nodes))
    return false;
  grow(fn, &tree);
  struct cut best = {0};
  int best_gain = 0;
  for (unsigned chosen = 3; chosen < 1u << tree.count; chosen += 2) {
    struct cut cut = {.chosen = chosen};
    uint8_t table = table_of_node(&tree, &cut, 0);
    if (cut.input_count > INPUTS || cut.reached != chosen)
      continue;
    int instrs = __builtin_popcount(chosen) - !is_all_logic(root);
    cut.plan = plan_for(fn, root->alu, table, instrs - best_gain);
    if (cut.plan) {
      best = cut;
      best_gain = instrs - cut.plan->length;
    }
  }
  return best.plan && !(root->alu == VECTOR && may_cost_registers(fn)) &&
         follow_plan(edit, root, &best);
}

/* s_mov_b32 k.lo, 0
 * s_or_b64 d, x, k     ->    s_or_b32 d.hi, x.hi, k.hi, and d.lo is x.lo */
static bool half_of_logic(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  struct operation root;
  if (!read_operation(fn, in->ref, &root))
    return false;
  for (unsigned choice = 0; choice < 4; choice++) {
    unsigned n = choice / 2, idle = choice % 2, busy = !idle;
    MIROperand x = root.arg[!n], k = root.arg[n];
    if (!holds(fn, part_of(fn, k, 32 * idle, 32), root.first == OP_AND ? UINT32_MAX : 0))
      continue;
    MIROperand parts[2];
    parts[idle] = copied_from(fn, part_of(fn, x, 32 * idle, 32));
    parts[busy] = new_result(fn, SCALAR);
    struct operation half = {root.first, .alu = SCALAR, .dst = parts[busy],
                             .arg = {copied_from(fn, part_of(fn, x, 32 * busy, 32)),
                                     copied_from(fn, part_of(fn, k, 32 * busy, 32))}};
    if (!build_operation(edit, in->ref, &half))
      return false;
    insert_reg_sequence(edit, in->ref, root.dst, parts, (const unsigned[]){SUB0, SUB1}, 2);
    return retire(edit, in->ref);
  }
  return false;
}

struct rule logic_rules[] = {
    {"fuse-logic", "Compute a bitwise function of three inputs with fewer instructions", EXTRA,
     .traits = IS_VALU | IS_SALU, .prefilter = is_logic_of_logic, .propose = fuse_logic},
    {"half-of-logic", "Leave out the half of a 64-bit AND, OR or XOR that changes nothing", EXTRA,
     OPCODES(S_AND_B64, S_OR_B64, S_XOR_B64), .propose = half_of_logic},
    END_OF_RULES,
};
