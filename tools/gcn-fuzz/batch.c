#include "batch.h"
#include "generator/generate.h"
#include "launch.h"
#include "mutate.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <string.h>

struct batch batch_slice(struct batch batch, unsigned first, unsigned count) {
  if (count != batch.count)
    batch.bitcode = NULL;
  batch.seeds += first;
  batch.count = count;
  return batch;
}

/* The index of the kernel that llc's messages blame, or that of the middle one. */
static unsigned suspect(struct batch batch, const char *log) {
  g_autoptr(GRegex) name = g_regex_new("\\b" KERNEL_PREFIX "([0-9]+)", G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  if (g_regex_match(name, log, 0, &match)) {
    g_autofree char *seed = g_match_info_fetch(match, 1);
    for (unsigned i = 0; i < batch.count; i++)
      if (batch.seeds[i] == g_ascii_strtoull(seed, NULL, 10))
        return i;
  }
  return batch.count / 2;
}

void batch_split(struct batch batch, const char *log, struct batch parts[BATCH_PARTS]) {
  unsigned blamed = suspect(batch, log);
  const unsigned cuts[] = {0, blamed, blamed + 1, batch.count};
  for (unsigned i = 0; i < BATCH_PARTS; i++)
    parts[i] = batch_slice(batch, cuts[i], cuts[i + 1] - cuts[i]);
}

bool batch_suits_host(struct batch batch) {
  return !batch.originals && target_suits_host(batch.target);
}

/* The data layout is what puts allocas in the stack's address space. */
static void set_device_layout(LLVMModuleRef module, const char *triple) {
  LLVMTargetMachineRef machine =
      LLVMCreateTargetMachine(LLVMGetTargetFromName("amdgcn"), triple, "", "", LLVMCodeGenLevelNone,
                              LLVMRelocDefault, LLVMCodeModelDefault);
  LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
  LLVMSetTarget(module, triple);
  LLVMSetModuleDataLayout(module, layout);
  LLVMDisposeTargetData(layout);
  LLVMDisposeTargetMachine(machine);
}

static LLVMModuleRef read_module(const char *file, GError **error) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMMemoryBufferRef text = NULL;
  LLVMModuleRef module = NULL;
  char *message = NULL;
  if (LLVMCreateMemoryBufferWithContentsOfFile(file, &text, &message) ||
      LLVMParseIRInContext2(context, text, &module, &message) ||
      LLVMVerifyModule(module, LLVMReturnStatusAction, &message)) {
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "cannot read %s: %s", file,
                g_strchomp(message));
    LLVMContextDispose(context);
    module = NULL;
  }
  LLVMDisposeMessage(message);
  LLVMDisposeMemoryBuffer(text);
  return module;
}

LLVMModuleRef batch_module(struct batch batch) {
  const char *file = batch.file;
  if (batch.originals && batch.count > 0)
    file = original_of(batch.originals, batch.seeds[0]);
  if (file) {
    LLVMModuleRef module = read_module(file, NULL);
    if (!module) /* kernel_file_seed() or find_originals() has read it before. */
      g_error("%s changed during the run", file);
    set_device_layout(module, batch.target->triple);
    if (batch.originals)
      mutate_module(module, batch.seeds[0]);
    return module;
  }
  LLVMModuleRef module = LLVMModuleCreateWithNameInContext("gcn-fuzz", LLVMContextCreate());
  set_device_layout(module, batch.target->triple);
  for (unsigned i = 0; i < batch.count; i++)
    generate_kernel(module, batch.target, batch.seeds[i]);
  return module;
}

void batch_module_free(LLVMModuleRef module) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMDisposeModule(module);
  LLVMContextDispose(context);
}

GBytes *batch_bitcode(struct batch batch) {
  if (batch.bitcode)
    return g_bytes_ref(batch.bitcode);
  LLVMModuleRef module = batch_module(batch);
  LLVMMemoryBufferRef buffer = LLVMWriteBitcodeToMemoryBuffer(module);
  GBytes *bitcode = g_bytes_new(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
  LLVMDisposeMemoryBuffer(buffer);
  batch_module_free(module);
  return bitcode;
}

static bool is_entry_point(LLVMValueRef function) {
  unsigned convention = LLVMGetFunctionCallConv(function);
  return convention >= LLVMAMDGPUVSCallConv && convention <= LLVMAMDGPUKERNELCallConv;
}

static bool kernel_seed(LLVMValueRef kernel, guint64 *seed) {
  size_t length;
  const char *name = LLVMGetValueName2(kernel, &length);
  return !LLVMIsDeclaration(kernel) && LLVMCountParams(kernel) == 2 &&
         g_regex_match_simple("^" KERNEL_PREFIX "(0|[1-9][0-9]*)$", name, 0, 0) &&
         g_ascii_string_to_unsigned(name + strlen(KERNEL_PREFIX), 10, 0, UINT32_MAX, seed, NULL);
}

bool kernel_file_seed(const char *file, uint32_t *seed, GError **error) {
  LLVMModuleRef module = read_module(file, error);
  if (!module)
    return false;
  unsigned kernels = 0;
  guint64 number = 0;
  bool valid = false;
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function))
    if (is_entry_point(function))
      valid = kernels++ == 0 && kernel_seed(function, &number);
  batch_module_free(module);
  *seed = (uint32_t)number;
  if (!valid)
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "%s must define one kernel, as in 'amdgpu_kernel void @" KERNEL_PREFIX
                "1(ptr addrspace(1) %%output, ptr addrspace(4) %%input)'",
                file);
  return valid;
}

static bool add_original(const char *path, GPtrArray *paths, GError **error) {
  LLVMModuleRef module = read_module(path, error);
  if (!module)
    return false;
  if (can_mutate(module))
    g_ptr_array_add(paths, g_strdup(path));
  batch_module_free(module);
  return true;
}

static bool add_originals(const char *folder, GPtrArray *paths, GError **error) {
  g_autoptr(GDir) entries = g_dir_open(folder, 0, error);
  bool is_read = entries;
  for (const char *name; is_read && (name = g_dir_read_name(entries));) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (g_str_has_suffix(name, ".bc") || g_str_has_suffix(name, ".ll") ||
        g_str_has_suffix(name, ".llir"))
      is_read = add_original(path, paths, error);
    else if (g_file_test(path, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
      is_read = add_originals(path, paths, error);
  }
  return is_read;
}

static int by_path(const void *left, const void *right) {
  return strcmp(*(const char *const *)left, *(const char *const *)right);
}

GPtrArray *find_originals(const char *folder, GError **error) {
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  if (!add_originals(folder, paths, error))
    return NULL;
  if (paths->len == 0) {
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "%s holds no .bc, .ll or .llir file that defines a function", folder);
    return NULL;
  }
  g_ptr_array_sort(paths, by_path);
  return g_steal_pointer(&paths);
}
