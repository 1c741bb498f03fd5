/* The C API: reading the function, its blocks and its instructions. */
#include "plugin/api/handles.h"
#include "shim/host.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *GCNGetFunctionName(GCNFunctionRef F) {
  size_t length;
  return LLVMGetValueName2(MIRGetIRFunction(F->fn->ref), &length);
}

const char *GCNGetCPU(GCNFunctionRef F) {
  return MIRGetCPU(F->fn->ref);
}

unsigned GCNGetGeneration(GCNFunctionRef F) {
  return F->fn->generation;
}

unsigned GCNGetWaveSize(GCNFunctionRef F) {
  return F->fn->wave32 ? 32 : 64;
}

bool GCNHasOpcode(GCNFunctionRef F, GCNOpcodeRef Opcode) {
  return has_opcode(F->fn, unwrap_opcode(Opcode));
}

bool GCNIsSSA(GCNFunctionRef F) {
  return F->fn->is.ssa && !F->fn->is.no_virtual_registers;
}

bool GCNIsAllocated(GCNFunctionRef F) {
  return F->fn->is.no_virtual_registers;
}

bool GCNOptimizesForSize(GCNFunctionRef F) {
  return optimizes_for_size(F->fn);
}

void GCNEmitRemark(GCNFunctionRef F, GCNInstrRef I, const char *Format, ...) {
  va_list args;
  va_start(args, Format);
  size_t size = vsnprintf(NULL, 0, Format, args) + 1;
  va_end(args);
  char *message = call_memory(F, size);
  va_start(args, Format);
  vsnprintf(message, size, Format, args);
  va_end(args);
  MIREmitRemark(INSTR(I), F->pass_name, F->pass_name, message, false);
}

/* ---- Blocks ---- */

GCNBlockRef GCNGetFirstBlock(GCNFunctionRef F) {
  return (GCNBlockRef)MIRGetFirstBlock(F->fn->ref);
}

GCNBlockRef GCNGetNextBlock(GCNBlockRef B) {
  return (GCNBlockRef)MIRGetNextBlock(BLOCK(B));
}

GCNBlockRef GCNGetSuccessor(GCNBlockRef B, unsigned Index) {
  return Index < MIRGetNumSuccessors(BLOCK(B)) ? (GCNBlockRef)MIRGetSuccessor(BLOCK(B), Index)
                                               : NULL;
}

GCNBlockRef GCNGetPredecessor(GCNBlockRef B, unsigned Index) {
  return Index < MIRGetNumPredecessors(BLOCK(B)) ? (GCNBlockRef)MIRGetPredecessor(BLOCK(B), Index)
                                                 : NULL;
}

/* ---- Instructions ---- */

GCNInstrRef GCNGetFirstInstr(GCNBlockRef B) {
  return (GCNInstrRef)MIRGetFirstInstr(BLOCK(B));
}

GCNInstrRef GCNGetLastInstr(GCNBlockRef B) {
  return (GCNInstrRef)MIRGetLastInstr(BLOCK(B));
}

GCNInstrRef GCNGetNextInstr(GCNInstrRef I) {
  return (GCNInstrRef)MIRGetNextInstr(INSTR(I));
}

GCNInstrRef GCNGetPreviousInstr(GCNInstrRef I) {
  return (GCNInstrRef)MIRGetPreviousInstr(INSTR(I));
}

GCNBlockRef GCNGetInstrBlock(GCNInstrRef I) {
  return (GCNBlockRef)MIRGetInstrBlock(INSTR(I));
}

GCNOpcodeRef GCNGetOpcode(GCNInstrRef I) {
  return (GCNOpcodeRef)opcode_info(MIRGetOpcode(INSTR(I)));
}

const char *GCNPrintInstr(GCNFunctionRef F, GCNInstrRef I) {
  char *text = MIRPrintInstr(INSTR(I));
  const char *copy = memcpy(call_memory(F, strlen(text) + 1), text, strlen(text) + 1);
  LLVMDisposeMessage(text);
  return copy;
}

bool GCNHasFlag(GCNInstrRef I, GCNInstrFlag Flag) {
  static const MIRInstrFlag flags[] = {[GCNNoFPExcept] = MIRNoFPExcept,
                                       [GCNNoSignedZeros] = MIRNoSignedZeros,
                                       [GCNNoNaNs] = MIRNoNaNs,
                                       [GCNDisjoint] = MIRDisjoint,
                                       [GCNNoUnsignedWrap] = MIRNoUnsignedWrap};
  return MIRGetInstrFlags(INSTR(I)) & flags[Flag];
}

_Static_assert((int)GCNSrc0 == ROLE_SRC0 && (int)GCNMask == ROLE_SDST, "roles convert by a cast");
_Static_assert((int)GCNAbs == MOD_ABS && (int)GCNOpSelHi == MOD_OP_SEL_HI, "and so do modifiers");

enum operand_name name_of_role(GCNRole role) {
  static const enum operand_name names[] = {[GCNVectorAddress] = NAME_vaddr,
                                            [GCNScalarAddress] = NAME_saddr,
                                            [GCNOffset] = NAME_offset,
                                            [GCNData] = NAME_vdata};
  return names[role];
}

GCNOperandRef GCNGetOperand(GCNFunctionRef F, GCNInstrRef I, GCNRole Role) {
  struct instr in;
  read_instr(F->fn, INSTR(I), &in);
  const MIROperand *op =
      Role <= GCNSrc2 ? &in.by_role[Role] : named_operand(&in, name_of_role(Role));
  return op ? wrap_operand(F, *op, in.ref) : NULL;
}

GCNOperandRef GCNGetOperandAt(GCNFunctionRef F, GCNInstrRef I, unsigned Index) {
  return Index < MIRGetNumOperands(INSTR(I))
             ? wrap_operand(F, MIRGetOperand(INSTR(I), Index), INSTR(I))
             : NULL;
}

unsigned GCNGetModifiers(GCNFunctionRef F, GCNInstrRef I, GCNRole Role) {
  struct instr in;
  read_instr(F->fn, INSTR(I), &in);
  if (Role == GCNDst)
    return (in.clamp ? GCNClamp : 0) | (in.omod ? GCNClamp << in.omod : 0);
  return Role >= GCNSrc0 && Role <= GCNSrc2 ? in.mods[Role - GCNSrc0] : 0;
}

bool GCNHasModifiers(GCNFunctionRef F, GCNInstrRef I) {
  struct instr in;
  read_instr(F->fn, INSTR(I), &in);
  return has_modifiers(&in);
}
