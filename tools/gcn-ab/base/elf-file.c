#include "base/elf-file.h"

#include "base/text.h"

#include <string.h>

/* The fields of e_flags, from LLVM's AMDGPUUsage document. A feature has two bits from code object
 * version 4 on, which is ABI version 2 of the HSA OS ABI. */
enum { MACHINE_MASK = 0xff, XNACK_SHIFT = 8, SRAMECC_SHIFT = 10, FEATURE_MASK = 3 };
enum { FEATURE_OFF = 2, FEATURE_ON = 3, OSABI_HSA = 64, HSA_VERSION_4 = 2 };

static const char *const cpu_names[MACHINE_MASK + 1] = {
#include "cpu-names.inc"
};

static bool lies_inside(uint64_t offset, uint64_t length, size_t size) {
  return offset <= size && length <= size - offset;
}

bool elf_is_amdgpu(GBytes *file) {
  size_t size;
  const Elf64_Ehdr *header = g_bytes_get_data(file, &size);
  return size >= sizeof *header && bytes_have_prefix(file, ELFMAG) &&
         header->e_machine == EM_AMDGPU;
}

const char *elf_open(struct elf *elf, GBytes *file) {
  static const char cut_short[] = "the ELF file is cut short or damaged";
  size_t size;
  const uint8_t *bytes = g_bytes_get_data(file, &size);
  const Elf64_Ehdr *header = (const void *)bytes;
  *elf = (struct elf){.bytes = bytes, .header = header};
  if (!bytes_have_prefix(file, ELFMAG))
    return "it is not an ELF file";
  if (size < sizeof *header)
    return cut_short;
  if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_ident[EI_DATA] != ELFDATA2LSB)
    return "it is not a 64-bit little-endian ELF file";
  if (header->e_shoff == 0)
    return "the ELF file has no sections";
  if (header->e_shoff % _Alignof(Elf64_Shdr) ||
      !lies_inside(header->e_shoff, sizeof(Elf64_Shdr), size))
    return cut_short;

  /* Numbers that overflow the header stand in the first section. */
  const Elf64_Shdr *sections = (const void *)(bytes + header->e_shoff);
  size_t count = header->e_shnum ? header->e_shnum : sections[0].sh_size;
  size_t names = header->e_shstrndx == SHN_XINDEX ? sections[0].sh_link : header->e_shstrndx;
  if (count > (size - header->e_shoff) / sizeof *sections || names >= count)
    return cut_short;
  for (size_t i = 1; i < count; i++)
    if (sections[i].sh_type != SHT_NOBITS &&
        !lies_inside(sections[i].sh_offset, sections[i].sh_size, size))
      return cut_short;
  elf->sections = sections;
  elf->section_count = count;
  elf->section_names = elf_section(elf, names);
  return NULL;
}

const Elf64_Shdr *elf_section(const struct elf *elf, size_t index) {
  return index != SHN_UNDEF && index < elf->section_count ? &elf->sections[index] : NULL;
}

const char *elf_section_name(const struct elf *elf, const Elf64_Shdr *section) {
  return elf_string(elf, elf->section_names, section->sh_name);
}

const Elf64_Shdr *elf_section_named(const struct elf *elf, const char *name) {
  for (size_t i = 1; i < elf->section_count; i++)
    if (g_str_equal(elf_section_name(elf, &elf->sections[i]), name))
      return &elf->sections[i];
  return NULL;
}

const void *elf_entries(const struct elf *elf, const Elf64_Shdr *section, size_t entry_size,
                        size_t *count) {
  bool has_entries = section && section->sh_type != SHT_NOBITS &&
                     section->sh_offset % MIN(entry_size, sizeof(uint64_t)) == 0;
  *count = has_entries ? section->sh_size / entry_size : 0;
  return elf->bytes + (has_entries ? section->sh_offset : 0);
}

const char *elf_string(const struct elf *elf, const Elf64_Shdr *table, size_t offset) {
  size_t size;
  const char *strings = elf_entries(elf, table, 1, &size);
  return offset < size && strings[size - 1] == '\0' ? strings + offset : "";
}

static size_t padded(uint32_t size) {
  return ((size_t)size + 3) & ~(size_t)3;
}

static const void *note_in(const uint8_t *notes, size_t size, const char *owner, unsigned type,
                           size_t *note_size) {
  for (size_t at = 0; lies_inside(at, sizeof(Elf64_Nhdr), size);) {
    Elf64_Nhdr note;
    memcpy(&note, notes + at, sizeof note);
    size_t name = at + sizeof note, contents = name + padded(note.n_namesz);
    if (!lies_inside(contents, note.n_descsz, size))
      break;
    if (note.n_type == type && note.n_namesz == strlen(owner) + 1 &&
        memcmp(notes + name, owner, note.n_namesz) == 0) {
      *note_size = note.n_descsz;
      return notes + contents;
    }
    at = contents + padded(note.n_descsz);
  }
  return NULL;
}

const void *elf_note(const struct elf *elf, const char *owner, unsigned type, size_t *size) {
  const void *found = NULL;
  for (size_t i = 1; i < elf->section_count && !found; i++)
    if (elf->sections[i].sh_type == SHT_NOTE)
      found = note_in(elf->bytes + elf->sections[i].sh_offset, elf->sections[i].sh_size, owner,
                      type, size);
  return found;
}

static const char *feature_text(unsigned bits, const char *off, const char *on) {
  return (bits & FEATURE_MASK) == FEATURE_OFF ? off : (bits & FEATURE_MASK) == FEATURE_ON ? on : "";
}

char *elf_target_id(const struct elf *elf) {
  const Elf64_Ehdr *header = elf->header;
  const char *cpu = cpu_names[header->e_flags & MACHINE_MASK];
  if (!cpu || header->e_ident[EI_OSABI] != OSABI_HSA ||
      header->e_ident[EI_ABIVERSION] < HSA_VERSION_4)
    return g_strdup(cpu);
  return g_strconcat(cpu, feature_text(header->e_flags >> SRAMECC_SHIFT, ":sramecc-", ":sramecc+"),
                     feature_text(header->e_flags >> XNACK_SHIFT, ":xnack-", ":xnack+"), NULL);
}

bool elf_cpu_is_known(const char *cpu) {
  for (size_t i = 0; i < G_N_ELEMENTS(cpu_names); i++)
    if (g_strcmp0(cpu_names[i], cpu) == 0)
      return true;
  return false;
}

bool elf_may_use_xnack(const struct elf *elf) {
  return elf->header->e_flags >> XNACK_SHIFT & 1; /* the bit that both "any" and "on" set */
}
