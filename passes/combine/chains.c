/* Sums, and chains of any other operator whose terms may come in any order.
 *
 * One instruction takes in two plain terms (v_add3_u32), or one term that it also computes
 * (v_xad_u32). Selection fuses each pair as it meets it, and so leaves instructions half filled. */
#include "passes/combine/combine.h"

enum { MAX_INSTRS = 5, MAX_TERMS = 2 * MAX_INSTRS + 1 };

/* kind(arg[0], arg[1]), or without a kind just arg[0]. */
struct term {
  enum operator_kind kind;
  MIROperand arg[2];
  MIRInstrRef reader;
};

struct chain {
  enum operator_kind kind;
  struct term terms[MAX_TERMS];
  unsigned count;
  unsigned instrs; /* that compute it now */
};

/* ---- Reading ---- */

static enum operator_kind last_operator(const struct operation *op) {
  return op->second ? op->second : op->first;
}

static bool has_fused(const struct function *fn, enum operator_kind first,
                      enum operator_kind second) {
  return opcode_for(fn, &(struct operation){first, second, .alu = VECTOR}) != NO_OPCODE;
}

static void add_terms(struct chain *chain, const struct operation *op) {
  unsigned n = 0;
  if (op->first != chain->kind) {
    chain->terms[chain->count++] = (struct term){op->first, {op->arg[0], op->arg[1]}, op->ref};
    n = 2;
  }
  for (; n < 3 && is_present(op->arg[n]); n++)
    chain->terms[chain->count++] = (struct term){NO_OPERATOR, {op->arg[n]}, op->ref};
  chain->instrs++;
}

/* Puts the terms of one feeder in the place of its result. A feeder with two operands brings a gain
 * nearer. A full one does not, but may lead to one that does. */
static bool grow(const struct function *fn, struct chain *chain) {
  struct operation best = {NO_OPERATOR}, feeder;
  unsigned place = 0;
  for (unsigned i = 0; i < chain->count && (!best.first || best.second); i++) {
    const struct term *term = &chain->terms[i];
    if (term->kind || !read_feeder(fn, term->reader, term->arg[0], &feeder) ||
        feeder.alu != VECTOR || will_absorb(fn, &feeder))
      continue;
    if (feeder.second ? feeder.second == chain->kind && !best.first
                      : has_fused(fn, feeder.first, chain->kind)) {
      best = feeder;
      place = i;
    }
  }
  if (!best.first)
    return false;
  chain->terms[place] = chain->terms[--chain->count];
  add_terms(chain, &best);
  return true;
}

static unsigned fewest_instrs(const struct chain *chain) {
  unsigned plain = 0;
  for (unsigned i = 0; i < chain->count; i++)
    plain += !chain->terms[i].kind;
  return chain->count - plain + plain / 2;
}

/* ---- Building ---- */

static bool is_ready_before(struct function *fn, const struct term *a, const struct term *b) {
  MIRInstrRef first = a->kind ? a->reader : def_of(fn, a->arg[0]);
  MIRInstrRef second = b->kind ? b->reader : def_of(fn, b->arg[0]);
  return second && (!first || precedes(fn, first, second));
}

/* Early terms go first, so that their registers are free soon and nothing waits for a late one. */
static void sort_terms(struct function *fn, struct chain *chain) {
  for (unsigned i = 1; i < chain->count; i++) {
    struct term term = chain->terms[i];
    unsigned j = i;
    for (; j && is_ready_before(fn, &term, &chain->terms[j - 1]); j--)
      chain->terms[j] = chain->terms[j - 1];
    chain->terms[j] = term;
  }
}

/* Stores the operations that take in the terms in their order, and returns their number. `so_far`
 * stands for the result of the operation before. */
static unsigned lay_out(const struct chain *chain, MIROperand so_far, struct operation *steps) {
  unsigned start = 0, count = 0;
  while (start < chain->count && chain->terms[start].kind)
    start++;
  MIROperand total = start < chain->count ? chain->terms[start].arg[0] : NO_OPERAND;
  MIROperand waiting = NO_OPERAND;
  for (unsigned i = 0; i < chain->count; i++) {
    const struct term *term = &chain->terms[i];
    if (i == start)
      continue;
    if (term->kind) {
      steps[count++] = (struct operation){term->kind, is_present(total) ? chain->kind : NO_OPERATOR,
                                          .arg = {term->arg[0], term->arg[1], total}};
    } else if (is_present(waiting)) {
      steps[count++] =
          (struct operation){chain->kind, chain->kind, .arg = {total, waiting, term->arg[0]}};
      waiting = NO_OPERAND;
    } else {
      waiting = term->arg[0];
      continue;
    }
    total = so_far;
  }
  if (is_present(waiting))
    steps[count++] = (struct operation){chain->kind, .arg = {waiting, total}};
  return count;
}

static bool fits(const struct function *fn, struct operation step, MIROperand dst) {
  struct instr in = {0};
  step.dst = dst;
  make_instr(fn, &step, &in);
  return encode_somehow(fn, &in);
}

/* An instruction reads only so many SGPRs and literals. Where too many meet, the first term goes to
 * the end. Returns the number of steps, or 0. */
static unsigned find_steps(const struct function *fn, struct chain *chain, MIROperand dst,
                           struct operation *steps) {
  for (unsigned turn = 0; turn < chain->count; turn++) {
    unsigned count = lay_out(chain, as_source(dst), steps), good = 0;
    while (good < count && fits(fn, steps[good], dst))
      good++;
    if (good == count)
      return count;
    struct term first = chain->terms[0];
    for (unsigned i = 1; i < chain->count; i++)
      chain->terms[i - 1] = chain->terms[i];
    chain->terms[chain->count - 1] = first;
  }
  return 0;
}

/* ---- The rule ---- */

bool may_be_link(struct function *fn, MIRInstrRef ref) {
  enum { LINKS = OPERATORS(OP_AND, OP_XOR) | 1u << OP_SHL | OPERATORS(OP_ADD, OP_MAX_U) };
  return may_be_fed(fn, ref, LINKS, LINKS);
}

/* v_xor_b32 t, a, b
 * v_xor_b32 u, c, d              v_xad_u32 t, a, b, x
 * v_add3_u32 r, x, t, u    ->    v_xad_u32 r, c, d, t */
static bool regroup_chain(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  struct operation root, steps[MAX_INSTRS];
  if (!read_operation(fn, in->ref, &root) ||
      !has_fused(fn, last_operator(&root), last_operator(&root)))
    return false;
  struct chain chain = {last_operator(&root), .count = 0};
  add_terms(&chain, &root);
  while (fewest_instrs(&chain) >= chain.instrs)
    if (chain.instrs == MAX_INSTRS || !grow(fn, &chain))
      return false;
  if (!has_registers_to_spare(fn))
    return false;
  sort_terms(fn, &chain);
  unsigned count = find_steps(fn, &chain, root.dst, steps);
  for (unsigned i = 1; i < count; i++) {
    steps[i - 1].dst = new_result(fn, VECTOR);
    for (unsigned n = 0; n < 3; n++)
      if (same_operand(steps[i].arg[n], root.dst))
        steps[i].arg[n] = steps[i - 1].dst;
  }
  return count && compute_in_steps(edit, &root, steps, count);
}

struct rule chain_rules[] = {
    {"regroup-chain", "Regroup a sum, or a chain of ORs, so that each instruction does two steps",
     EXTRA, .traits = IS_VALU, .prefilter = may_be_link, .propose = regroup_chain},
    END_OF_RULES,
};
