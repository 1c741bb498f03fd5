/* gcn-lower-vector-carry: leaves si-fix-sgpr-copies no carry to move to the vector unit.
 *
 *   llc -load-pass-plugin=libgcnpasses.so -mtriple=amdgcn -run-pass=gcn-lower-vector-carry in.mir
 *
 * The cost that its rules lower is the number of links that cannot get at a term or a carry. */
#include "core/rewrite/edit.h"
#include "core/rewrite/ssa.h"
#include "passes/carry/carry.h"
#include "passes/carry/links.h"
#include "passes/carry/regions.h"
#include "passes/carry/sources.h"
#include "passes/passes.h"

#include <stdlib.h>

static struct rule remedy_rules[] = {
    [USE_VECTOR_UNIT] = {"vector-carry", "Run a carry pseudo with vector terms on the vector unit",
                         .group = REQUIRED},
    [READ_FIRST_LANE] = {"carry-term-from-first-lane",
                         "Keep a carry pseudo scalar by reading a uniform VGPR's first lane",
                         .group = REQUIRED},
    END_OF_RULES,
};

/* A VGPR for a term that has, or is about to have, its home in one. */
static MIROperand vector_term(struct function *fn, MIRInstrRef at, MIROperand term) {
  struct instr copy;
  if (term.subreg || !read_def(fn, term, &copy) || copy.opcode != COPY ||
      !is_virtual(copy.src[0]) || !is_vgpr(fn, copy.src[0]) || bits_of(fn, copy.src[0]) != 32)
    return in_vgpr(fn, at, as_source(term), 32);
  MIRClearKillFlags(fn->ref, copy.src[0].reg);
  return as_source(copy.src[0]);
}

/* s0 = COPY v0                              v_addc_u32_e64 v2, c1, v0, s1, c0
 * s2, c1 = S_ADD_CO_PSEUDO s0, s1, c0   ->  s2 = COPY v2
 *
 * si-fix-sgpr-copies then decides about the users of s2, as it does for any such copy. */
static void use_vector_unit(struct function *fn, const struct choice *choice) {
  struct instr pseudo;
  read_instr(fn, choice->ref, &pseudo);
  struct instr link = pseudo;
  for (unsigned n = 0; n < 2; n++)
    if (choice->exposed[n])
      link.src[n] = vector_term(fn, pseudo.ref, pseudo.src[n]);
  insert_vector_link(fn, pseudo.ref, link);
  erase(fn, pseudo.ref);
  for (unsigned n = 0; n < 2; n++)
    if (choice->exposed[n])
      erase_unused_moves(fn, pseudo.src[n]);
}

static void make_copy_read_first_lane(struct function *fn, MIRInstrRef copy) {
  read_first_lane(fn, copy, MIRGetOperand(copy, 0), MIRGetOperand(copy, 1));
  erase(fn, copy);
}

/* Lets `ref` make its result in VGPRs, and reads those for its users. */
static void read_result(struct function *fn, MIRInstrRef ref) {
  MIROperand result = MIRGetOperand(ref, 0);
  MIROperand made = new_register(fn, class_of(fn, result));
  MIROperand vgprs = new_register(fn, class_in_bank(fn, class_of(fn, result), BANK_VGPR));
  MIRSetOperand(ref, 0, made);
  ref = insert_after(fn, ref, &(struct instr){.opcode = COPY, .dst = vgprs, .src = {made}});
  ref = insert_after(fn, ref, &(struct instr){.opcode = COPY, .dst = result, .src = {vgprs}});
  make_copy_read_first_lane(fn, ref);
}

/* A PHI has no room before it, and v_readfirstlane cannot read half a VGPR. */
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
static void use_first_lane(struct function *fn, MIRInstrRef ref) {
  if (!can_read_sources(fn, ref)) {
    read_result(fn, ref);
    return;
  }
  if (MIRGetOpcode(ref) == COPY) {
    make_copy_read_first_lane(fn, ref);
    return;
  }
  for (unsigned i = 1; i < MIRGetNumOperands(ref); i++) {
    MIROperand op = MIRGetOperand(ref, i);
    if (!op.implicit && is_vector_data(fn, op))
      MIRSetOperand(ref, i, as_scalar(fn, ref, op));
  }
}

static void lower_vector_carries(struct function *fn) {
  apply_rules(fn);

  unsigned count;
  struct choice *choices = choose_remedies(fn, &count);
  for (unsigned i = 0; i < count; i++) {
    rule_fires(fn, &remedy_rules[choices[i].remedy], choices[i].ref);
    if (choices[i].remedy == USE_VECTOR_UNIT)
      use_vector_unit(fn, &choices[i]);
    else
      use_first_lane(fn, choices[i].ref);
  }
  free(choices);
}

const struct pass lower_vector_carry_pass = {
    .name = "gcn-lower-vector-carry",
    .title = "GCN lower vector carries",
    .rules = (struct rule *const[]){mixed_chain_rules, remedy_rules, NULL},
    .run = lower_vector_carries,
};
