/* Copies that go by renaming.
 *
 *   v1 = COPY v0                 ->  v_add_u32 v2, v0, v3
 *   v_add_u32 v2, v1, v3
 *
 *   v_subrev_u32 v1, 64, v0      ->  v_cmp_gt_u32 vcc, s4, v0
 *   v_cmp_gt_u32 vcc, s4, v0         v_subrev_u32 v0, 64, v0
 *   v0 = COPY v1
 *
 * LLVM's machine-cp leaves the sources of ALU instructions alone, since it cannot tell whether they
 * would still encode. */
#include "core/analysis/lanes.h"
#include "passes/late/late.h"
#include "passes/late/machine-cp.h"
#include "passes/late/readers.h"

static bool copies_dwords(struct function *fn, MIRInstrRef ref) {
  MIROperand dst = MIRGetOperand(ref, 0), value = moved_value(ref);
  /* A reserved VGPR holds values in its inactive lanes too. */
  return shortcut(is_reg(value)) && !value.undef && !MIRIsReserved(fn->ref, value.reg) &&
         bits_of(fn, value) == bits_of(fn, dst) && bits_of(fn, value) >= 32 &&
         !operands_overlap(value, dst);
}

static bool forward_copy(struct edit *edit, struct instr *copy) {
  erase(edit, copy->ref);
  return rename_readers(edit, copy->ref, copy->dst, copy->src[0].reg, NULL) &&
         !widens_between_copies(edit->fn, copy->ref);
}

/* The form whose addend need not be its destination. */
static void untie(struct instr *in) {
  static const uint16_t forms[][2] = {{V_FMAC_F32_e32, V_FMA_F32_e64},
                                      {V_MAC_F32_e32, V_MAD_F32_e64},
                                      {V_FMAC_F64_e32, V_FMA_F64_e64},
                                      {V_DOT2C_F32_F16_e32, V_DOT2_F32_F16},
                                      {V_DOT4C_I32_I8_e32, V_DOT4_I32_I8}};
  for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
    if (in->opcode != forms[i][0])
      continue;
    in->opcode = forms[i][1];
    for (unsigned n = 0; n < 3; n++)
      in->mods[n] = has_trait(in->opcode, IS_VOP3P) ? MOD_OP_SEL_HI : 0;
  }
}

/* The search ends at a call, which the commit would let no result cross. */
static MIRInstrRef last_writer(MIRInstrRef ref, MIROperand reg) {
  for (unsigned distance = 0; distance < MAX_READER_DISTANCE && (ref = MIRGetPreviousInstr(ref));
       distance++)
    if (shortcut(has_trait(MIRGetOpcode(ref), IS_CALL)) || writes(ref, reg))
      return ref;
  return NULL;
}

/* Reads the ALU instruction whose result is copied, and gives it the copy's destination. */
static bool retarget(struct function *fn, const struct instr *copy, struct instr *def) {
  MIRInstrRef ref = last_writer(copy->ref, copy->src[0]);
  if (!ref || !is_one_operation(MIRGetOpcode(ref)) || !is_movable(ref) ||
      (copy->dst.reg != fn->exec && MIRIsReserved(fn->ref, copy->dst.reg)))
    return false;
  read_instr(fn, ref, def);
  if (!same_register(def->dst, copy->src[0]) || widens_between_copies(fn, copy->ref))
    return false;
  def->dst = reg_operand(copy->dst.reg);
  untie(def);
  return true;
}

static bool write_copy_early(struct edit *edit, struct instr *copy) {
  struct instr def;
  if (copy->dst.reg == edit->fn->exec || !retarget(edit->fn, copy, &def))
    return false;
  erase(edit, copy->ref);
  return replace(edit, &def) &&
         rename_readers(edit, def.ref, as_source(copy->src[0]), copy->dst.reg, copy->ref);
}

static bool compute_at_copy(struct edit *edit, struct instr *copy) {
  struct instr def;
  if (!retarget(edit->fn, copy, &def))
    return false;
  erase(edit, copy->ref);
  replace(edit, &def);
  move_before(edit, def.ref, copy->ref);
  return true;
}

#define COPIES OPCODES(COPY, S_MOV_B32, S_MOV_B64, V_MOV_B32_e32)

struct rule copy_rules[] = {
    {"forward-copy", "A copy goes if its readers can read its source", EXTRA, COPIES,
     .prefilter = copies_dwords, .propose = forward_copy},
    {"write-copy-early", "An instruction writes the register to which its result is copied", EXTRA,
     COPIES, .prefilter = copies_dwords, .propose = write_copy_early},
    {"compute-at-copy", "An instruction takes the place of the copy that alone reads it", EXTRA,
     COPIES, .prefilter = copies_dwords, .propose = compute_at_copy},
    END_OF_RULES};
