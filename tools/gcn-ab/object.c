#include "object.h"

#include "process.h"

#include <elf.h>
#include <llvm-c/Core.h>
#include <llvm-c/Object.h>
#include <string.h>

/* The bit of e_flags that both "any" and "on" set, from LLVM's AMDGPUUsage document. */
enum { XNACK_ANY_OR_ON = 0x100 };

static void read_code_dump(struct object *object, LLVMBinaryRef binary) {
  LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(binary);
  for (; !LLVMObjectFileIsSectionIteratorAtEnd(binary, section); LLVMMoveToNextSection(section))
    if (g_strcmp0(LLVMGetSectionName(section), ".AMDGPU.disasm") == 0)
      object->code_dump = g_strndup(LLVMGetSectionContents(section), LLVMGetSectionSize(section));
  LLVMDisposeSectionIterator(section);
}

static bool has_resource_symbols(const struct object *object, const char *name) {
  g_autofree char *global = g_strconcat(name, ".num_vgpr", NULL);
  g_autofree char *local = g_strconcat(".L", global, NULL);
  return g_hash_table_contains(object->constants, global) ||
         g_hash_table_contains(object->constants, local);
}

/* LLVM-C does not give a symbol's type. A function is a symbol with a size that is in a text
 * section or, where the source has named the section, has resource symbols. */
static void read_symbols(struct object *object, LLVMBinaryRef binary, bool constants_are_known) {
  LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(binary);
  LLVMSymbolIteratorRef symbol = LLVMObjectFileCopySymbolIterator(binary);
  for (; symbol && !LLVMObjectFileIsSymbolIteratorAtEnd(binary, symbol);
       LLVMMoveToNextSymbol(symbol)) {
    const char *name = LLVMGetSymbolName(symbol);
    uint64_t value = LLVMGetSymbolAddress(symbol), size = LLVMGetSymbolSize(symbol);
    LLVMMoveToContainingSection(section, symbol);
    if (LLVMObjectFileIsSectionIteratorAtEnd(binary, section)) {
      g_hash_table_insert(object->constants, g_strdup(name), GSIZE_TO_POINTER(value));
    } else if (constants_are_known && size && value + size <= LLVMGetSectionSize(section) &&
               (g_str_has_prefix(LLVMGetSectionName(section), ".text") ||
                has_resource_symbols(object, name))) {
      struct function_symbol function = {
          g_strdup(name), (const uint8_t *)LLVMGetSectionContents(section) + value, size};
      g_array_append_val(object->functions, function);
    }
  }
  LLVMDisposeSymbolIterator(symbol);
  LLVMDisposeSectionIterator(section);
}

/* Of the names for one address, the function's own comes first: an alias has no resources. */
static int compare_functions(const void *left, const void *right, void *object) {
  const struct function_symbol *first = left, *second = right;
  if (first->code != second->code)
    return first->code < second->code ? -1 : 1;
  return has_resource_symbols(object, second->name) - has_resource_symbols(object, first->name);
}

static void drop_aliases(struct object *object) {
  g_array_sort_with_data(object->functions, compare_functions, object);
  struct function_symbol *functions = (void *)object->functions->data;
  for (unsigned i = object->functions->len; i-- > 1;)
    if (functions[i].code == functions[i - 1].code)
      g_array_remove_index(object->functions, i);
}

static void clear_function_symbol(void *function) {
  g_free(((struct function_symbol *)function)->name);
}

char *object_read(struct object *object, GBytes *file) {
  *object =
      (struct object){.functions = g_array_new(false, false, sizeof(struct function_symbol)),
                      .constants = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  g_array_set_clear_func(object->functions, clear_function_symbol);

  size_t size;
  const Elf64_Ehdr *header = g_bytes_get_data(file, &size);
  if (size < sizeof *header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
      header->e_machine != EM_AMDGPU)
    return g_strdup("llc's output is not an AMDGPU object file");
  object->xnack = header->e_flags & XNACK_ANY_OR_ON;

  process_block_forks();
  LLVMMemoryBufferRef buffer =
      LLVMCreateMemoryBufferWithMemoryRange((const char *)header, size, "llc's output", false);
  char *message = NULL;
  LLVMBinaryRef binary = LLVMCreateBinary(buffer, NULL, &message);
  if (binary) {
    read_code_dump(object, binary);
    read_symbols(object, binary, false);
    read_symbols(object, binary, true);
    drop_aliases(object);
    LLVMDisposeBinary(binary);
  }
  LLVMDisposeMemoryBuffer(buffer);
  process_allow_forks();
  char *error = message ? g_strconcat("cannot read llc's output: ", message, NULL) : NULL;
  LLVMDisposeMessage(message);
  return error;
}

void object_clear(struct object *object) {
  g_array_unref(object->functions);
  g_hash_table_unref(object->constants);
  g_free(object->code_dump);
}
