/* Compiles several IR files for one GPU through LLVM-C, with the plugin's passes.
 *
 *   cc compile-modules.c -o compile-modules $(llvm-config-22 --cflags --ldflags --libs)
 *   ./compile-modules libgcnpasses.so gfx1030 -gcn-stats a.ll b.bc    # writes a.ll.o and b.bc.o
 */
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char triple[] = "amdgcn-amd-amdhsa";

static bool report(const char *subject, char *message) {
  fprintf(stderr, "compile-modules: %s: %s\n", subject, message);
  LLVMDisposeMessage(message);
  return false;
}

static LLVMTargetMachineRef create_machine(const char *cpu) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmPrinter();
  LLVMInitializeAMDGPUAsmParser(); /* for inline assembly */
  return LLVMCreateTargetMachine(LLVMGetTargetFromName("amdgcn"), triple, cpu, "",
                                 LLVMCodeGenLevelDefault, LLVMRelocPIC, LLVMCodeModelDefault);
}

static bool emit_object(LLVMTargetMachineRef machine, LLVMModuleRef module, const char *source) {
  size_t size = strlen(source) + sizeof ".o";
  char *path = malloc(size), *error;
  if (!path)
    return report(source, LLVMCreateMessage("out of memory"));
  snprintf(path, size, "%s.o", source);
  LLVMSetTarget(module, triple);
  bool written = !LLVMTargetMachineEmitToFile(machine, module, path, LLVMObjectFile, &error) ||
                 report(path, error);
  free(path);
  return written;
}

static bool compile(LLVMContextRef context, LLVMTargetMachineRef machine, const char *path) {
  char *error;
  LLVMMemoryBufferRef text;
  if (LLVMCreateMemoryBufferWithContentsOfFile(path, &text, &error))
    return report(path, error);
  LLVMModuleRef module;
  bool unreadable = LLVMParseIRInContext2(context, text, &module, &error);
  LLVMDisposeMemoryBuffer(text);
  if (unreadable)
    return report(path, error);
  bool written = emit_object(machine, module, path);
  LLVMDisposeModule(module);
  return written;
}

int main(int argc, const char **argv) {
  int first_file = 3;
  while (first_file < argc && argv[first_file][0] == '-')
    first_file++;
  if (first_file >= argc) {
    fputs("usage: compile-modules PLUGIN CPU [-OPTION...] FILE...\n", stderr);
    return 2;
  }

  /* This is all that the plugin needs: it now joins every amdgcn pipeline of the process. */
  if (LLVMLoadLibraryPermanently(argv[1])) {
    fprintf(stderr, "compile-modules: cannot load %s\n", argv[1]);
    return 1;
  }
  LLVMTargetMachineRef machine = create_machine(argv[2]);

  /* The plugin's options exist once it is loaded. LLVM wants the program's name in front. */
  argv[2] = argv[0];
  LLVMParseCommandLineOptions(first_file - 2, argv + 2, NULL);

  LLVMContextRef context = LLVMContextCreate();
  bool all_compiled = true;
  for (int i = first_file; i < argc; i++)
    all_compiled &= compile(context, machine, argv[i]);
  LLVMContextDispose(context);
  LLVMDisposeTargetMachine(machine);
  return all_compiled ? 0 : 1;
}
