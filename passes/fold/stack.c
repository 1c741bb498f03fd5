/* Frame indices in the address of a stack access, and sums of one that end up in a VGPR. */

#include "passes/fold/fold.h"

/* %a = V_MOV_B32 %stack.0;  BUFFER_LOAD_DWORD_OFFEN %a, $scratch, 0  ->  ... %stack.0, $scratch, 0
 * Frame lowering puts the frame's base in soffset, which must be free for it. */
static bool stack_buffer_address(struct function *fn, struct instr *in) {
  if (slot_at(in->opcode, offered(fn)->index)->name != NAME_vaddr)
    return false;
  const MIROperand *resource = named_operand(in, NAME_srsrc);
  const MIROperand *base = named_operand(in, NAME_soffset);
  if (!is_imm(*base) || base->imm != 0 || resource->reg != function_info(fn)->scratch_resource)
    return false;
  take_offer(fn, in);
  return true;
}

/* %a = V_MOV_B32 %stack.0;  SCRATCH_LOAD_DWORD %a  ->  SCRATCH_LOAD_DWORD_SADDR %stack.0 */
static bool stack_scratch_address(struct function *fn, struct instr *in) {
  unsigned name = slot_at(in->opcode, offered(fn)->index)->name;
  if (name == NAME_vaddr && !named_operand(in, NAME_saddr)) {
    /* From gfx1250 on, cpol can ask for vaddr to be scaled by the size of the access. */
    if (named_operand(in, NAME_cpol)->imm & CPOL_SCALE_OFFSET)
      return false;
    set_named_operand(in, NAME_vaddr, NO_OPERAND);
    in->opcode = related_opcode(in->opcode, SCRATCH_VADDR_TO_SADDR);
  } else if (name != NAME_saddr) {
    return false;
  }
  set_named_operand(in, NAME_saddr, offered(fn)->value);
  return true;
}

struct rule stack_operand_rules[] = {
    {"stack-buffer-address", "Address a buffer access by its frame index", PARITY,
     .traits = IS_BUFFER, .on_request = true, .edit = stack_buffer_address},
    {"stack-scratch-address", "Address a scratch access by its frame index", PARITY,
     .traits = IS_SCRATCH, .on_request = true, .edit = stack_scratch_address},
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
static bool stack_sum_to_vector(struct function *fn, struct instr *copy) {
  struct instr sum;
  if (!is_virtual(copy->dst) || !is_vgpr(fn, copy->dst) || bits_of(fn, copy->dst) != 32 ||
      !read_def(fn, copy->src[0], &sum) || !is_stack_sum(fn, sum.ref) || !sum.scc_dead ||
      !only_use(fn, sum.dst.reg).instr)
    return false;

  unsigned scalar_result = sum.dst.reg, frame_side = is_frame_index(sum.src[1]);
  MIROperand frame_index = sum.src[frame_side], other = sum.src[!frame_side];
  become(&sum, vector_form(fn, sum.opcode), other, frame_index);
  sum.dst = copy->dst;
  if (is_literal(fn, other, TYPE_I32))
    sum.opcode = opcode_info(sum.opcode)->short_form;
  if (has_trait(sum.opcode, VCC_IS_SDST) && !MIRIsPlainlyDead(sum.ref, VCC, VCC_REACH))
    return false;
  if (sum.opcode == V_ADD_CO_U32_e32 || sum.opcode == V_ADD_CO_U32_e64) {
    sum.sdst = reg_operand(fn->vcc);
    sum.sdst.dead = true;
  }
  /* The frame index becomes a VGPR if it does not fit as it is. */
  struct instr lowered;
  copy_instr(&lowered, &sum);
  lowered.src[1] = reg_operand(VGPR0);
  /* The vector form runs where the scalar one stood, so it needs the lanes of the copy. */
  if (!encodes(fn, &lowered) || !runs_in_same_lanes(sum.ref, copy->ref) || !may_rewrite(fn, copy))
    return false;

  if (sum.opcode == V_ADD_CO_U32_e64) {
    sum.sdst.reg = MIRCreateRegister(fn->ref, fn->wave32 ? RC_SReg_32 : RC_SReg_64);
    MIRSetHint(fn->ref, sum.sdst.reg, fn->vcc);
  }
  erase(fn, copy->ref);
  move_debug_values(fn, scalar_result, copy->dst);
  commit(fn, &sum);
  return true;
}

struct rule stack_sum_rules[] = {
    {"stack-sum-to-vector", "Compute a sum of a frame index in the VGPR that it is copied to",
     PARITY, .on_request = true, .rewrite = stack_sum_to_vector},
    END_OF_RULES,
};
