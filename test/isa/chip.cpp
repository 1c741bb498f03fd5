#include "test/isa/chip.h"

#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>

using namespace llvm;

struct MIROpaqueFunction {
  std::unique_ptr<MCSubtargetInfo> Subtarget;
  std::unique_ptr<MCInstrInfo> Instrs;
  std::unique_ptr<MCRegisterInfo> Registers;
  std::unique_ptr<MCAsmInfo> Syntax;
  std::unique_ptr<MCInstPrinter> Printer;
};

MIRFunctionRef ChipCreate(const char *CPU) {
  const Triple GCN("amdgcn");
  std::string Error;
  const Target &T = *TargetRegistry::lookupTarget(GCN, Error);
  auto *Chip = new MIROpaqueFunction;
  Chip->Subtarget.reset(T.createMCSubtargetInfo(GCN, CPU, ""));
  Chip->Instrs.reset(T.createMCInstrInfo());
  Chip->Registers.reset(T.createMCRegInfo(GCN));
  Chip->Syntax.reset(T.createMCAsmInfo(*Chip->Registers, GCN, MCTargetOptions()));
  Chip->Printer.reset(
      T.createMCInstPrinter(GCN, 0, *Chip->Syntax, *Chip->Instrs, *Chip->Registers));
  return Chip;
}

void ChipDispose(MIRFunctionRef Chip) {
  delete Chip;
}

const char *ChipGetMnemonic(MIRFunctionRef Chip, unsigned Opcode) {
  MCInst Instruction;
  Instruction.setOpcode(Opcode);
  return Chip->Printer->getMnemonic(Instruction).first;
}

bool MIRHasFeature(MIRFunctionRef F, unsigned Feature) {
  return F->Subtarget->hasFeature(Feature);
}

MIRProperties MIRGetProperties(MIRFunctionRef) {
  return {};
}
