// Passes, the pipeline, options and diagnostics.
#include "shim/host.h"
#include "shim/wrap.h"

#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/MachineOptimizationRemarkEmitter.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/OptBisect.h>
#include <llvm/PassInfo.h>
#include <llvm/PassRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Signals.h>
#include <llvm/Target/RegisterTargetPassConfigCallback.h>

#include <deque>

using namespace llvm;

struct MIROpaquePipeline {
  TargetMachine &Machine;
  legacy::PassManagerBase &Manager;
  TargetPassConfig &Config;
};

namespace {

struct Registration {
  MIRPass Pass;
  char ID;
};

Registration Registrations[MIRMaxPasses];
size_t RegistrationCount;

class CPass : public MachineFunctionPass {
  const MIRPass &Pass;
  void *State = nullptr;

public:
  explicit CPass(Registration &R) : MachineFunctionPass(R.ID), Pass(R.Pass) {}

  StringRef getPassName() const override { return Pass.title; }

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    // setPreservesCFG() walks the whole pass registry, so all our passes share one answer.
    static const AnalysisUsage PreservesCFG = [] {
      AnalysisUsage Shared;
      Shared.setPreservesCFG();
      return Shared;
    }();
    if (Pass.preserves_cfg)
      Usage = PreservesCFG;
    MachineFunctionPass::getAnalysisUsage(Usage);
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    return !(Pass.optional && skipFunction(MF.getFunction())) &&
           Pass.run(Pass.data, &State, wrap(&MF));
  }

  bool doFinalization(Module &) override {
    Pass.finish(std::exchange(State, nullptr));
    return false;
  }
};

// The registry takes a constructor without arguments, so each pass needs its own.
template <size_t... Index> PassInfo::NormalCtor_t constructor(std::index_sequence<Index...>) {
  const PassInfo::NormalCtor_t All[] = {
      []() -> Pass * { return new CPass(Registrations[Index]); }...};
  return All[RegistrationCount];
}

// Stands in front of the context's gate for as long as one module is being compiled.
class Gate : public ImmutablePass, OptPassGate {
  void (*Start)(LLVMModuleRef);
  bool (*Refuses)(const char *, size_t);
  OptPassGate *Previous = nullptr;

public:
  static char ID;
  Gate(void (*Start)(LLVMModuleRef), bool (*Refuses)(const char *, size_t))
      : ImmutablePass(ID), Start(Start), Refuses(Refuses) {}

  StringRef getPassName() const override { return "GCN gate for replaced passes"; }

  bool doInitialization(Module &M) override {
    Previous = &M.getContext().getOptPassGate();
    if (Refuses)
      M.getContext().setOptPassGate(*this);
    Start(wrap(&M));
    return true;
  }

  bool doFinalization(Module &M) override {
    M.getContext().setOptPassGate(*Previous);
    return false;
  }

  bool isEnabled() const override { return true; }

  bool shouldRunPass(StringRef Name, StringRef Unit) const override {
    return !Refuses(Name.data(), Name.size()) &&
           (!Previous->isEnabled() || Previous->shouldRunPass(Name, Unit));
  }
};
char Gate::ID;

class TextOption : public cl::opt<std::string> {
  void (*Set)(const char *);

  bool handleOccurrence(unsigned, StringRef, StringRef Value) override {
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it ends where its argument does.
    Set(Value.empty() ? "" : Value.data());
    return false;
  }

public:
  TextOption(StringRef Name, StringRef ValueName, StringRef Help, void (*Set)(const char *))
      : opt(Name, cl::value_desc(ValueName), cl::desc(Help)), Set(Set) {}
};

const PassInfo &passNamed(StringRef Name) {
  const PassInfo *Info = PassRegistry::getPassRegistry()->getPassInfo(Name);
  if (!Info)
    reportFatalUsageError("gcnpasses: this LLVM has no pass named " + Name);
  return *Info;
}

} // namespace

// ---- Passes and the pipeline ----

void MIRRegisterPass(MIRPass Pass) {
  static std::deque<PassInfo> Infos;
  if (RegistrationCount == MIRMaxPasses)
    reportFatalInternalError("gcnpasses: raise MIRMaxPasses in the shim");
  Registration &R = Registrations[RegistrationCount];
  R.Pass = Pass;
  PassRegistry::getPassRegistry()->registerPass(
      Infos.emplace_back(Pass.title, Pass.name, &R.ID,
                         constructor(std::make_index_sequence<MIRMaxPasses>()), false, false));
  ++RegistrationCount;
}

bool MIRHasPass(const char *Name) {
  return PassRegistry::getPassRegistry()->getPassInfo(StringRef(Name));
}

void MIROnPipeline(void (*Callback)(MIRPipelineRef P)) {
  // Never destroyed: at exit, LLVM's list of callbacks may be gone before this library is.
  [[maybe_unused]] static const auto *const Registered = new RegisterTargetPassConfigCallback(
      [Callback](TargetMachine &Machine, legacy::PassManagerBase &Manager,
                 TargetPassConfig *Config) {
        MIROpaquePipeline Pipeline{Machine, Manager, *Config};
        Callback(&Pipeline);
      });
}

const char *MIRGetPipelineArch(MIRPipelineRef P) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): these names are string literals.
  return Triple::getArchTypeName(P->Machine.getTargetTriple().getArch()).data();
}

bool MIRPipelineOptimizes(MIRPipelineRef P) {
  return P->Machine.getOptLevel() != CodeGenOptLevel::None;
}

void MIRInsertPassAfter(MIRPipelineRef P, const char *Anchor, const char *Pass) {
  P->Config.insertPass(passNamed(Anchor).getTypeInfo(), passNamed(Pass).getTypeInfo());
}

void MIRInsertPassFirst(MIRPipelineRef P, const char *Pass) {
  P->Manager.add(passNamed(Pass).createPass());
}

void MIRWatchModules(MIRPipelineRef P, void (*Start)(LLVMModuleRef M),
                     bool (*Refuses)(const char *Name, size_t Length)) {
  P->Manager.add(new Gate(Start, Refuses));
}

// ---- Options ----

void MIRAddOption(const char *Name, const char *ValueName, const char *Help,
                  void (*Set)(const char *Value)) {
  static std::deque<TextOption> Options;
  Options.emplace_back(Name, ValueName, Help, Set);
}

void MIRAddFlag(const char *Name, const char *Help, void (*Set)(bool Value)) {
  static std::deque<cl::opt<bool>> Flags;
  Flags.emplace_back(StringRef(Name), cl::desc(Help)).setCallback(Set);
}

MIROptionRef MIRFindOption(const char *Name) {
  return reinterpret_cast<MIROptionRef>(cl::getRegisteredOptions().lookup(Name));
}

const char *MIRGetOptionName(MIROptionRef Option) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): these names are string literals.
  return reinterpret_cast<cl::Option *>(Option)->ArgStr.data();
}

const char *MIRGetOptionText(MIROptionRef Option) {
  return Option ? reinterpret_cast<cl::opt<std::string> *>(Option)->c_str() : "";
}

bool MIRGetOptionFlag(MIROptionRef Option) {
  return Option && *reinterpret_cast<cl::opt<bool> *>(Option);
}

// ---- Diagnostics ----

bool MIRWantsRemarks(MIRFunctionRef F, const char *Group) {
  return MachineOptimizationRemarkEmitter(*unwrap(F), nullptr).allowExtraAnalysis(Group);
}

void MIREmitRemark(MIRInstrRef At, const char *Group, const char *Name, const char *Message,
                   bool Missed) {
  MachineInstr &MI = *unwrap(At);
  auto Emit = [&](auto Remark) {
    Remark << Message;
    MachineOptimizationRemarkEmitter(*MI.getMF(), nullptr).emit(Remark);
  };
  if (Missed)
    Emit(MachineOptimizationRemarkMissed(Group, Name, MI.getDebugLoc(), MI.getParent()));
  else
    Emit(MachineOptimizationRemark(Group, Name, MI.getDebugLoc(), MI.getParent()));
}

void MIREmitError(MIRFunctionRef F, const char *Message) {
  const Function &IR = unwrap(F)->getFunction();
  IR.getContext().diagnose(DiagnosticInfoUnsupported(IR, Message));
}

void MIRRemoveUnfinishedFiles(void) {
  sys::RunInterruptHandlers();
}
