// The entry point that LLVM's plugin loader asks for. The machine passes do not need it: see
// load.c.
#include "core/isa/opt-out.h"
#include "plugin/host-checks.h"

#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

using namespace llvm;

namespace {

struct OptOutPass : PassInfoMixin<OptOutPass> {
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    if (M.getTargetTriple().isAMDGCN())
      read_opt_out_annotations(wrap(&M));
    return PreservedAnalyses::all();
  }
};

// lld splits a module for its threads and gives the annotations to one part only, so they must
// become attributes before code generation starts.
void addIRPasses(PassBuilder &Builder) {
  auto Add = [](ModulePassManager &Passes, OptimizationLevel) { Passes.addPass(OptOutPass()); };
  Builder.registerPipelineStartEPCallback(Add);
  Builder.registerFullLinkTimeOptimizationEarlyEPCallback(Add);
}

} // namespace

extern "C" [[gnu::visibility("default")]] PassPluginLibraryInfo llvmGetPassPluginInfo() {
  check_llvm_host();
  return {LLVM_PLUGIN_API_VERSION, "gcnpasses", GCN_VERSION, addIRPasses};
}
