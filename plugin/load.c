/* What happens when a host opens the library. */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): the C library's switch for RTLD_DEFAULT

#include "plugin/plugin.h"

#include <dlfcn.h>
#include <llvm/Config/llvm-config.h>
#include <stdio.h>
#include <stdlib.h>

/* LLVMGetVersion came with LLVM 16. The global scope does not hold the LLVM that we link until this
 * library is open, so it shows whether the host's own has the function. */
static void check_for_old_llvm(void) {
  void *host = dlopen(NULL, RTLD_LAZY);
  void *any_llvm = dlsym(host, "LLVMContextCreate");
  Dl_info info;
  if (any_llvm && !dlsym(host, "LLVMGetVersion") && dladdr(any_llvm, &info))
    refuse("this plugin is for LLVM %d, and the host has an older one, %s", LLVM_VERSION_MAJOR,
           info.dli_fname);
  dlclose(host);
}

/* The host's LLVM comes before the one that we link. */
static void check_llvm_version(void) {
  check_for_old_llvm();
  void (*get_version)(unsigned *, unsigned *, unsigned *);
  *(void **)&get_version = dlsym(RTLD_DEFAULT, "LLVMGetVersion");
  unsigned major, minor, patch;
  get_version(&major, &minor, &patch);
  if (major != LLVM_VERSION_MAJOR)
    refuse("this plugin is for LLVM %d, and the host has LLVM %u.%u.%u", LLVM_VERSION_MAJOR, major,
           minor, patch);
}

static MIROptionRef passes_option, new_pm_option;

static void warn_of_new_pass_manager(void) {
  if (is_on(ALL_ALTERNATIVES) &&
      (*MIRGetOptionText(passes_option) || MIRGetOptionFlag(new_pm_option)))
    fputs("gcnpasses: warning: the new pass manager cannot run a plugin's machine passes, so none "
          "ran; leave out -enable-new-pm, and use -run-pass in place of -passes\n",
          stderr);
}

/* A plugin that came by -load gets no call between llc's options and its new pass manager, so the
 * warning waits until exit. opt has -passes too, but no -run-pass, and generates no code. */
static void watch_for_new_pass_manager(void) {
  if (!MIRFindOption("run-pass"))
    return;
  passes_option = MIRFindOption("passes");
  new_pm_option = MIRFindOption("enable-new-pm");
  atexit(warn_of_new_pass_manager);
}

__attribute__((constructor)) static void load(void) {
  check_llvm_version();
  add_options();
  register_passes();
  MIROnPipeline(place_passes);
  watch_for_new_pass_manager();
}
