/* Reads 64-bit ELF files in place. LLVM-C's reader ends the process on a damaged one. */
#ifndef GCN_AB_ELF_FILE_H
#define GCN_AB_ELF_FILE_H

#include <elf.h>
#include <glib.h>
#include <stdbool.h>

struct elf {
  const uint8_t *bytes;
  const Elf64_Ehdr *header;
  const Elf64_Shdr *sections;
  size_t section_count;
  const Elf64_Shdr *section_names;
};

/* Returns what is wrong with the file, or null once every section is known to lie inside it. The
 * bytes must be aligned as malloc aligns. */
const char *elf_open(struct elf *elf, GBytes *file);
bool elf_is_amdgpu(GBytes *file);

/* Null if there is no such section. */
const Elf64_Shdr *elf_section(const struct elf *elf, size_t index);
const Elf64_Shdr *elf_section_named(const struct elf *elf, const char *name);
const char *elf_section_name(const struct elf *elf, const Elf64_Shdr *section);

/* A section's entries and their number. A null section has none. */
const void *elf_entries(const struct elf *elf, const Elf64_Shdr *section, size_t entry_size,
                        size_t *count);
/* "" if the table holds no string there. */
const char *elf_string(const struct elf *elf, const Elf64_Shdr *table, size_t offset);

/* The contents of the first note with that owner and type, or null. */
const void *elf_note(const struct elf *elf, const char *owner, unsigned type, size_t *size);

/* The target ID in an AMDGPU file's header, or null for a CPU that this LLVM does not know. */
char *elf_target_id(const struct elf *elf);
bool elf_cpu_is_known(const char *cpu);
/* The target has, or may have, XNACK replay on. */
bool elf_may_use_xnack(const struct elf *elf);

#endif
