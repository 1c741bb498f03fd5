/* LLVM-C's object reader gives neither addends nor section flags, so this reads the ELF itself. */
#include "elf-loader.h"

#include <elf.h>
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
  RELATIVE64 = 13,
};

enum {
  MAX_IMAGE_SIZE = 1 << 28,
  MAX_UNDEFINED_SYMBOLS = 1 << 13,
  METADATA_NOTE = 32,
  SECTION_OF_LDS = 0xff00, /* Such a symbol's value is its alignment. */
};

struct loader {
  struct gcn_object *object;
  const uint8_t *file;
  size_t file_size;
  Elf64_Ehdr header;
  Elf64_Shdr *sections; /* Copies, with their addresses on the device, or 0 if not loaded. */
  const Elf64_Shdr *symbol_table;
  uint64_t offset_table;
  char **error;
};

static bool malformed(const struct loader *loader) {
  set_error(loader->error, "the object is truncated or malformed");
  return false;
}

static bool file_holds(const struct loader *loader, uint64_t offset, uint64_t size) {
  return offset <= loader->file_size && size <= loader->file_size - offset;
}

static bool is_linked(const struct loader *loader) {
  return loader->header.e_type == ET_DYN;
}

static bool read_header(struct loader *loader) {
  Elf64_Ehdr *header = &loader->header;
  if (loader->file_size < SELFMAG || memcmp(loader->file, ELFMAG, SELFMAG) != 0)
    return set_error(loader->error, "not an AMDGPU object, as llc -filetype=obj or ld.lld writes");
  if (!file_holds(loader, 0, sizeof *header))
    return malformed(loader);
  memcpy(header, loader->file, sizeof *header);
  if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_machine != EM_AMDGPU ||
      (header->e_type != ET_REL && !is_linked(loader)))
    return set_error(loader->error, "an ELF file, but not an AMDGPU object");
  loader->object->os_abi = header->e_ident[EI_OSABI];
  loader->object->target = find_target((uint8_t)header->e_flags);
  return loader->object->target ||
         set_error(loader->error, "the interpreter models gfx8 to gfx12, not the object's CPU");
}

static bool read_section_headers(struct loader *loader) {
  size_t count = loader->header.e_shnum;
  if (!file_holds(loader, loader->header.e_shoff, count * sizeof(Elf64_Shdr)))
    return malformed(loader);
  loader->sections = g_memdup2(loader->file + loader->header.e_shoff, count * sizeof(Elf64_Shdr));
  for (size_t i = 0; i < count; i++) {
    const Elf64_Shdr *section = &loader->sections[i];
    if (section->sh_type != SHT_NOBITS && !file_holds(loader, section->sh_offset, section->sh_size))
      return malformed(loader);
    /* A stripped object has only the dynamic table. */
    if (section->sh_type == SHT_SYMTAB || (section->sh_type == SHT_DYNSYM && !loader->symbol_table))
      loader->symbol_table = section;
  }
  return loader->symbol_table || malformed(loader);
}

static const char *string_at(const struct loader *loader, size_t table, size_t offset) {
  if (table >= loader->header.e_shnum)
    return NULL;
  const Elf64_Shdr *strings = &loader->sections[table];
  if (strings->sh_type != SHT_STRTAB || offset >= strings->sh_size)
    return NULL;
  const char *text = (const char *)loader->file + strings->sh_offset + offset;
  return memchr(text, 0, strings->sh_size - offset) ? text : NULL;
}

static void read_notes(const struct loader *loader, const Elf64_Shdr *section) {
  const uint8_t *notes = loader->file + section->sh_offset;
  Elf64_Nhdr note;
  for (uint64_t at = 0; at + sizeof note <= section->sh_size;) {
    memcpy(&note, notes + at, sizeof note);
    at += sizeof note + ((uint64_t)note.n_namesz + 3) / 4 * 4;
    if (note.n_type == METADATA_NOTE && at + note.n_descsz <= section->sh_size &&
        !loader->object->metadata)
      loader->object->metadata = g_bytes_new(notes + at, note.n_descsz);
    at += ((uint64_t)note.n_descsz + 3) / 4 * 4;
  }
}

/* Sections */

/* Makes an image at least `size` bytes long, with zeros. */
static void extend(GByteArray *image, size_t size) {
  size_t end = image->len;
  if (size <= end)
    return;
  g_byte_array_set_size(image, size);
  memset(image->data + end, 0, size - end);
}

static size_t aligned_end(const GByteArray *image, size_t alignment) {
  return (image->len + alignment - 1) / alignment * alignment;
}

/* NULL unless the object has all `size` bytes. */
static uint8_t *image_at(const struct gcn_object *object, uint64_t address, size_t size) {
  bool is_variable = address >= object->variables_address;
  const GByteArray *image = is_variable ? object->variables : object->constants;
  uint64_t offset = address - (is_variable ? object->variables_address : CONSTANTS_ADDRESS);
  return offset <= image->len && size <= image->len - offset ? image->data + offset : NULL;
}

static bool is_loaded(const Elf64_Shdr *section) {
  return section->sh_flags & SHF_ALLOC && section->sh_size > 0;
}

/* A linker has fixed the distances, and has put the writable sections last. */
static uint64_t choose_variables_address(const struct loader *loader) {
  uint64_t address = VARIABLES_ADDRESS;
  for (size_t i = 0; is_linked(loader) && i < loader->header.e_shnum; i++) {
    const Elf64_Shdr *section = &loader->sections[i];
    if (is_loaded(section) && section->sh_flags & SHF_WRITE && section->sh_addr < MAX_IMAGE_SIZE)
      address = MIN(address, CONSTANTS_ADDRESS + section->sh_addr);
  }
  return address;
}

static bool place_section(const struct loader *loader, Elf64_Shdr *section) {
  struct gcn_object *object = loader->object;
  bool is_variable = is_linked(loader)
                         ? CONSTANTS_ADDRESS + section->sh_addr >= object->variables_address
                         : section->sh_flags & SHF_WRITE;
  GByteArray *image = is_variable ? object->variables : object->constants;
  uint64_t base = is_variable ? object->variables_address : CONSTANTS_ADDRESS;
  uint64_t offset = is_linked(loader)
                        ? CONSTANTS_ADDRESS + section->sh_addr - base
                        : aligned_end(image, CLAMP(section->sh_addralign, 4, MAX_IMAGE_SIZE));
  if (offset > MAX_IMAGE_SIZE || section->sh_size > MAX_IMAGE_SIZE - offset)
    return set_error(loader->error, "the object needs more than %d bytes", MAX_IMAGE_SIZE);
  extend(image, offset + section->sh_size);
  section->sh_addr = base + offset;
  if (section->sh_type != SHT_NOBITS)
    memcpy(image->data + offset, loader->file + section->sh_offset, section->sh_size);

  const char *name = string_at(loader, loader->header.e_shstrndx, section->sh_name);
  struct section entry = {section->sh_addr, section->sh_size, name ? g_str_hash(name) : 0,
                          section->sh_type == SHT_PROGBITS || section->sh_type == SHT_NOBITS};
  if (!(section->sh_flags & SHF_EXECINSTR))
    g_array_append_val(object->sections, entry);
  return true;
}

/* Data comes before code and notes, so that two builds of a module give it the same addresses. */
static bool place_sections(struct loader *loader) {
  loader->object->variables_address = choose_variables_address(loader);
  for (int round = 0; round < 2; round++) {
    for (size_t i = 0; i < loader->header.e_shnum; i++) {
      Elf64_Shdr *section = &loader->sections[i];
      if (round != (section->sh_flags & SHF_EXECINSTR || section->sh_type == SHT_NOTE))
        continue;
      if (section->sh_type == SHT_NOTE)
        read_notes(loader, section);
      if (!is_loaded(section))
        section->sh_addr = 0;
      else if (!place_section(loader, section))
        return false;
    }
  }
  return true;
}

/* Symbols */

/* The address depends on the name, so that two builds agree on it. */
static uint64_t address_of_undefined(struct gcn_object *object, const char *name) {
  /* The driver of a graphics shader supplies the first half of the scratch descriptor. */
  if (g_str_equal(name, "SCRATCH_RSRC_DWORD0"))
    return (uint32_t)SCRATCH_ADDRESS;
  if (g_str_equal(name, "SCRATCH_RSRC_DWORD1"))
    return SCRATCH_ADDRESS >> 32 | UINT32_C(1) << 31; /* swizzled */
  uint64_t address = 0;
  for (unsigned i = 0; i < MAX_UNDEFINED_SYMBOLS; i++) {
    address =
        UNDEFINED_ADDRESS + ((uint64_t)((g_str_hash(name) + i) % MAX_UNDEFINED_SYMBOLS) << 32);
    const char *holder = g_hash_table_lookup(object->undefined, &address);
    if (!holder)
      g_hash_table_insert(object->undefined, g_memdup2(&address, sizeof address), g_strdup(name));
    if (!holder || g_str_equal(holder, name))
      break;
  }
  return address;
}

struct elf_symbol {
  const char *name;
  bool is_defined;
  struct symbol symbol;
};

static bool read_symbol(const struct loader *loader, const Elf64_Shdr *table, size_t index,
                        struct elf_symbol *result) {
  Elf64_Sym entry;
  if (table->sh_type == SHT_NOBITS || index >= table->sh_size / sizeof entry)
    return malformed(loader);
  memcpy(&entry, loader->file + table->sh_offset + index * sizeof entry, sizeof entry);
  *result = (struct elf_symbol){
      .name = string_at(loader, table->sh_link, entry.st_name),
      .is_defined = entry.st_shndx != SHN_UNDEF,
      .symbol = {entry.st_value, entry.st_size, ELF64_ST_TYPE(entry.st_info) == STT_FUNC},
  };
  if (!result->name)
    return malformed(loader);
  struct symbol *symbol = &result->symbol;
  if (entry.st_shndx == SHN_UNDEF)
    symbol->address = index ? address_of_undefined(loader->object, result->name) : 0;
  else if (entry.st_shndx == SECTION_OF_LDS)
    symbol->address = 0;
  else if (entry.st_shndx < loader->header.e_shnum)
    symbol->address +=
        is_linked(loader) ? CONSTANTS_ADDRESS : loader->sections[entry.st_shndx].sh_addr;
  return true;
}

static bool collect_symbols(const struct loader *loader) {
  const struct gcn_object *object = loader->object;
  for (size_t i = 0; i < loader->symbol_table->sh_size / sizeof(Elf64_Sym); i++) {
    struct elf_symbol entry = {0};
    if (!read_symbol(loader, loader->symbol_table, i, &entry))
      return false;
    if (!entry.is_defined)
      continue;
    if (entry.symbol.is_function && (entry.symbol.address >= object->variables_address ||
                                     !image_at(object, entry.symbol.address, entry.symbol.size)))
      entry.symbol.is_function = false;
    g_hash_table_insert(object->symbols, g_strdup(entry.name),
                        g_memdup2(&entry.symbol, sizeof entry.symbol));
  }
  return true;
}

/* Relocations */

/* Without an addend in the entry, the place itself holds it. */
static int64_t addend_in_place(const uint8_t *bytes, size_t size) {
  int64_t addend = 0;
  memcpy(&addend, bytes, size);
  return size == 4 ? (int32_t)addend : addend;
}

/* The global offset table of a relocatable object has one entry for each symbol. */
static bool relocate(const struct loader *loader, const Elf64_Shdr *list, uint64_t base,
                     const Elf64_Rela *relocation) {
  unsigned type = ELF64_R_TYPE(relocation->r_info);
  size_t index = ELF64_R_SYM(relocation->r_info);
  if (type < ABS32_LO || (type > REL32_HI && type != RELATIVE64))
    return set_error(loader->error, "unknown relocation type %u", type);
  size_t size = type == ABS64 || type == REL64 || type == RELATIVE64 ? 8 : 4;
  uint64_t place = base + relocation->r_offset;
  uint8_t *bytes = image_at(loader->object, place, size);
  struct elf_symbol entry = {0};
  if (!bytes)
    return malformed(loader);
  if (!read_symbol(loader, &loader->sections[list->sh_link], index, &entry))
    return false;

  uint64_t value = type == RELATIVE64 ? CONSTANTS_ADDRESS : entry.symbol.address;
  if (type >= GOTPCREL && type <= GOTPCREL32_HI) {
    value = loader->offset_table + index * sizeof value;
    uint8_t *slot = image_at(loader->object, value, sizeof value);
    if (!slot)
      return malformed(loader);
    /* Most slots stay empty, and are not the program's to read. */
    struct section used = {value, sizeof value, g_str_hash(".got"), true};
    if (memcmp(slot, &entry.symbol.address, sizeof value) != 0)
      g_array_append_val(loader->object->sections, used);
    memcpy(slot, &entry.symbol.address, sizeof value);
  }
  value += list->sh_type == SHT_RELA ? relocation->r_addend : addend_in_place(bytes, size);
  if (type > ABS64 && type != ABS32 && type != RELATIVE64)
    value -= place;
  if (type == ABS32_HI || type == GOTPCREL32_HI || type == REL32_HI)
    value >>= 32;
  memcpy(bytes, &value, size);
  return true;
}

static bool apply_list(const struct loader *loader, const Elf64_Shdr *list) {
  if (list->sh_info >= loader->header.e_shnum || list->sh_link >= loader->header.e_shnum)
    return malformed(loader);
  /* A linker has applied the lists that are not loaded. */
  uint64_t base = is_linked(loader) ? (list->sh_addr ? CONSTANTS_ADDRESS : 0)
                                    : loader->sections[list->sh_info].sh_addr;
  size_t size = list->sh_type == SHT_RELA ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel);
  for (size_t at = 0; base && at + size <= list->sh_size; at += size) {
    Elf64_Rela relocation = {0};
    memcpy(&relocation, loader->file + list->sh_offset + at, size);
    if (!relocate(loader, list, base, &relocation))
      return false;
  }
  return true;
}

static bool apply_relocations(struct loader *loader) {
  if (!is_linked(loader)) {
    GByteArray *image = loader->object->constants;
    size_t start = aligned_end(image, 8);
    loader->offset_table = CONSTANTS_ADDRESS + start;
    extend(image, start + 8 * (loader->symbol_table->sh_size / sizeof(Elf64_Sym) + 1));
  }
  for (size_t i = 0; i < loader->header.e_shnum; i++) {
    const Elf64_Shdr *list = &loader->sections[i];
    if ((list->sh_type == SHT_RELA || list->sh_type == SHT_REL) && !apply_list(loader, list))
      return false;
  }
  return true;
}

bool load_elf(struct gcn_object *object, const void *bytes, size_t size, char **error) {
  struct loader loader = {.object = object, .file = bytes, .file_size = size, .error = error};
  bool loaded = read_header(&loader) && read_section_headers(&loader) && place_sections(&loader) &&
                collect_symbols(&loader) && apply_relocations(&loader);
  g_free(loader.sections);
  return loaded;
}
