// The backend's objects, which backend.cpp and assembler.cpp share.
#ifndef GCN_ISA_TABLES_TARGET_H
#define GCN_ISA_TABLES_TARGET_H

#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>

struct Backend {
  llvm::Triple GCN{"amdgcn"};
  const llvm::Target *Info = nullptr;
  std::unique_ptr<llvm::MCInstrInfo> Instrs;
  std::unique_ptr<llvm::MCRegisterInfo> Registers;
  std::unique_ptr<llvm::MCSubtargetInfo> Subtarget;
};

const Backend &backend();

#endif
