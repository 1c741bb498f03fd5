#include "core/analysis/cost.h"
#include "core/isa/legal.h"

/* Outside loops, a slot is worth this many bytes. The scalar unit works beside the vector unit. */
enum { VECTOR_SLOT_BYTES = 12, OTHER_SLOT_BYTES = 4 };

/* As in LLVM's scheduling models. */
static int vector_slots(const struct function *fn, unsigned opcode) {
  if (has_trait(opcode, IS_TRANSCENDENTAL))
    return 4;
  /* gfx90a and its successors multiply, and work on 64 bits, at the full rate. */
  if (fn->generation == GFX9 && has_feature(fn, FEATURE_gfx90a_insts))
    return 1;
  if (opcode_in(opcode,
                OPCODES(V_MUL_LO_U32_e64, V_MUL_HI_U32_e64, V_MUL_HI_I32_e64, V_MAD_U64_U32_e64,
                        V_MAD_I64_I32_e64, V_MAD_U64_U32_gfx11_e64, V_MAD_I64_I32_gfx11_e64)))
    return 4;
  return opcode_in(opcode, OPCODES(V_LSHLREV_B64_e64, V_LSHLREV_B64_pseudo_e32,
                                   V_LSHLREV_B64_pseudo_e64, V_LSHRREV_B64_e64, V_ASHRREV_I64_e64))
             ? 2
             : 1;
}

static struct cost cost_of_moves(const struct function *fn, MIROperand dst) {
  bool is_scalar = is_sgpr(fn, dst);
  unsigned width = is_scalar || (is_vgpr(fn, dst) && has_opcode(fn, V_MOV_B64_e32)) ? 64 : 32;
  int count = (int)((bits_of(fn, dst) + width - 1) / width);
  return (struct cost){is_scalar ? 0 : count, is_scalar ? count : 0, 4 * count};
}

struct cost cost_of(const struct function *fn, const struct instr *in) {
  bool is_allocated = fn->is.no_virtual_registers;
  if (in->opcode == COPY && !is_allocated && (banks_of(fn, in->dst) & banks_of(fn, in->src[0])))
    return (struct cost){0};
  if (in->opcode == COPY || in->opcode == V_MOV_B64_PSEUDO)
    return cost_of_moves(fn, in->dst);
  if (has_trait(in->opcode, IS_META | IS_VARIADIC))
    return (struct cost){0};
  int bytes = (int)instr_size(fn, in);
  if (!is_allocated && has_trait(in->opcode, HAS_SHORT_FORM) && !has_modifiers(in))
    bytes -= 4;
  return has_trait(in->opcode, IS_VALU) ? (struct cost){vector_slots(fn, in->opcode), 0, bytes}
                                        : (struct cost){0, 1, bytes};
}

bool is_improvement(const struct function *fn, struct cost more, int loop_slots) {
  int slots = more.vector_slots + more.other_slots;
  if (!loop_slots && !more.vector_slots && !more.other_slots)
    return more.bytes < 0;
  if (more.bytes && optimizes_for_size(fn))
    return more.bytes < 0;
  if (loop_slots)
    return loop_slots < 0;
  int worth =
      VECTOR_SLOT_BYTES * more.vector_slots + OTHER_SLOT_BYTES * more.other_slots + more.bytes;
  return worth ? worth < 0 : slots < 0;
}
