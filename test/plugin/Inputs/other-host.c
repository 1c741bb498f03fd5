/* Stands in for a program with another LLVM, and opens the plugin. */
#include <dlfcn.h>

void *LLVMContextCreate(void) {
  return 0;
}

#ifdef MAJOR
void LLVMGetVersion(unsigned *major, unsigned *minor, unsigned *patch) {
  *major = MAJOR;
  *minor = 1;
  *patch = 7;
}
#endif

int main(int argc, char **argv) {
  return argc != 2 || !dlopen(argv[1], RTLD_LAZY | RTLD_GLOBAL);
}
