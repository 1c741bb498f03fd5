/* The 64-bit add and subtract pseudos. Neither kind has a carry-in or a carry-out. */
#include "core/analysis/budget.h"
#include "core/analysis/known-bits.h"
#include "core/analysis/lanes.h"
#include "core/analysis/pressure.h"
#include "passes/carry/carry.h"
#include "passes/carry/links.h"
#include "passes/carry/sources.h"

static MIROperand half_of(const struct function *fn, MIROperand term, unsigned half) {
  return is_imm(term) ? imm32((uint64_t)term.imm >> (32 * half))
                      : part_of(fn, as_source(term), 32 * half, 32);
}

static unsigned opcode_of_def(const struct function *fn, MIROperand op) {
  MIRInstrRef def = def_of(fn, op);
  return def ? MIRGetOpcode(def) : COPY;
}

/* Without the copies on the way, machine-sink would part a scalar load from those that it could be
 * merged with. And in a function that may spill, other live ranges deal the spills anew. */
static bool may_skip_copies(struct function *fn, MIROperand origin) {
  if (is_sgpr(fn, origin) && has_trait(opcode_of_def(fn, origin), MAY_LOAD))
    return false;
  const struct vgpr_pressure *vgprs = vgpr_pressure_of(fn);
  return vgprs->live <= vgprs->available || vgprs->live <= vgprs_at_full_occupancy(fn);
}

/* Where a link can read `part` without a copy: the constant or the register that it was made from.
 * NO_OPERAND if there is none, or if only a copy lets later passes fold what it holds. */
static MIROperand in_place(struct function *fn, MIRInstrRef at, MIROperand part,
                           enum link_form form) {
  /* Before gfx10 a vector link has no room for a literal, nor for an SGPR beside its carry. In a
   * VGPR, si-load-store-opt would miss an offset, and one copy would live on for all links. */
  bool is_cramped = form == MASK_LINK && fn->generation < GFX10;
  MIROperand origin = copied_from(fn, part), constant = constant_in(fn, origin);
  if (is_imm(constant) && (!is_cramped || is_inline_integer(imm32(constant.imm).imm)))
    return imm32(constant.imm);
  if ((is_cramped && is_sgpr(fn, part)) || shortcut(same_operand(origin, part)) ||
      !may_skip_copies(fn, origin))
    origin = part;
  unsigned opcode = opcode_of_def(fn, origin);
  bool is_assembled =
      has_trait(opcode, IS_MOVE) || opcode_in(opcode, OPCODES(REG_SEQUENCE, INSERT_SUBREG));
  return (origin.subreg && is_assembled) || changes_in_divergent_loop(fn, origin, at) ? NO_OPERAND
                                                                                      : origin;
}

/* Stock gives each half of a register a register of its own. */
static MIROperand read_half(struct edit *edit, MIRInstrRef at, MIROperand term, unsigned half,
                            enum link_form form, bool is_direct) {
  struct function *fn = edit->fn;
  MIROperand part = half_of(fn, term, half);
  if (!is_virtual(part))
    return part;
  MIROperand source = is_direct ? in_place(fn, at, part, form) : NO_OPERAND;
  if (is_present(source))
    return source;
  bool scalar = form == SCC_LINK && is_sgpr(fn, part);
  MIROperand copy = new_register(fn, scalar ? RC_SReg_32 : class_of(fn, part));
  insert_copy(edit, at, copy, part);
  return copy;
}

/* A relocation cannot be cut in two, so it goes through registers. */
static MIROperand splittable(struct edit *edit, MIRInstrRef at, MIROperand term) {
  return is_reg(term) || is_imm(term) ? term : in_sgpr(edit, at, term, 64);
}

static void replace_with_one(struct edit *edit, const struct instr *pseudo, unsigned opcode) {
  struct instr whole = {
      .opcode = opcode, .dst = pseudo->dst, .src = {pseudo->src[0], pseudo->src[1]}};
  if (opcode == V_LSHL_ADD_U64_e64) {
    whole.src[2] = whole.src[1];
    whole.src[1] = imm_operand(0);
  }
  insert_legalized(edit, pseudo->ref, &whole);
  erase(edit, pseudo->ref);
}

static void split(struct edit *edit, const struct instr *pseudo, bool subtracts,
                  enum link_form form) {
  struct function *fn = edit->fn;
  struct instr links[2] = {0};
  for (unsigned half = 0; half < 2; half++) {
    links[half].opcode = link_opcode((struct link){form, subtracts, half == 1}, form);
    links[half].dst = new_register(fn, form == SCC_LINK ? RC_SReg_32 : RC_VGPR_32);
  }
  if (form == MASK_LINK) {
    links[0].sdst = links[1].src[2] = new_register(fn, lane_mask_class(fn));
    links[1].sdst = new_register(fn, lane_mask_class(fn));
    links[1].sdst.dead = true;
  }
  MIROperand terms[2];
  for (unsigned n = 0; n < 2; n++)
    terms[n] = splittable(edit, pseudo->ref, pseudo->src[n]);
  bool is_direct = fn->is.optimized && involve_rule(edit, add64_rules);
  for (unsigned i = 0; i < 4; i++) {
    /* In the order of stock's copies. */
    unsigned n = form == SCC_LINK ? i / 2 : i % 2, half = form == SCC_LINK ? i % 2 : i / 2;
    links[half].src[n] = read_half(edit, pseudo->ref, terms[n], half, form, is_direct);
  }
  for (unsigned half = 0; half < 2; half++)
    insert_legalized(edit, pseudo->ref, &links[half]);
  insert_tuple(edit, pseudo->ref, pseudo->dst, (MIROperand[]){links[0].dst, links[1].dst}, 2);
  erase(edit, pseudo->ref);
}

/* S_ADD_U64_PSEUDO s[0:1], s[2:3], s[4:5]  ->  s_add_u32 s0, s2, s4; s_addc_u32 s1, s3, s5
 *                                          or  s_add_nc_u64 s[0:1], s[2:3], s[4:5] */
static bool scalar_add64(struct edit *edit, struct instr *in) {
  bool subtracts = in->opcode == S_SUB_U64_PSEUDO;
  unsigned whole = subtracts ? S_SUB_U64 : S_ADD_U64;
  if (has_opcode(edit->fn, whole))
    replace_with_one(edit, in, whole);
  else
    split(edit, in, subtracts, SCC_LINK);
  return true;
}

/* V_ADD_U64_PSEUDO v[0:1], v[2:3], v[4:5]  ->  v_add_co_u32 v0, c, v2, v4
 *                                              v_addc_u32 v1, dead, v3, v5, c
 *                                          or  v_add_nc_u64 v[0:1], v[2:3], v[4:5]
 *                                          or  v_lshl_add_u64 v[0:1], v[2:3], 0, v[4:5] */
static bool vector_add64(struct edit *edit, struct instr *in) {
  bool subtracts = in->opcode == V_SUB_U64_PSEUDO;
  unsigned whole = subtracts ? V_SUB_U64_e64 : V_ADD_U64_e64;
  if (has_opcode(edit->fn, whole))
    replace_with_one(edit, in, whole);
  else if (!subtracts && has_opcode(edit->fn, V_LSHL_ADD_U64_e64))
    replace_with_one(edit, in, V_LSHL_ADD_U64_e64);
  else
    split(edit, in, subtracts, MASK_LINK);
  return true;
}

struct rule add64_rules[] = {
    {"halves-in-place", "A split 64-bit add reads the halves of its terms without copies",
     .group = EXTRA},
    {"scalar-add64", "Lower a uniform 64-bit add or subtract", REQUIRED,
     OPCODES(S_ADD_U64_PSEUDO, S_SUB_U64_PSEUDO), .propose = scalar_add64},
    {"vector-add64", "Lower a divergent 64-bit add or subtract", REQUIRED,
     OPCODES(V_ADD_U64_PSEUDO, V_SUB_U64_PSEUDO), .propose = vector_add64},
    END_OF_RULES,
};
