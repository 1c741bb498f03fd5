/* A program that uses an LLVM, linked in one way or another.
 *
 *   llvm-host [FILE...] [--ask]
 *
 * It opens the files. --ask then calls the last one's entry point, as clang and lld do. */
#include <dlfcn.h>
#include <llvm-c/Core.h>
#include <string.h>

struct plugin_info {
  void *fields[8];
};

int main(int argc, char **argv) {
  LLVMContextRef context = LLVMContextCreate();
  void *library = NULL;
  for (int i = 1; i < argc; i++) {
    if (library && strcmp(argv[i], "--ask") == 0) {
      struct plugin_info (*entry)(void);
      *(void **)&entry = dlsym(library, "llvmGetPassPluginInfo");
      entry();
      continue;
    }
    library = dlopen(argv[i], RTLD_LAZY);
    if (!library)
      return 2;
  }
  LLVMContextDispose(context);
  return 0;
}
