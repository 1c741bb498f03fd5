/* What happens when a host opens the library. */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): the C library's switch for RTLD_DEFAULT

#include "plugin/plugin.h"

#include <dlfcn.h>
#include <llvm/Config/llvm-config.h>
#include <stdio.h>
#include <stdlib.h>

/* Linking brings in the LLVM that we were built against, so ask for the host's by name: the global
 * scope has it first. */
static void check_llvm_version(void) {
  void (*get_version)(unsigned *, unsigned *, unsigned *);
  *(void **)&get_version = dlsym(RTLD_DEFAULT, "LLVMGetVersion");
  if (!get_version)
    refuse("this plugin is for LLVM %d, and the host has an LLVM older than 16",
           LLVM_VERSION_MAJOR);
  unsigned major, minor, patch;
  get_version(&major, &minor, &patch);
  if (major != LLVM_VERSION_MAJOR)
    refuse("this plugin is for LLVM %d, and the host has LLVM %u.%u.%u", LLVM_VERSION_MAJOR, major,
           minor, patch);
}

/* llc gives a plugin no call between reading its options and running the new pass manager, so this
 * waits until exit. opt has -passes too, but no -run-pass, and generates no code. */
static void warn_of_new_pass_manager(void) {
  if (!MIRHostHasOption("run-pass") || !is_on(ALL_ALTERNATIVES))
    return;
  if (*MIRGetHostOption("passes") || MIRGetHostFlag("enable-new-pm"))
    fputs("gcnpasses: warning: the new pass manager cannot run a plugin's machine passes, so none "
          "ran; leave out -enable-new-pm, and use -run-pass in place of -passes\n",
          stderr);
}

__attribute__((constructor)) static void load(void) {
  check_llvm_version();
  add_options();
  register_passes();
  MIROnPipeline(place_passes);
  atexit(warn_of_new_pass_manager);
}
