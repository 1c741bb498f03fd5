/* A pseudo names its carries as lane masks, but the scalar unit takes and gives a carry in SCC. */
#include "core/rewrite/edit.h"
#include "core/rewrite/liveness.h"
#include "passes/carry/carry.h"
#include "passes/carry/links.h"
#include "passes/carry/scc.h"
#include "passes/carry/sources.h"

static bool same_lanes_since(const struct function *fn, MIRInstrRef earlier, MIRInstrRef ref) {
  for (unsigned distance = 0; ref && distance < MAX_DISTANCE; distance++) {
    if (writes(ref, reg_operand(fn->exec)))
      return false;
    if (ref == earlier)
      return true;
    ref = MIRGetPreviousInstr(ref);
  }
  return false;
}

/* Whether a `mask` that is the same in all lanes active at `at` is zero when they are false. The
 * bits of other lanes may hold anything, but the vector unit clears them in what it writes. */
static bool is_zero_when_false(const struct function *fn, MIRInstrRef at, MIROperand mask) {
  struct instr def;
  if (!read_mask_def(fn, mask, &def))
    return false;
  return spreads_scc(&def) || (has_trait(def.opcode, IS_VALU) && is_present(def.sdst) &&
                               same_lanes_since(fn, def.ref, at));
}

static void load_scc(struct function *fn, MIRInstrRef at, MIROperand carry) {
  MIROperand mask = as_lane_mask(fn, at, carry);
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
  insert_before(fn, at, &test);
}

static void spread_scc(struct function *fn, MIRInstrRef at, MIROperand mask) {
  struct instr spread = {.opcode = bits_of(fn, mask) == 32 ? S_CSELECT_B32 : S_CSELECT_B64,
                         .dst = mask,
                         .src = {imm_operand(-1), imm_operand(0)}};
  insert_before(fn, at, &spread);
}

/*                                           s_cmp_lg_u64 c0, 0     unless c0 is still in SCC
 * s2, c1 = S_ADD_CO_PSEUDO s0, s1, c0   ->  s_addc_u32 s2, s0, s1
 *                                           s_cselect_b64 c1, -1, 0     unless nothing reads c1 */
static bool scalar_carry(struct function *fn, struct instr *in) {
  if (!may_rewrite(fn, in))
    return false;
  struct link link = link_of(in->opcode);
  if (link.takes_carry) {
    MIRInstrRef source = scc_source_of(fn, in->ref, in->src[2]);
    if (source)
      extend_scc(source, in->ref);
    else
      load_scc(fn, in->ref, in->src[2]);
  }
  struct instr sum = {
      .opcode = link_opcode(link, SCC_LINK), .dst = in->dst, .src = {in->src[0], in->src[1]}};
  insert_legalized(fn, in->ref, &sum);
  spread_scc(fn, in->ref, in->sdst);
  erase(fn, in->ref);
  erase_unused_mask(fn, in->src[2]);
  erase_unused_mask(fn, in->sdst);
  return true;
}

struct rule scalar_link_rules[] = {
    {"scalar-carry", "Run a carry or overflow pseudo on the scalar unit, through SCC", REQUIRED,
     PSEUDO_LINKS, .rewrite = scalar_carry},
    END_OF_RULES,
};
