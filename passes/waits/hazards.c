/* gcn-repair-hazards: the waits and no-ops that LLVM 22 leaves out.
 *
 * Any change of the code or of its registers can bring these hazards about, so the pass runs behind
 * LLVM's own. docs/passes/waits.md gives the sources. */
#include "core/analysis/waits.h"
#include "core/rewrite/edit.h"
#include "passes/passes.h"

static struct instr no_op(unsigned slots) {
  return (struct instr){.opcode = S_NOP, .src = {imm_operand(slots - 1)}};
}

/* Adds a no-op if the VALU can do `conflicts` to `op` in the slot behind `first`. Inline assembly
 * may be a VALU instruction, or empty. */
static bool keep_apart(struct edit *edit, MIRInstrRef first, MIROperand op,
                       bool (*conflicts)(MIRInstrRef, MIROperand)) {
  MIRBlockRef block = MIRGetInstrBlock(first);
  for (MIRInstrRef ref = MIRGetNextInstr(first);; ref = MIRGetNextInstr(ref)) {
    while (!ref && (block = MIRGetNextBlock(block)))
      ref = MIRGetFirstInstr(block);
    if (!ref)
      return false;
    unsigned opcode = MIRGetOpcode(ref);
    if ((has_trait(opcode, IS_VALU) || is_assembly(opcode)) && conflicts(ref, op))
      break;
    if (!has_trait(opcode, IS_META) && !is_assembly(opcode))
      return false;
  }
  struct instr nop = no_op(1);
  return insert_after(edit, first, &nop);
}

/* buffer_store_dwordx4 v[2:5], v0, s[0:3], s5 offen        buffer_store_dwordx4 v[2:5], ...
 * v_lshlrev_b32 v2, 1, v0                             ->   s_nop 0
 *                                                          v_lshlrev_b32 v2, 1, v0 */
static bool nop_behind_store(struct edit *edit, struct instr *in) {
  const MIROperand *data = named_operand(in, NAME_vdata);
  return data && bits_of(edit->fn, *data) > 64 && keep_apart(edit, in->ref, *data, writes);
}

/* v_fma_mixhi_f16 v0, v1, v2, v3        v_fma_mixhi_f16 v0, v1, v2, v3
 * v_pk_add_f16 v0, v0, v4          ->   s_nop 0
 *                                       v_pk_add_f16 v0, v0, v4 */
static bool nop_behind_high_half(struct edit *edit, struct instr *in) {
  return keep_apart(edit, in->ref, in->dst, reads_or_writes);
}

/* ---- A 64-bit shift by the last VGPR of the wave ---- */

/* A wave gets its VGPRs eight at a time. */
static bool may_be_last_vgpr(const struct function *fn, MIROperand op) {
  return is_vgpr(fn, op) && (op.reg - VGPR0) % 8 == 7 &&
         (op.reg == VGPR255 || !MIRIsRegisterUsed(fn->ref, op.reg + 1));
}

static MIROperand pair_at(const struct function *fn, unsigned low) {
  return reg_operand(MIRGetSuperRegister(fn->ref, low, SUB0, RC_VReg_64_Align2));
}

static void exchange_pairs(struct edit *edit, MIRInstrRef at, bool is_after, unsigned a,
                           unsigned b) {
  for (unsigned n = 0; n < 2; n++) {
    struct instr swap = {.opcode = V_SWAP_B32,
                         .dst = reg_operand(a + n),
                         .sdst = reg_operand(b + n),
                         .src = {reg_operand(b + n), reg_operand(a + n)}};
    swap.src[0].undef = swap.src[1].undef = true;
    (is_after ? insert_after : insert_before)(edit, at, &swap);
  }
}

/* With no register to spare, the amount's pair changes places with another. LLVM's waits and no-ops
 * know nothing of that one, so all that is under way has to end first. */
static bool shift_in_borrowed_pair(struct edit *edit, struct instr *in) {
  enum { LONGEST_NO_OP = 16 };
  struct function *fn = edit->fn;
  unsigned own = in->src[0].reg - 1,
           borrowed = operands_overlap(in->dst, reg_operand(VGPR0)) ? VGPR0 + 2 : VGPR0;
  struct instr wait = {.opcode = S_WAITCNT, .src = {imm_operand(0)}}, nop = no_op(LONGEST_NO_OP);
  insert_before(edit, in->ref, &wait);
  insert_before(edit, in->ref, &nop);
  insert_before(edit, in->ref, &nop);
  exchange_pairs(edit, in->ref, false, own, borrowed);
  exchange_pairs(edit, in->ref, true, own, borrowed);
  insert_after(edit, in->ref, &nop);
  keeps_value(edit, pair_at(fn, own).reg);
  keeps_value(edit, pair_at(fn, borrowed).reg);
  if (operands_overlap(in->dst, in->src[0]))
    in->dst = in->src[1] = pair_at(fn, borrowed);
  in->src[0] = reg_operand(borrowed + 1);
  return replace(edit, in);
}

/* v_lshlrev_b64 v[2:3], v7, v[0:1]   ->   v_mov_b32 v2, v7
 *                                         v_lshlrev_b64 v[2:3], v2, v[0:1] */
static bool move_shift_amount(struct edit *edit, struct instr *in) {
  if (!may_be_last_vgpr(edit->fn, in->src[0]))
    return false;
  if (operands_overlap(in->dst, in->src[1]))
    return shift_in_borrowed_pair(edit, in);
  MIROperand low = part_of(edit->fn, reg_operand(in->dst.reg), 0, 32);
  insert_before(
      edit, in->ref,
      &(struct instr){.opcode = V_MOV_B32_e32, .dst = low, .src = {as_source(in->src[0])}});
  in->src[0] = low;
  return replace(edit, in);
}

/* ---- VCC from both units, on gfx120x ---- */

static struct rule vcc_rules[] = {
    {"wait-for-merged-vcc", "A scalar write of VCC is awaited before its value leaves the block",
     .group = REQUIRED},
    END_OF_RULES};

/* The scalar instruction whose VCC leaves the block, or NULL. */
static MIRInstrRef last_scalar_write(MIRBlockRef block) {
  MIRInstrRef ref = listed_live_out(block, units_of_register(VCC)) ? MIRGetLastInstr(block) : NULL;
  while (ref && !writes(ref, reg_operand(VCC)))
    ref = MIRGetPreviousInstr(ref);
  return ref && has_trait(MIRGetOpcode(ref), IS_SALU) ? ref : NULL;
}

/* bb.1: v_cmp_eq_u32 vcc_lo, 0, v5
 * bb.2: s_or_b32 vcc_lo, s0, s1          ->   s_wait_alu depctr_sa_sdst(0) behind it
 * bb.3: s_and_saveexec_b32 s0, vcc_lo
 * A scalar read ends the hazard of a vector write. Where paths have joined, LLVM has it end both.
 */
static void wait_for_merged_vcc(struct function *fn) {
  enum { SCALAR_WRITES = 0xff9e };
  FOR_EACH_BLOCK(block, fn) {
    MIRInstrRef write = last_scalar_write(block);
    if (!write)
      continue;
    struct edit *edit = begin_edit(fn, vcc_rules, write);
    insert_after(edit, write,
                 &(struct instr){.opcode = S_WAITCNT_DEPCTR, .src = {imm_operand(SCALAR_WRITES)}});
    commit(edit);
  }
}

static struct rule rules[] = {
    {"nop-behind-store", "A wide buffer store gets the slot that it needs to read its data",
     REQUIRED, .traits = IS_BUFFER, .propose = nop_behind_store},
    {"nop-behind-high-half", "The result of v_fma_mixhi_f16 gets the slot that it needs to arrive",
     REQUIRED, OPCODES(V_FMA_MIXHI_F16), .propose = nop_behind_high_half},
    {"move-shift-amount", "A 64-bit shift takes its amount from another VGPR than the wave's last",
     REQUIRED, OPCODES(V_LSHLREV_B64_e64, V_LSHRREV_B64_e64, V_ASHRREV_I64_e64),
     .propose = move_shift_amount},
    END_OF_RULES};

static void repair_hazards(struct function *fn) {
  if (has_feature(fn, FEATURE_gfx940_insts))
    apply_rules(fn);
  if (waits_for_pairs(fn))
    wait_for_merged_vcc(fn);
}

const struct pass repair_hazards_pass = {"gcn-repair-hazards", "GCN repair hazards",
                                         (struct rule *const[]){rules, vcc_rules, NULL},
                                         .run = repair_hazards};
