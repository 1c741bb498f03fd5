// The stack frame, and symbols as operands.
#include "shim/frame.h"
#include "shim/wrap.h"

#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/MC/MCContext.h>

using namespace llvm;

MIRFrame MIRGetFrame(MIRFunctionRef F) {
  const MachineFrameInfo &Frame = unwrap(F)->getFrameInfo();
  return {unsigned(Frame.getObjectIndexEnd()), Frame.hasStackObjects(), Frame.getStackSize()};
}

MIRFrameObject MIRGetFrameObject(MIRFunctionRef F, int Index) {
  const MachineFrameInfo &Frame = unwrap(F)->getFrameInfo();
  bool Dead = Frame.isDeadObjectIndex(Index);
  return {Dead ? 0 : Frame.getObjectOffset(Index), Dead, Frame.isSpillSlotObjectIndex(Index)};
}

unsigned MIRGetFrameRegister(MIRFunctionRef F) {
  return unwrap(F)->getSubtarget().getRegisterInfo()->getFrameRegister(*unwrap(F));
}

bool MIRWantsRealignment(MIRFunctionRef F) {
  return unwrap(F)->getSubtarget().getRegisterInfo()->shouldRealignStack(*unwrap(F));
}

MIROperand MIRGetSymbol(MIRFunctionRef F, const char *Name) {
  MIROperand Op{};
  Op.kind = MIRSymbol;
  Op.ref = unwrap(F)->getContext().getOrCreateSymbol(Name);
  return Op;
}

const char *MIRGetSymbolName(MIROperand Symbol, size_t *Length) {
  StringRef Name = static_cast<const MCSymbol *>(Symbol.ref)->getName();
  *Length = Name.size();
  return Name.data();
}
