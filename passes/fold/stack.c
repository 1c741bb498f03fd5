/* Frame indices in the address of a stack access, and sums of one that end up in a VGPR.
 *
 *   %a = V_MOV_B32 %stack.0
 *   SCRATCH_LOAD_DWORD %a      ->    SCRATCH_LOAD_DWORD_SADDR %stack.0 */
#include "core/analysis/lanes.h"
#include "passes/fold/candidates.h"
#include "passes/fold/rules.h"

/* %a = V_MOV_B32 %stack.0;  BUFFER_LOAD_DWORD_OFFEN %a, $scratch, 0  ->  ... %stack.0, $scratch, 0
 * Frame lowering puts the frame's base in soffset, which must be free for it. */
static bool stack_buffer_address(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  if (candidate_slot(fn, in)->name != NAME_vaddr)
    return false;
  const MIROperand *resource = named_operand(in, NAME_srsrc);
  const MIROperand *base = named_operand(in, NAME_soffset);
  if (!is_imm(*base) || base->imm != 0 || resource->reg != function_info(fn)->scratch_resource)
    return false;
  substitute(fn, in);
  return propose_folded(edit, in);
}

/* %a = V_MOV_B32 %stack.0;  SCRATCH_LOAD_DWORD %a  ->  SCRATCH_LOAD_DWORD_SADDR %stack.0 */
static bool stack_scratch_address(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  unsigned name = candidate_slot(fn, in)->name;
  if (name == NAME_vaddr && !named_operand(in, NAME_saddr)) {
    /* From gfx1250 on, cpol can ask for vaddr to be scaled by the size of the access. */
    if (named_operand(in, NAME_cpol)->imm & CPOL_SCALE_OFFSET)
      return false;
    set_named_operand(in, NAME_vaddr, NO_OPERAND);
    in->opcode = related_opcode(in->opcode, SCRATCH_VADDR_TO_SADDR);
  } else if (name != NAME_saddr) {
    return false;
  }
  set_named_operand(in, NAME_saddr, candidate_of(fn)->value);
  return propose_folded(edit, in);
}

struct rule stack_operand_rules[] = {
    {"stack-buffer-address", "Address a buffer access by its frame index", PARITY,
     .traits = IS_BUFFER, FOLDS(stack_buffer_address)},
    {"stack-scratch-address", "Address a scratch access by its frame index", PARITY,
     .traits = IS_SCRATCH, FOLDS(stack_scratch_address)},
    END_OF_RULES,
};

static unsigned vector_form(const struct function *fn, unsigned opcode) {
  switch (opcode) {
  case S_ADD_I32:
    return fn->generation >= GFX9 ? V_ADD_U32_e64 : V_ADD_CO_U32_e64;
  case S_OR_B32:
    return V_OR_B32_e64;
  case S_AND_B32:
    return V_AND_B32_e64;
  default:
    return NO_OPCODE;
  }
}

bool is_stack_sum(const struct function *fn, MIRInstrRef ref) {
  return vector_form(fn, MIRGetOpcode(ref)) != NO_OPCODE &&
         is_frame_index(MIRGetOperand(ref, 1)) != is_frame_index(MIRGetOperand(ref, 2));
}

/* %s = S_ADD_I32 %stack.0, 64;  %v = COPY %s  ->  %v = V_ADD_U32 64, %stack.0 */
static bool stack_sum_to_vector(struct edit *edit, struct instr *copy) {
  struct function *fn = edit->fn;
  MIRInstrRef def = def_of(fn, copy->src[0]);
  if (!def || !is_stack_sum(fn, def))
    return false;
  struct instr sum;
  read_instr(fn, def, &sum);
  /* The vector form runs where the scalar one stood, so it needs the lanes of the copy. */
  if (!is_virtual(copy->dst) || !is_vgpr(fn, copy->dst) || bits_of(fn, copy->dst) != 32 ||
      !sum.scc_dead || !only_use(fn, sum.dst.reg).instr || !same_lanes(fn, sum.ref, copy->ref))
    return false;

  unsigned frame_side = is_frame_index(sum.src[1]);
  MIROperand frame_index = sum.src[frame_side], other = sum.src[!frame_side];
  become(&sum, vector_form(fn, sum.opcode), other, reg_operand(VGPR0));
  sum.dst = copy->dst;
  if (is_literal(fn, other, TYPE_I32))
    sum.opcode = opcode_info(sum.opcode)->short_form;
  if (sum.opcode == V_ADD_CO_U32_e32) {
    if (!is_good_place_for_vcc(sum.ref))
      return false;
    sum.sdst = reg_operand(fn->vcc);
  } else if (sum.opcode == V_ADD_CO_U32_e64) {
    sum.sdst = new_register(fn, fn->wave32 ? RC_SReg_32 : RC_SReg_64);
    set_hint(edit, sum.sdst.reg, fn->vcc);
  }
  sum.sdst.dead = true;
  erase(edit, copy->ref);
  replace(edit, &sum);
  use_frame_index(edit, 1, frame_index);
  return true;
}

struct rule stack_sum_rules[] = {
    {"stack-sum-to-vector", "Compute a sum of a frame index in the VGPR that it is copied to",
     PARITY, .on_request = true, .prepares = true, .propose = stack_sum_to_vector},
    END_OF_RULES,
};
