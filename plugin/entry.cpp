// The one symbol that the plugin exports. All the work starts in load.c, when the library is
// opened: hosts that use -load or LLVMLoadLibraryPermanently never call this function.
#include <llvm/Plugins/PassPlugin.h>

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "gcnpasses", GCN_VERSION, [](llvm::PassBuilder &) {}};
}
