/* Loads an ELF object and applies its relocations, in the place of a linker and a loader.
 * LLVM-C's object reader gives neither addends nor section flags, so this reads the ELF itself. */
#include "object.h"

#include "decode.h"

#include <elf.h>
#include <inttypes.h>
#include <string.h>

enum relocation_type {
  ABS32_LO = 1,
  ABS32_HI,
  ABS64,
  REL32,
  REL64,
  ABS32,
  GOTPCREL,
  GOTPCREL32_LO,
  GOTPCREL32_HI,
  REL32_LO,
  REL32_HI,
};

enum { MAX_IMAGE_SIZE = 1 << 28 };

struct loader {
  struct gcn_object *object;
  const uint8_t *file;
  size_t file_size;
  uint8_t elf_number;
  Elf64_Shdr *sections; /* Copies, whose sh_addr the loader fills in. */
  size_t section_count;
  const Elf64_Shdr *symbol_table;
  char **error;
};

bool set_error(char **error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  *error = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return false;
}

static bool malformed(const struct loader *loader) {
  set_error(loader->error, "the object is truncated or malformed");
  return false;
}

static bool file_holds(const struct loader *loader, uint64_t offset, uint64_t size) {
  return offset <= loader->file_size && size <= loader->file_size - offset;
}

static bool read_section_headers(struct loader *loader) {
  Elf64_Ehdr header = {0};
  if (file_holds(loader, 0, sizeof header))
    memcpy(&header, loader->file, sizeof header);
  if (memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64 ||
      header.e_machine != EM_AMDGPU || header.e_type != ET_REL) {
    set_error(loader->error, "not a relocatable AMDGPU object, as llc -filetype=obj writes");
    return false;
  }
  loader->elf_number = (uint8_t)header.e_flags;
  size_t size = header.e_shnum * sizeof(Elf64_Shdr);
  if (!file_holds(loader, header.e_shoff, size))
    return malformed(loader);
  loader->sections = g_memdup2(loader->file + header.e_shoff, size);
  loader->section_count = header.e_shnum;
  for (size_t i = 0; i < loader->section_count; i++) {
    const Elf64_Shdr *section = &loader->sections[i];
    if (section->sh_type != SHT_NOBITS && !file_holds(loader, section->sh_offset, section->sh_size))
      return malformed(loader);
    if (section->sh_type == SHT_SYMTAB && section->sh_link < loader->section_count)
      loader->symbol_table = section;
  }
  return loader->symbol_table || malformed(loader);
}

/* Appends zeroed space to an image and returns its offset. */
static size_t reserve(GByteArray *image, size_t size, size_t alignment) {
  size_t end = image->len;
  size_t start = (end + alignment - 1) / alignment * alignment;
  g_byte_array_set_size(image, start + size);
  memset(image->data + end, 0, image->len - end);
  return start;
}

static uint8_t *image_at(const struct gcn_object *object, uint64_t address) {
  return address >= VARIABLES_ADDRESS ? object->variables->data + (address - VARIABLES_ADDRESS)
                                      : object->constants->data + (address - CONSTANTS_ADDRESS);
}

static bool place_sections(struct loader *loader) {
  for (size_t i = 0; i < loader->section_count; i++) {
    Elf64_Shdr *section = &loader->sections[i];
    section->sh_addr = 0;
    if (!(section->sh_flags & SHF_ALLOC) || section->sh_size == 0)
      continue;
    bool is_writable = section->sh_flags & SHF_WRITE;
    GByteArray *image = is_writable ? loader->object->variables : loader->object->constants;
    if (MAX(image->len, MAX(section->sh_size, section->sh_addralign)) > MAX_IMAGE_SIZE)
      return set_error(loader->error, "the object needs more than %d bytes", MAX_IMAGE_SIZE);
    section->sh_addr = (is_writable ? VARIABLES_ADDRESS : CONSTANTS_ADDRESS) +
                       reserve(image, section->sh_size, MAX(section->sh_addralign, 4));
    if (section->sh_type != SHT_NOBITS)
      memcpy(image_at(loader->object, section->sh_addr), loader->file + section->sh_offset,
             section->sh_size);
  }
  return true;
}

struct elf_symbol {
  const char *name;
  bool is_defined;
  struct symbol symbol;
};

static bool read_symbol(const struct loader *loader, size_t index, struct elf_symbol *result) {
  Elf64_Sym entry;
  if (index >= loader->symbol_table->sh_size / sizeof entry)
    return malformed(loader);
  memcpy(&entry, loader->file + loader->symbol_table->sh_offset + index * sizeof entry,
         sizeof entry);
  const Elf64_Shdr *strings = &loader->sections[loader->symbol_table->sh_link];
  if (strings->sh_type != SHT_STRTAB || entry.st_name >= strings->sh_size)
    return malformed(loader);
  result->name = (const char *)loader->file + strings->sh_offset + entry.st_name;
  if (!memchr(result->name, 0, strings->sh_size - entry.st_name))
    return malformed(loader);
  bool in_section = entry.st_shndx != SHN_UNDEF && entry.st_shndx < loader->section_count;
  result->is_defined = in_section || entry.st_shndx == SHN_ABS;
  result->symbol = (struct symbol){
      .address = entry.st_value + (in_section ? loader->sections[entry.st_shndx].sh_addr : 0),
      .size = entry.st_size,
      .is_function = ELF64_ST_TYPE(entry.st_info) == STT_FUNC,
  };
  return true;
}

static bool collect_symbols(const struct loader *loader) {
  for (size_t i = 0; i < loader->symbol_table->sh_size / sizeof(Elf64_Sym); i++) {
    struct elf_symbol entry = {0};
    if (!read_symbol(loader, i, &entry))
      return false;
    if (entry.is_defined)
      g_hash_table_insert(loader->object->symbols, g_strdup(entry.name),
                          g_memdup2(&entry.symbol, sizeof entry.symbol));
  }
  return true;
}

/* The global offset table has one entry for each symbol. */
static bool relocate(const struct loader *loader, const Elf64_Shdr *section,
                     const Elf64_Rela *relocation, uint64_t offset_table) {
  unsigned type = ELF64_R_TYPE(relocation->r_info);
  size_t index = ELF64_R_SYM(relocation->r_info);
  size_t size = type == ABS64 || type == REL64 ? 8 : 4;
  struct elf_symbol entry = {0};
  if (!read_symbol(loader, index, &entry))
    return false;
  if (!entry.is_defined)
    return set_error(loader->error, "the object uses the undefined symbol '%s'", entry.name);
  if (type < ABS32_LO || type > REL32_HI)
    return set_error(loader->error, "unknown relocation type %u", type);
  if (section->sh_size < size || relocation->r_offset > section->sh_size - size)
    return malformed(loader);

  uint64_t place = section->sh_addr + relocation->r_offset;
  uint64_t value = entry.symbol.address;
  if (type >= GOTPCREL && type <= GOTPCREL32_HI) {
    value = offset_table + index * sizeof value;
    memcpy(image_at(loader->object, value), &entry.symbol.address, sizeof value);
  }
  value += relocation->r_addend;
  if (type > ABS64 && type != ABS32)
    value -= place;
  if (type == ABS32_HI || type == GOTPCREL32_HI || type == REL32_HI)
    value >>= 32;
  memcpy(image_at(loader->object, place), &value, size);
  return true;
}

static bool apply_relocations(const struct loader *loader) {
  size_t symbol_count = loader->symbol_table->sh_size / sizeof(Elf64_Sym);
  uint64_t offset_table =
      CONSTANTS_ADDRESS + reserve(loader->object->constants, 8 * (symbol_count + 1), 8);
  for (size_t i = 0; i < loader->section_count; i++) {
    const Elf64_Shdr *list = &loader->sections[i];
    if (list->sh_type != SHT_RELA && list->sh_type != SHT_REL)
      continue;
    if (list->sh_info >= loader->section_count)
      return malformed(loader);
    const Elf64_Shdr *section = &loader->sections[list->sh_info];
    if (!section->sh_addr)
      continue;
    if (list->sh_type == SHT_REL)
      return set_error(loader->error, "relocations need the triple amdgcn-amd-amdhsa");
    Elf64_Rela relocation;
    for (size_t at = 0; at + sizeof relocation <= list->sh_size; at += sizeof relocation) {
      memcpy(&relocation, loader->file + list->sh_offset + at, sizeof relocation);
      if (!relocate(loader, section, &relocation, offset_table))
        return false;
    }
  }
  return true;
}

static bool choose_target(const struct loader *loader, const char *cpu) {
  const struct target *target = loader->object->target = find_target(loader->elf_number);
  if (!target)
    return set_error(loader->error, "the interpreter models gfx8 to gfx12, not the object's CPU");
  return !cpu || strcmp(cpu, target->cpu) == 0 ||
         set_error(loader->error, "the object is for %s, not for %s", target->cpu, cpu);
}

struct gcn_object *gcn_object_load(const void *bytes, size_t size, const char *cpu, char **error) {
  struct gcn_object *object = g_new0(struct gcn_object, 1);
  object->constants = g_byte_array_new();
  object->variables = g_byte_array_new();
  object->symbols = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

  struct loader loader = {.object = object, .file = bytes, .file_size = size, .error = error};
  bool loaded = read_section_headers(&loader) && choose_target(&loader, cpu) &&
                place_sections(&loader) && collect_symbols(&loader) && apply_relocations(&loader);
  g_free(loader.sections);
  if (loaded)
    return object;
  gcn_object_free(object);
  return NULL;
}

void gcn_object_free(struct gcn_object *object) {
  if (!object)
    return;
  for (size_t i = 0; i < G_N_ELEMENTS(object->decoders); i++)
    decoder_free(object->decoders[i]);
  g_byte_array_unref(object->constants);
  g_byte_array_unref(object->variables);
  g_hash_table_unref(object->symbols);
  g_free(object);
}

char *describe_code_address(const struct gcn_object *object, uint64_t address) {
  GHashTableIter iterator;
  void *name, *entry;
  g_hash_table_iter_init(&iterator, object->symbols);
  while (g_hash_table_iter_next(&iterator, &name, &entry)) {
    const struct symbol *symbol = entry;
    if (symbol->is_function && address - symbol->address < symbol->size)
      return g_strdup_printf("%s+0x%" PRIx64, (const char *)name, address - symbol->address);
  }
  return g_strdup_printf("0x%" PRIx64, address);
}
