/* The plugin adds its passes to the shared libLLVM that it links. If the host generates code with
 * any other LLVM, everything succeeds and the code is stock's, so we look for that other LLVM. */
#include "plugin/host-checks.h"
#include "plugin/messages.h"
#include "plugin/options.h"
#include "plugin/placements.h"
#include "shim/host.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <llvm-c/TargetMachine.h>
#include <llvm/Config/llvm-config.h>
#include <stdlib.h>

/* ---- The loader's view ---- */

const char *path_at(const void *address) {
  Dl_info info;
  return dladdr(address, &info) ? info.dli_fname : "an unknown file";
}

static const char in_this_library;

const char *plugin_path(void) {
  return path_at(&in_this_library);
}

/* Looks in the host's global scope. That does not hold what we link until this library is open. */
static void *host_symbol(const char *name) {
  void *host = dlopen(NULL, RTLD_LAZY);
  void *symbol = dlsym(host, name);
  dlclose(host);
  return symbol;
}

/* Looks in the libLLVM that we link. */
static void *our_symbol(const char *name) {
  void *plugin = dlopen(plugin_path(), RTLD_LAZY | RTLD_NOLOAD);
  void *symbol = dlsym(plugin, name);
  dlclose(plugin);
  return symbol;
}

/* Functions that every LLVM has. A static link may leave out the C interface. */
static const char c_function[] = "LLVMContextCreate";
static const char cxx_function[] = "_ZN4llvm11LLVMContextC1Ev";

static void *our_llvm(void) {
  return our_symbol(c_function);
}

enum { LLVM_IS_FIRST = 1, WE_ARE_FIRST };

static int find_first(struct dl_phdr_info *library, size_t size, void *llvm) {
  (void)size;
  for (unsigned i = 0; i < library->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
    uintptr_t start = library->dlpi_addr + segment->p_vaddr;
    if (segment->p_type == PT_LOAD && (uintptr_t)llvm - start < segment->p_memsz)
      return LLVM_IS_FIRST;
    if (segment->p_type == PT_LOAD && (uintptr_t)&in_this_library - start < segment->p_memsz)
      return WE_ARE_FIRST;
  }
  return 0;
}

/* dladdr() would search all of libLLVM's symbols, which costs as much as our passes on a kernel. */
static bool llvm_came_after_us(void) {
  return dl_iterate_phdr(find_first, our_llvm()) == WE_ARE_FIRST;
}

/* ---- Another LLVM ---- */

#define ADVICE "the plugin needs a host that generates code with the shared library %s"

static void check_version(const void *theirs) {
  void (*get_version)(unsigned *, unsigned *, unsigned *);
  *(void **)&get_version = host_symbol("LLVMGetVersion"); /* LLVM 16 and later */
  if (!get_version)
    refuse("this plugin is for LLVM %d, and the host has an older one, %s", LLVM_VERSION_MAJOR,
           path_at(theirs));
  unsigned major, minor, patch;
  get_version(&major, &minor, &patch);
  if (major != LLVM_VERSION_MAJOR)
    refuse("this plugin is for LLVM %d, and the host has LLVM %u.%u.%u", LLVM_VERSION_MAJOR, major,
           minor, patch);
}

static void check_for_visible_llvm(const char *function) {
  const void *theirs = host_symbol(function);
  if (theirs && theirs != our_symbol(function))
    refuse("the host has its own copy of LLVM, in %s; " ADVICE, path_at(theirs),
           path_at(our_llvm()));
}

/* A host that generates code registers its targets first. */
static bool our_llvm_is_unused(void) {
  return !LLVMGetFirstTarget();
}

static void warn_if_unused(void) {
  if (our_llvm_is_unused())
    give_warning("no pass ran, and any code that %s generated is stock's; " ADVICE,
                 program_invocation_short_name, path_at(our_llvm()));
}

/* An LLVM with hidden symbols cannot be seen, so all we know is that nothing had asked for ours. */
static void check_for_hidden_llvm(bool ours_is_global) {
  if (!llvm_came_after_us())
    return;
  if (ours_is_global) /* by LD_PRELOAD, or by linking: the host has not started yet */
    atexit(warn_if_unused);
  else
    give_warning("%s has not loaded libLLVM, and an LLVM that is linked statically will generate "
                 "stock code; " ADVICE,
                 program_invocation_short_name, path_at(our_llvm()));
}

void check_llvm_host(void) {
  if (llvm_came_after_us() && our_llvm_is_unused())
    refuse("the host has its own copy of LLVM; " ADVICE, path_at(our_llvm()));
}

/* ---- Another copy of the plugin ---- */

static void check_for_other_copy(void) {
  MIROptionRef theirs = MIRFindOption("gcn-passes");
  if (theirs)
    refuse("two copies of the plugin are loaded, %s and %s; name the same file everywhere",
           path_at(MIRGetOptionName(theirs)), plugin_path());
}

/* ---- The new pass manager ---- */

static MIROptionRef passes_option, new_pm_option;

static void warn_of_new_pass_manager(void) {
  if (is_on(ALL_ALTERNATIVES) &&
      (*MIRGetOptionText(passes_option) || MIRGetOptionFlag(new_pm_option)))
    give_warning("the new pass manager cannot run a plugin's machine passes, so none ran; leave "
                 "out -enable-new-pm, and use -run-pass in place of -passes");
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

void check_host(void) {
  const void *visible = host_symbol(c_function);
  if (visible)
    check_version(visible);
  check_for_visible_llvm(c_function);
  check_for_visible_llvm(cxx_function);
  check_for_hidden_llvm(visible);
  check_for_other_copy();
  watch_for_new_pass_manager();
}
