// Register classes, physical registers and virtual registers.
#include "shim/registers.h"
#include "shim/wrap.h"

#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>

using namespace llvm;

static MachineRegisterInfo &regInfo(MIRFunctionRef F) {
  return unwrap(F)->getRegInfo();
}

static const TargetRegisterInfo &target(MIRFunctionRef F) {
  return *unwrap(F)->getSubtarget().getRegisterInfo();
}

static const TargetRegisterClass *toClass(MIRFunctionRef F, int ID) {
  return target(F).getRegClass(ID);
}

static int toID(const TargetRegisterClass *Class) {
  return Class ? int(Class->getID()) : MIRNoClass;
}

// ---- Classes ----

int MIRGetOperandClass(MIRFunctionRef F, unsigned Opcode, unsigned Index) {
  const TargetInstrInfo &TII = *unwrap(F)->getSubtarget().getInstrInfo();
  ArrayRef<MCOperandInfo> Operands = TII.get(Opcode).operands();
  return Index < Operands.size() ? TII.getOpRegClassID(Operands[Index]) : int(MIRNoClass);
}

int MIRGetCommonSubClass(MIRFunctionRef F, int A, int B) {
  const TargetRegisterInfo &Target = target(F);
  const TargetRegisterClass *First = Target.getRegClass(A), *Second = Target.getRegClass(B);
  return Second->hasSubClassEq(First) ? A : toID(Target.getCommonSubClass(First, Second));
}

int MIRGetMatchingSuperClass(MIRFunctionRef F, int Super, int Part, unsigned SubReg) {
  return toID(target(F).getMatchingSuperRegClass(toClass(F, Super), toClass(F, Part), SubReg));
}

int MIRGetSubRegisterClass(MIRFunctionRef F, int Class, unsigned SubReg) {
  return toID(target(F).getSubRegisterClass(toClass(F, Class), SubReg));
}

bool MIRClassContains(MIRFunctionRef F, int Class, unsigned Reg) {
  return toClass(F, Class)->contains(Reg);
}

// ---- Physical registers ----

unsigned MIRGetNumRegisters(MIRFunctionRef F) {
  return target(F).getNumRegs();
}

unsigned MIRGetSubRegister(MIRFunctionRef F, unsigned Reg, unsigned SubReg) {
  return target(F).getSubReg(Reg, SubReg);
}

unsigned MIRGetSuperRegister(MIRFunctionRef F, unsigned Reg, unsigned SubReg, int Class) {
  return target(F).getMatchingSuperReg(Reg, SubReg, toClass(F, Class));
}

bool MIRIsReserved(MIRFunctionRef F, unsigned Reg) {
  return regInfo(F).reservedRegsFrozen() && regInfo(F).isReserved(Reg);
}

bool MIRIsConstantRegister(MIRFunctionRef F, unsigned Reg) {
  return target(F).isConstantPhysReg(Reg);
}

bool MIRIsRegisterUsed(MIRFunctionRef F, unsigned Reg) {
  return regInfo(F).isPhysRegUsed(Reg, /*SkipRegMaskTest=*/true);
}

const uint16_t *MIRGetCalleeSavedRegisters(MIRFunctionRef F) {
  return regInfo(F).getCalleeSavedRegs();
}

unsigned MIRGetNumSavedRegisters(MIRFunctionRef F) {
  return unwrap(F)->getFrameInfo().getCalleeSavedInfo().size();
}

unsigned MIRGetSavedRegister(MIRFunctionRef F, unsigned Index) {
  return unwrap(F)->getFrameInfo().getCalleeSavedInfo()[Index].getReg();
}

// ---- Virtual registers ----

unsigned MIRGetNumVirtualRegisters(MIRFunctionRef F) {
  return regInfo(F).getNumVirtRegs();
}

unsigned MIRCreateRegister(MIRFunctionRef F, int Class) {
  return regInfo(F).createVirtualRegister(toClass(F, Class));
}

int MIRGetRegisterClass(MIRFunctionRef F, unsigned Reg) {
  return toID(regInfo(F).getRegClassOrNull(Reg));
}

MIRInstrRef MIRGetUniqueDef(MIRFunctionRef F, unsigned Reg) {
  MachineOperand *Only = regInfo(F).getOneDef(Reg);
  return wrap(Only ? Only->getParent() : regInfo(F).getUniqueVRegDef(Reg));
}

template <typename Range> static unsigned store(Range &&Operands, MIRUse *Uses, unsigned Capacity) {
  unsigned Count = 0;
  for (MachineOperand &MO : Operands) {
    if (Count == Capacity)
      break;
    Uses[Count++] = {wrap(MO.getParent()), MO.getParent()->getOperandNo(&MO)};
  }
  return Count;
}

unsigned MIRGetUses(MIRFunctionRef F, unsigned Reg, MIRUse *Uses, unsigned Capacity) {
  return store(regInfo(F).use_nodbg_operands(Reg), Uses, Capacity);
}

unsigned MIRGetDebugUses(MIRFunctionRef F, unsigned Reg, MIRUse *Uses, unsigned Capacity) {
  auto IsDebug = [](const MachineOperand &MO) { return MO.isDebug(); };
  return store(make_filter_range(regInfo(F).use_operands(Reg), IsDebug), Uses, Capacity);
}

unsigned MIRGetHint(MIRFunctionRef F, unsigned Reg) {
  return regInfo(F).getSimpleHint(Reg);
}
