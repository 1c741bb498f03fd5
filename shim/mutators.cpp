// All that changes a function.
#include "shim/mutators.h"
#include "shim/wrap.h"

#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineInstrBundle.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetLowering.h>

using namespace llvm;

// ---- Instructions ----

static int64_t globalOffset(const MIROperand &Op) {
  return int32_t(Op.reg) >> FlagBits;
}
static unsigned globalFlags(const MIROperand &Op) {
  return Op.reg % (1U << FlagBits);
}

template <typename T> static T *referent(const MIROperand &Op) {
  return static_cast<T *>(const_cast<void *>(Op.ref));
}

static MachineOperand toLLVM(const MIROperand &Op) {
  switch (Op.kind) {
  case MIRRegister:
    return MachineOperand::CreateReg(Op.reg, Op.def, Op.implicit, Op.kill && !Op.def,
                                     Op.dead && Op.def, Op.undef, Op.early_clobber && Op.def,
                                     Op.subreg, /*isDebug=*/false, /*isInternalRead=*/false,
                                     Op.renamable && Register(Op.reg).isPhysical());
  case MIRImmediate: {
    MachineOperand MO = MachineOperand::CreateImm(Op.imm);
    MO.setTargetFlags(Op.reg);
    return MO;
  }
  case MIRFrameIndex:
    return MachineOperand::CreateFI(Op.imm);
  case MIRGlobalAddress:
    return MachineOperand::CreateGA(referent<GlobalValue>(Op), globalOffset(Op), globalFlags(Op));
  case MIRBasicBlock:
    return MachineOperand::CreateMBB(referent<MachineBasicBlock>(Op), Op.reg);
  case MIRRegisterMask:
    return MachineOperand::CreateRegMask(referent<uint32_t>(Op));
  case MIRSymbol:
    return MachineOperand::CreateMCSymbol(referent<MCSymbol>(Op), Op.reg);
  default:
    return *referent<MachineOperand>(Op);
  }
}

void MIRSetOperand(MIRInstrRef I, unsigned Index, MIROperand Op) {
  MachineOperand &MO = unwrap(I)->getOperand(Index);
  if (Op.kind == MIRImmediate)
    return MO.ChangeToImmediate(Op.imm, Op.reg);
  if (Op.kind == MIRFrameIndex)
    return MO.ChangeToFrameIndex(Op.imm);
  if (Op.kind == MIRGlobalAddress)
    return MO.ChangeToGA(referent<GlobalValue>(Op), globalOffset(Op), globalFlags(Op));
  if (MO.isReg())
    MO.setReg(Op.reg);
  else
    MO.ChangeToRegister(Op.reg, /*isDef=*/false);
  MO.setSubReg(Op.subreg);
  MO.setIsUndef(Op.undef);
  if (MO.isDef())
    MO.setIsDead(Op.dead);
  else
    MO.setIsKill(Op.kill);
  if (MO.getReg().isPhysical())
    MO.setIsRenamable(Op.renamable);
}

void MIRDropOperands(MIRInstrRef I, unsigned Opcode, uint64_t Kept) {
  MachineInstr &MI = *unwrap(I);
  for (unsigned Index = MI.getNumOperands(); Index-- > 0;)
    if (Index >= 64 || !(Kept >> Index & 1))
      MI.removeOperand(Index);
  MI.setDesc(MI.getParent()->getParent()->getSubtarget().getInstrInfo()->get(Opcode));
}

void MIRSetInstr(MIRInstrRef I, unsigned Opcode, const MIROperand *Operands, unsigned Count,
                 unsigned First, uint64_t Kept) {
  MachineInstr &MI = *unwrap(I);
  MachineFunction &MF = *MI.getParent()->getParent();
  SmallVector<MachineOperand, 16> New;
  for (unsigned Index = First; Index < Count; ++Index)
    New.push_back(toLLVM(Operands[Index]));
  MIRDropOperands(I, Opcode, Kept);
  for (const MachineOperand &MO : New)
    MI.addOperand(MF, MO);
  for (unsigned Index = First; Index < Count; ++Index)
    if (Operands[Index].tied && Operands[Index].implicit && !Operands[Index].def)
      MI.tieOperands(0, Index);
}

static MachineBasicBlock::iterator position(MIRBlockRef B, MIRInstrRef Before) {
  return Before ? MachineBasicBlock::iterator(unwrap(Before)) : unwrap(B)->end();
}

MIRInstrRef MIRCreateInstr(MIRBlockRef B, MIRInstrRef Before, unsigned Opcode, MIRInstrRef Origin,
                           bool CopyFlags) {
  MachineFunction &MF = *unwrap(B)->getParent();
  MachineInstr *MI = MF.CreateMachineInstr(MF.getSubtarget().getInstrInfo()->get(Opcode),
                                           unwrap(Origin)->getDebugLoc(),
                                           /*NoImplicit=*/true);
  if (CopyFlags) {
    MI->setFlags(unwrap(Origin)->getFlags());
    MI->cloneMemRefs(MF, *unwrap(Origin));
  }
  unwrap(B)->insert(position(B, Before), MI);
  return wrap(MI);
}

void MIRMoveInstr(MIRInstrRef I, MIRBlockRef B, MIRInstrRef Before) {
  unwrap(B)->splice(position(B, Before), unwrap(I)->getParent(), unwrap(I));
}

void MIREraseInstr(MIRInstrRef I) {
  unwrap(I)->eraseFromParent();
}

MIRInstrRef MIRCloseBundle(MIRInstrRef Empty, MIRInstrRef Last) {
  auto First = std::next(unwrap(Empty)->getIterator());
  unwrap(Empty)->eraseFromParent();
  finalizeBundle(*First->getParent(), First, std::next(unwrap(Last)->getIterator()));
  return wrap(&*std::prev(First));
}

void MIRDropPoisonFlags(MIRInstrRef I) {
  unwrap(I)->clearFlags(MachineInstr::NoUWrap | MachineInstr::NoSWrap | MachineInstr::IsExact |
                        MachineInstr::Disjoint | MachineInstr::NoUSWrap);
}

void MIRDropNoSignedZeros(MIRInstrRef I) {
  unwrap(I)->clearFlag(MachineInstr::FmNsz);
}

void MIRExpandPseudo(MIRInstrRef I) {
  MachineInstr &MI = *unwrap(I);
  MI.getMF()->getSubtarget().getTargetLowering()->EmitInstrWithCustomInserter(MI, MI.getParent());
}

void MIRAddFrameAccess(MIRInstrRef I, int Index) {
  MachineFunction &MF = *unwrap(I)->getMF();
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  auto Kind = unwrap(I)->mayStore() ? MachineMemOperand::MOStore : MachineMemOperand::MOLoad;
  unwrap(I)->addMemOperand(MF, MF.getMachineMemOperand(MachinePointerInfo::getFixedStack(MF, Index),
                                                       Kind, Frame.getObjectSize(Index),
                                                       Frame.getObjectAlign(Index)));
}

// ---- Registers ----

void MIRAddLiveIn(MIRBlockRef B, unsigned Reg) {
  unwrap(B)->addLiveIn(Reg);
}

void MIRSetRegisterClass(MIRFunctionRef F, unsigned Reg, int Class) {
  unwrap(F)->getRegInfo().setRegClass(
      Reg, unwrap(F)->getSubtarget().getRegisterInfo()->getRegClass(Class));
}

void MIRReplaceRegister(MIRFunctionRef F, unsigned From, unsigned To) {
  unwrap(F)->getRegInfo().replaceRegWith(From, To);
}

void MIRClearKillFlags(MIRFunctionRef F, unsigned Reg) {
  unwrap(F)->getRegInfo().clearKillFlags(Reg);
}

void MIRSetHint(MIRFunctionRef F, unsigned Reg, unsigned Hint) {
  unwrap(F)->getRegInfo().setRegAllocationHint(Reg, 0, Hint);
}
