#include "measure/object.h"

#include "base/text.h"

#include <string.h>

#define MARK_PREFIX "gcnpasses "

static bool is_linked(const struct object *object) {
  return object->elf.header->e_type != ET_REL;
}

static uint64_t offset_in(const struct object *object, const Elf64_Shdr *section, uint64_t value) {
  return is_linked(object) ? value - section->sh_addr : value;
}

/* A stripped file keeps only the dynamic table. */
static const Elf64_Shdr *symbol_table(const struct elf *elf) {
  const Elf64_Shdr *table = elf_section_named(elf, ".symtab");
  return table ? table : elf_section_named(elf, ".dynsym");
}

static const Elf64_Shdr *section_of(const struct elf *elf, const Elf64_Sym *symbol,
                                    const Elf64_Shdr *long_indices, size_t number) {
  size_t count;
  const uint32_t *indices = elf_entries(elf, long_indices, sizeof *indices, &count);
  if (symbol->st_shndx == SHN_XINDEX && number < count)
    return elf_section(elf, indices[number]);
  return symbol->st_shndx < SHN_LORESERVE ? elf_section(elf, symbol->st_shndx) : NULL;
}

/* `entries` gets the entry points without a size, of which assembly that a person wrote has many.
 */
static void read_symbols(struct object *object, GArray *entries) {
  const struct elf *elf = &object->elf;
  const Elf64_Shdr *table = symbol_table(elf), *indices = elf_section_named(elf, ".symtab_shndx");
  size_t count;
  const Elf64_Sym *symbols = elf_entries(elf, table, sizeof *symbols, &count);
  for (size_t i = 1; i < count; i++) {
    const Elf64_Sym *symbol = &symbols[i];
    const char *name = elf_string(elf, elf_section(elf, table->sh_link), symbol->st_name);
    const Elf64_Shdr *section = section_of(elf, symbol, indices, i);
    if (symbol->st_shndx == SHN_ABS)
      g_hash_table_insert(object->constants, (void *)name, GSIZE_TO_POINTER(symbol->st_value));
    if (!section || section->sh_type == SHT_NOBITS)
      continue;
    uint64_t offset = offset_in(object, section, symbol->st_value);
    if (offset > section->sh_size || symbol->st_size > section->sh_size - offset)
      continue;
    struct symbol found = {name, section->sh_offset + offset, symbol->st_size, section};
    unsigned type = ELF64_ST_TYPE(symbol->st_info);
    bool is_code = section->sh_flags & SHF_EXECINSTR && type != STT_OBJECT;
    if (found.size)
      g_array_append_val(is_code ? object->functions : object->data, found);
    else if (is_code && (type == STT_FUNC || ELF64_ST_BIND(symbol->st_info) != STB_LOCAL))
      g_array_append_val(entries, found);
  }
}

static bool has_resource_symbols(const struct object *object, const char *name) {
  g_autofree char *global = g_strconcat(name, ".num_vgpr", NULL);
  g_autofree char *local = g_strconcat(".L", global, NULL);
  return g_hash_table_contains(object->constants, global) ||
         g_hash_table_contains(object->constants, local);
}

/* Of the names for one place, a function's own comes first: an alias has no resources. */
static int compare_symbols(const void *left, const void *right, void *object) {
  const struct symbol *first = left, *second = right;
  if (first->place != second->place)
    return first->place < second->place ? -1 : 1;
  return has_resource_symbols(object, second->name) - has_resource_symbols(object, first->name);
}

static void sort_without_aliases(struct object *object, GArray *list) {
  g_array_sort_with_data(list, compare_symbols, object);
  struct symbol *symbols = (void *)list->data;
  unsigned kept = 0;
  for (unsigned i = 0; i < list->len; i++)
    if (kept == 0 || symbols[i].place != symbols[kept - 1].place)
      symbols[kept++] = symbols[i];
  g_array_set_size(list, kept);
}

/* Each reaches to the next one, or to the end of its section. */
static void take_entries_as_functions(struct object *object, GArray *entries) {
  sort_without_aliases(object, entries);
  struct symbol *symbols = (void *)entries->data;
  for (unsigned i = 0; i < entries->len; i++) {
    uint64_t end = symbols[i].section->sh_offset + symbols[i].section->sh_size;
    symbols[i].size =
        MIN(end, i + 1 < entries->len ? symbols[i + 1].place : end) - symbols[i].place;
    if (symbols[i].size)
      g_array_append_val(object->functions, symbols[i]);
  }
}

static const struct symbol *symbol_around(const GArray *list, uint64_t place) {
  const struct symbol *symbols = (const void *)list->data;
  for (unsigned low = 0, high = list->len; low < high;) {
    unsigned middle = low + (high - low) / 2;
    if (place < symbols[middle].place)
      high = middle;
    else if (place - symbols[middle].place >= symbols[middle].size)
      low = middle + 1;
    else
      return &symbols[middle];
  }
  return NULL;
}

static const char *name_in(const struct object *object, const Elf64_Shdr *section,
                           uint64_t offset) {
  bool is_code = section->sh_flags & SHF_EXECINSTR;
  const struct symbol *symbol =
      symbol_around(is_code ? object->functions : object->data, section->sh_offset + offset);
  return symbol && symbol->section == section ? symbol->name
                                              : elf_section_name(&object->elf, section);
}

static const Elf64_Shdr *section_at_address(const struct elf *elf, uint64_t address) {
  for (size_t i = 1; i < elf->section_count; i++)
    if (elf->sections[i].sh_flags & SHF_ALLOC &&
        address - elf->sections[i].sh_addr < elf->sections[i].sh_size)
      return &elf->sections[i];
  return NULL;
}

/* A local function is named by its section and an addend. That overshoots the function's start by
 * the few bytes between s_getpc and the relocation, which a very short function does not span. */
static const char *name_of_local(const struct object *object, const Elf64_Shdr *section,
                                 int64_t addend) {
  enum { WORD = 4, LARGEST_OVERSHOOT = 24 };
  for (int64_t start = addend - WORD; start >= MAX(addend - LARGEST_OVERSHOOT, 0); start -= WORD) {
    const struct symbol *function = symbol_around(object->functions, section->sh_offset + start);
    if (function && function->section == section && function->place == section->sh_offset + start)
      return function->name;
  }
  return name_in(object, section, addend);
}

static void read_relocations(struct object *object, const Elf64_Shdr *list) {
  const struct elf *elf = &object->elf;
  const Elf64_Shdr *table = elf_section(elf, list->sh_link);
  const Elf64_Shdr *patched = elf_section(elf, list->sh_info);
  if (!is_linked(object) && !(patched && patched->sh_flags & SHF_EXECINSTR))
    return;
  size_t count, symbol_count;
  const Elf64_Rela *relocations = elf_entries(elf, list, sizeof *relocations, &count);
  const Elf64_Sym *symbols = elf_entries(elf, table, sizeof *symbols, &symbol_count);
  for (const Elf64_Rela *next = relocations; next < relocations + count; next++) {
    size_t number = ELF64_R_SYM(next->r_info);
    if (is_linked(object))
      patched = section_at_address(elf, next->r_offset);
    if (!patched || number == 0 || number >= symbol_count)
      continue;
    const Elf64_Sym *symbol = &symbols[number];
    const Elf64_Shdr *section = elf_section(elf, symbol->st_shndx);
    const char *name = ELF64_ST_TYPE(symbol->st_info) == STT_SECTION && section
                           ? name_of_local(object, section, (int32_t)next->r_addend)
                           : elf_string(elf, elf_section(elf, table->sh_link), symbol->st_name);
    uint64_t place = patched->sh_offset + offset_in(object, patched, next->r_offset);
    g_hash_table_insert(object->relocations, GSIZE_TO_POINTER(place), (void *)name);
  }
}

const char *object_read(struct object *object, GBytes *file) {
  *object = (struct object){.functions = g_array_new(false, false, sizeof(struct symbol)),
                            .data = g_array_new(false, false, sizeof(struct symbol)),
                            .constants = g_hash_table_new(g_str_hash, g_str_equal),
                            .relocations = g_hash_table_new(NULL, NULL)};
  if (!elf_is_amdgpu(file))
    return "it is not an AMDGPU object file";
  const char *problem = elf_open(&object->elf, file);
  if (problem)
    return problem;
  g_autoptr(GArray) entries = g_array_new(false, false, sizeof(struct symbol));
  read_symbols(object, entries);
  /* llc gives every function a size, and its mark on an object is this section. */
  if (object->functions->len == 0 && !elf_section_named(&object->elf, ".AMDGPU.gpr_maximums"))
    take_entries_as_functions(object, entries);
  sort_without_aliases(object, object->functions);
  sort_without_aliases(object, object->data);
  for (size_t i = 1; i < object->elf.section_count; i++)
    if (object->elf.sections[i].sh_type == SHT_RELA)
      read_relocations(object, &object->elf.sections[i]);
  return NULL;
}

void object_clear(struct object *object) {
  g_array_unref(object->functions);
  g_array_unref(object->data);
  g_hash_table_unref(object->constants);
  g_hash_table_unref(object->relocations);
}

const uint8_t *object_code(const struct object *object, const struct symbol *symbol) {
  return object->elf.bytes + symbol->place;
}

const char *object_name_near(const struct object *object, const struct symbol *function,
                             int64_t distance) {
  const Elf64_Shdr *section = function->section;
  uint64_t offset = function->place - section->sh_offset + distance;
  if (is_linked(object)) {
    uint64_t address = section->sh_addr + offset;
    section = section_at_address(&object->elf, address);
    offset = section ? address - section->sh_addr : 0;
  }
  if (!section || offset >= section->sh_size)
    return NULL;
  const char *loaded =
      g_hash_table_lookup(object->relocations, GSIZE_TO_POINTER(section->sh_offset + offset));
  return loaded && g_str_equal(elf_section_name(&object->elf, section), ".got")
             ? loaded
             : name_in(object, section, offset);
}

const char *object_mark(const struct object *object) {
  const Elf64_Shdr *comments = elf_section_named(&object->elf, ".comment");
  g_autoptr(GPtrArray) marks = strings_new();
  for (size_t at = 0; comments && at < comments->sh_size && comments->sh_type != SHT_NOBITS;) {
    const char *comment = elf_string(&object->elf, comments, at);
    if (g_str_has_prefix(comment, MARK_PREFIX))
      strings_add_once(marks, comment);
    at += strlen(comment) + 1;
  }
  g_autofree char *joined = strings_join(marks, "; ");
  return marks->len ? g_intern_string(joined) : NULL;
}
