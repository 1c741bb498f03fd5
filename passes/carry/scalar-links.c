/* A pseudo names its carries as lane masks, but the scalar unit takes and gives a carry in SCC.
 * These rules convert between the two, and leave a carry in SCC where they can. */
#include "passes/carry/carry.h"
#include "passes/carry/links.h"
#include "passes/carry/sources.h"
#include "passes/driver/edit.h"
#include "passes/driver/liveness.h"
#include "passes/driver/ssa.h"

#include <string.h>

enum { MAX_COPIES = 4, MAX_DISTANCE = 64 };

/* Reads the instruction that made the whole of `mask`, looking through copies. */
static bool read_mask_def(const struct function *fn, MIROperand mask, struct instr *def) {
  for (unsigned copies = 0; copies <= MAX_COPIES; copies++) {
    if (mask.subreg || !read_def(fn, mask, def))
      return false;
    if (def->opcode != COPY)
      return true;
    mask = def->src[0];
  }
  return false;
}

/* s_cselect mask, -1, 0 */
static bool spreads_scc(const struct instr *in) {
  return (in->opcode == S_CSELECT_B32 || in->opcode == S_CSELECT_B64) &&
         same_operand(in->src[0], imm_operand(-1)) && same_operand(in->src[1], imm_operand(0));
}

/* ---- A mask whose bit is still in SCC ---- */

/* finalize-isel expands some pseudos, wave reductions among them, into code that changes SCC
 * although they do not say so. */
static bool preserves_scc(MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref);
  if (writes(ref, reg_operand(SCC)))
    return false;
  return opcode_in(opcode, OPCODES(COPY, REG_SEQUENCE, INSERT_SUBREG, IMPLICIT_DEF)) ||
         (layout_of(opcode)->size > 0 && !has_trait(opcode, HAS_SIDE_EFFECTS));
}

/* If SCC just before `at` is what `mask` was spread from, the instruction that set it. */
static MIRInstrRef scc_source_of(const struct function *fn, MIRInstrRef at, MIROperand mask) {
  struct instr spread;
  if (!read_mask_def(fn, mask, &spread) || !spreads_scc(&spread))
    return NULL;
  bool passed_spread = false;
  MIRInstrRef ref = MIRGetPreviousInstr(at);
  for (unsigned distance = 0; ref && distance < MAX_DISTANCE; distance++) {
    if (!preserves_scc(ref))
      return passed_spread && writes(ref, reg_operand(SCC)) ? ref : NULL;
    passed_spread |= ref == spread.ref;
    ref = MIRGetPreviousInstr(ref);
  }
  return NULL;
}

/* Keeps the SCC that `source` sets alive up to `end`. */
static void extend_scc(MIRInstrRef source, MIRInstrRef end) {
  for (MIRInstrRef ref = source; ref != end; ref = MIRGetNextInstr(ref))
    for (unsigned i = 0; i < MIRGetNumOperands(ref); i++) {
      MIROperand op = MIRGetOperand(ref, i);
      if (is_reg(op) && op.reg == SCC && (op.def ? op.dead : op.kill && ref != source)) {
        op.dead = op.kill = false;
        MIRSetOperand(ref, i, op);
      }
    }
}

/* Erases the copies and the s_cselect behind `mask`, as far as nothing else reads them. */
static void erase_unused_mask(struct function *fn, MIROperand mask) {
  struct instr def;
  while (read_def(fn, mask, &def) && is_unused(fn, mask.reg) &&
         (def.opcode == COPY || spreads_scc(&def))) {
    move_debug_values(fn, mask.reg, NO_OPERAND);
    erase(fn, def.ref);
    mask = def.src[0];
  }
}

/* ---- From a mask to SCC and back ---- */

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

/* ---- Other readers of a carry ---- */

static bool is_optnone(const struct function *fn) {
  const char *name = "optnone";
  return LLVMGetEnumAttributeAtIndex(MIRGetIRFunction(fn->ref), LLVMAttributeFunctionIndex,
                                     LLVMGetEnumAttributeKindForName(name, strlen(name))) != NULL;
}

/* s_addc_u32 s1, s1, s3
 * s_cselect_b64 c, -1, 0         s_addc_u32 s1, s1, s3
 * s_and_b64 dead, c, exec    ->  s_cselect_b32 s1, -1, s1
 * s_cselect_b32 s1, -1, s1 */
static bool keep_carry_in_scc(struct function *fn, struct instr *in) {
  if (!same_register(in->src[1], reg_operand(fn->exec)) || !is_virtual(in->dst) ||
      !is_unused(fn, in->dst.reg) || has_extra_operands(in->ref))
    return false;
  MIRInstrRef source = scc_source_of(fn, in->ref, in->src[0]);
  if (!source || is_optnone(fn) || !may_rewrite(fn, in))
    return false;
  extend_scc(source, in->ref);
  move_debug_values(fn, in->dst.reg, NO_OPERAND);
  erase(fn, in->ref);
  erase_unused_mask(fn, in->src[0]);
  return true;
}

struct rule scalar_link_rules[] = {
    {"scalar-carry", "Run a carry or overflow pseudo on the scalar unit, through SCC", REQUIRED,
     PSEUDO_LINKS, .rewrite = scalar_carry},
    {"keep-carry-in-scc", "Read a uniform carry or condition from SCC, not back from a lane mask",
     EXTRA, OPCODES(S_AND_B32, S_AND_B64), .rewrite = keep_carry_in_scc},
    END_OF_RULES,
};
