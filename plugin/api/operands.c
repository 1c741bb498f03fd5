/* The C API: making operands, and asking what they are. */
#include "core/isa/constants.h"
#include "plugin/api/handles.h"

void *call_memory(GCNFunctionRef call, size_t size) {
  size = (size + sizeof(max_align_t) - 1) / sizeof(max_align_t) * sizeof(max_align_t);
  if (size > call->memory_left) {
    call->memory_left = size + 4096;
    call->memory = pass_memory(call->fn, call->memory_left, 1);
  }
  call->memory_left -= size;
  call->memory += size;
  return call->memory - size;
}

static GCNOperandRef copy_of(GCNFunctionRef call, struct GCNOpaqueOperand operand) {
  if (!is_present(operand.op))
    return NULL;
  struct GCNOpaqueOperand *handle = call_memory(call, sizeof *handle);
  *handle = operand;
  return handle;
}

GCNOperandRef wrap_operand(GCNFunctionRef call, MIROperand op, MIRInstrRef from) {
  return copy_of(call, (struct GCNOpaqueOperand){op, {from, NULL}});
}

GCNOperandRef GCNGetImmediate(GCNFunctionRef F, int64_t Value) {
  return wrap_operand(F, imm_operand(Value), NULL);
}

static int class_with(const struct function *fn, GCNBank bank, unsigned bits) {
  if (bank == GCNSGPRs)
    return bits == 32    ? RC_SReg_32
           : bits == 64  ? RC_SReg_64
           : bits == 128 ? RC_SGPR_128
           : bits == 256 ? RC_SGPR_256
                         : MIRNoClass;
  for (int i = 0; i < CLASS_COUNT && bank != GCNNoBank; i++)
    if (class_table[i].bits == bits)
      return class_in_bank(fn, i, bank == GCNVGPRs ? BANK_VGPR : BANK_AGPR);
  return MIRNoClass;
}

GCNOperandRef GCNCreateRegister(GCNFunctionRef F, GCNBank Bank, unsigned Bits) {
  int reg_class = class_with(F->fn, Bank, Bits);
  return reg_class == MIRNoClass || GCNIsAllocated(F)
             ? NULL
             : wrap_operand(F, new_register(F->fn, reg_class), NULL);
}

GCNOperandRef GCNGetPart(GCNFunctionRef F, GCNOperandRef Reg, unsigned Offset, unsigned Bits) {
  if (!is_reg(unwrap_operand(Reg)))
    return NULL;
  struct GCNOpaqueOperand part = *Reg;
  part.op = part_of(F->fn, Reg->op, Offset, Bits);
  return copy_of(F, part);
}

GCNOperandRef GCNGetTuple(GCNFunctionRef F, GCNOperandRef Low, GCNOperandRef High) {
  MIROperand low = unwrap_operand(Low), high = unwrap_operand(High);
  unsigned bits = bits_of(F->fn, low);
  int wide = class_with(F->fn, GCNGetBank(F, Low), 2 * bits);
  if (!is_physical(low) || !is_physical(high) || wide == MIRNoClass || Low->from[1] ||
      High->from[1])
    return NULL;
  MIROperand tuple =
      reg_operand(MIRGetSuperRegister(F->fn->ref, low.reg, subreg_at(0, bits), wide));
  return tuple.reg && same_register(part_of(F->fn, tuple, bits, bits), high)
             ? copy_of(F, (struct GCNOpaqueOperand){tuple, {Low->from[0], High->from[0]}})
             : NULL;
}

GCNBank GCNGetBank(GCNFunctionRef F, GCNOperandRef Op) {
  unsigned banks = banks_of(F->fn, unwrap_operand(Op));
  return banks == BANK_SGPR   ? GCNSGPRs
         : banks == BANK_VGPR ? GCNVGPRs
         : banks == BANK_AGPR ? GCNAGPRs
                              : GCNNoBank;
}

unsigned GCNGetBits(GCNFunctionRef F, GCNOperandRef Op) {
  return bits_of(F->fn, unwrap_operand(Op));
}

bool GCNIsVirtual(GCNOperandRef Op) {
  return is_virtual(unwrap_operand(Op));
}

bool GCNIsImmediate(GCNOperandRef Op, int64_t *Value) {
  if (is_imm(unwrap_operand(Op)) && Value)
    *Value = Op->op.imm;
  return is_imm(unwrap_operand(Op));
}

bool GCNIsInlineConstant(GCNFunctionRef F, int32_t Value) {
  return is_inline_value(F->fn, Value, TYPE_I32);
}

bool GCNIsSameOperand(GCNOperandRef A, GCNOperandRef B) {
  return same_operand(unwrap_operand(A), unwrap_operand(B));
}
