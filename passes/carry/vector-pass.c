/* gcn-lower-vector-carry: leaves si-fix-sgpr-copies no carry to move to the vector unit.
 *
 *   llc -load-pass-plugin=libgcnpasses.so -mtriple=amdgcn -run-pass=gcn-lower-vector-carry in.mir
 *
 * The cost that its rules lower is the number of links that cannot get at a term or a carry. */
#include "passes/carry/carry.h"
#include "passes/carry/links.h"
#include "passes/carry/regions.h"
#include "passes/carry/sources.h"
#include "passes/passes.h"

static struct rule remedy_rules[] = {
    [USE_VECTOR_UNIT] = {"vector-carry", "Run a carry pseudo with vector terms on the vector unit",
                         .group = REQUIRED},
    [READ_FIRST_LANE] = {"carry-term-from-first-lane",
                         "Keep a carry pseudo scalar by reading a uniform VGPR's first lane",
                         .group = REQUIRED},
    END_OF_RULES,
};

/* A VGPR for a term that has, or is about to have, its home in one. */
static MIROperand vector_term(struct edit *edit, MIRInstrRef at, MIROperand term) {
  struct instr copy;
  if (term.subreg || !read_def(edit->fn, term, &copy) || copy.opcode != COPY ||
      !is_virtual(copy.src[0]) || !is_vgpr(edit->fn, copy.src[0]) ||
      bits_of(edit->fn, copy.src[0]) != 32)
    return in_vgpr(edit, at, as_source(term), 32);
  return as_source(copy.src[0]);
}

/* s0 = COPY v0                              v_addc_u32_e64 v2, c1, v0, s1, c0
 * s2, c1 = S_ADD_CO_PSEUDO s0, s1, c0   ->  s2 = COPY v2
 *
 * si-fix-sgpr-copies then decides about the users of s2, as it does for any such copy. */
static void use_vector_unit(struct edit *edit, const struct choice *choice) {
  struct instr pseudo;
  read_instr(edit->fn, choice->ref, &pseudo);
  struct instr link = pseudo;
  for (unsigned n = 0; n < 2; n++)
    if (choice->exposed[n])
      link.src[n] = vector_term(edit, pseudo.ref, pseudo.src[n]);
  insert_vector_link(edit, pseudo.ref, link);
  erase(edit, pseudo.ref);
  for (unsigned n = 0; n < 2; n++)
    if (choice->exposed[n])
      erase_unused_moves(edit, pseudo.src[n]);
}

static void make_copy_read_first_lane(struct edit *edit, MIRInstrRef copy) {
  read_first_lane(edit, copy, MIRGetOperand(copy, 0), MIRGetOperand(copy, 1));
  erase(edit, copy);
}

/* Lets `ref` make its result in VGPRs, and copies those for its users. */
static void pass_through_vgprs(struct edit *edit, MIRInstrRef ref) {
  struct function *fn = edit->fn;
  MIROperand result = MIRGetOperand(ref, 0);
  MIROperand made = new_register(fn, class_of(fn, result));
  MIROperand vgprs = new_register(fn, class_in_bank(fn, class_of(fn, result), BANK_VGPR));
  set_operand(edit, ref, 0, made);
  insert_after(edit, ref, &(struct instr){.opcode = COPY, .dst = vgprs, .src = {made}});
  insert_after(edit, ref, &(struct instr){.opcode = COPY, .dst = result, .src = {vgprs}});
}

/* A PHI has no room before it, and v_readfirstlane cannot read half a VGPR. Neither concerns a
 * pseudo, whose terms are dwords. */
static bool can_read_sources(const struct function *fn, MIRInstrRef ref) {
  for (unsigned i = 1; i < MIRGetNumOperands(ref); i++) {
    MIROperand op = MIRGetOperand(ref, i);
    unsigned bits = bits_of(fn, op);
    if (is_vector_data(fn, op) && (bits < 32 || (bits > 64 && MIRGetOpcode(ref) != COPY)))
      return false;
  }
  return MIRGetOpcode(ref) != PHI;
}

/* s0 = COPY v0                              v_readfirstlane_b32 s0, v0
 * s1 = s_mul_i32 s0, s0                 ->  s1 = s_mul_i32 s0, s0
 * s2, c0 = S_UADDO_PSEUDO s0, s1            s2, c0 = S_UADDO_PSEUDO s0, s1 */
static void use_first_lane(struct edit *edit, MIRInstrRef ref) {
  if (MIRGetOpcode(ref) == COPY) {
    make_copy_read_first_lane(edit, ref);
    return;
  }
  for (unsigned i = 1; i < MIRGetNumOperands(ref); i++) {
    MIROperand op = MIRGetOperand(ref, i);
    if (!op.implicit && is_vector_data(edit->fn, op))
      set_operand(edit, ref, i, as_scalar(edit, ref, op));
  }
}

static void apply_remedy(struct function *fn, const struct choice *choice) {
  struct rule *rule = &remedy_rules[choice->remedy];
  MIRInstrRef ref = choice->ref;
  if (!can_read_sources(fn, ref)) {
    MIROperand result = MIRGetOperand(ref, 0);
    struct edit *edit = begin_edit(fn, rule, ref);
    pass_through_vgprs(edit, ref);
    commit(edit);
    ref = def_of(fn, result);
  }
  struct edit *edit = begin_edit(fn, rule, ref);
  if (choice->remedy == USE_VECTOR_UNIT)
    use_vector_unit(edit, choice);
  else
    use_first_lane(edit, ref);
  commit(edit);
}

static void lower_vector_carries(struct function *fn) {
  apply_rules(fn);
  unsigned count;
  const struct choice *choices = choose_remedies(fn, &count);
  for (unsigned i = 0; i < count; i++)
    apply_remedy(fn, &choices[i]);
}

const struct pass lower_vector_carry_pass = {
    .name = "gcn-lower-vector-carry",
    .title = "GCN lower vector carries",
    .rules = (struct rule *const[]){mixed_chain_rules, remedy_rules, NULL},
    .run = lower_vector_carries,
};
