/* A pseudo names its carries as lane masks, but the scalar unit takes and gives a carry in SCC. */
#include "core/analysis/lanes.h"
#include "passes/carry/carry.h"
#include "passes/carry/links.h"
#include "passes/carry/scc.h"
#include "passes/carry/sources.h"

/* Whether a `mask` that is the same in all lanes active at `at` is zero when they are false. The
 * bits of other lanes may hold anything, but the vector unit clears them in what it writes. */
static bool is_zero_when_false(struct function *fn, MIRInstrRef at, MIROperand mask) {
  MIRInstrRef ref = mask_def(fn, mask);
  if (!ref)
    return false;
  struct instr def;
  read_instr(fn, ref, &def);
  return spreads_scc(ref) ||
         (has_trait(def.opcode, IS_VALU) && is_present(def.sdst) && same_lanes(fn, ref, at));
}

static void load_scc(struct edit *edit, MIRInstrRef at, MIROperand carry) {
  struct function *fn = edit->fn;
  MIROperand mask = as_lane_mask(edit, at, carry);
  struct instr test = {.opcode = fn->wave32 ? S_CMP_LG_U32 : S_CMP_LG_U64,
                       .src = {mask, imm_operand(0)}};
  if (!is_zero_when_false(fn, at, mask)) {
    test.opcode = fn->wave32 ? S_AND_B32 : S_AND_B64;
    test.dst = new_register(fn, fn->wave32 ? RC_SReg_32 : RC_SReg_64);
    test.src[1] = reg_operand(fn->exec);
  } else if (!has_opcode(fn, test.opcode)) {
    test = (struct instr){.opcode = S_OR_B32,
                          .dst = new_register(fn, RC_SReg_32),
                          .src = {part_of(fn, mask, 0, 32), part_of(fn, mask, 32, 32)}};
  }
  insert_before(edit, at, &test);
}

static void spread_scc(struct edit *edit, MIRInstrRef at, MIROperand mask) {
  struct instr spread = {.opcode = bits_of(edit->fn, mask) == 32 ? S_CSELECT_B32 : S_CSELECT_B64,
                         .dst = mask,
                         .src = {imm_operand(-1), imm_operand(0)}};
  insert_before(edit, at, &spread);
}

/*                                           s_cmp_lg_u64 c0, 0     unless c0 is still in SCC
 * s2, c1 = S_ADD_CO_PSEUDO s0, s1, c0   ->  s_addc_u32 s2, s0, s1
 *                                           s_cselect_b64 c1, -1, 0     unless nothing reads c1 */
static bool scalar_carry(struct edit *edit, struct instr *in) {
  struct link link = link_of(in->opcode);
  if (link.takes_carry && !scc_holds(edit->fn, in->ref, in->src[2]))
    load_scc(edit, in->ref, in->src[2]);
  struct instr sum = {
      .opcode = link_opcode(link, SCC_LINK), .dst = in->dst, .src = {in->src[0], in->src[1]}};
  insert_legalized(edit, in->ref, &sum);
  if (!is_virtual(in->sdst) || !is_unused(edit->fn, in->sdst.reg))
    spread_scc(edit, in->ref, in->sdst);
  erase(edit, in->ref);
  erase_if_unused(edit, def_of(edit->fn, in->src[2]));
  return true;
}

struct rule scalar_link_rules[] = {
    {"scalar-carry", "Run a carry or overflow pseudo on the scalar unit, through SCC", REQUIRED,
     PSEUDO_LINKS, .propose = scalar_carry},
    END_OF_RULES,
};
