/* The formats are those of clang's manual pages "Clang Offload Bundler" and "Clang Offload
 * Packager". Each function returns what is wrong, or null. */
#include "input/bundle.h"

#include "base/elf-file.h"
#include "base/text.h"
#include "model/target.h"

#include <ar.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

#define BUNDLE_MAGIC "__CLANG_OFFLOAD_BUNDLE__"
#define COMPRESSED_MAGIC "CCOB"
#define PACKAGE_MAGIC "\x10\xFF\x10\xAD"
#define DAMAGED_BUNDLE "the offload bundle is cut short or damaged"

enum { DEEPEST_NESTING = 8, OSABI_HSA = 64 };

/* Reading beyond the end gives zeros and marks the reader as failed. */
struct reader {
  GBytes *bytes;
  uint64_t at;
  uint64_t end; /* of all that has been read */
  bool failed;
};

static GBytes *slice(struct reader *reader, uint64_t start, uint64_t length) {
  size_t size = g_bytes_get_size(reader->bytes);
  reader->failed |= start > size || length > size - start;
  if (reader->failed)
    return g_bytes_new_static("", 0);
  reader->end = MAX(reader->end, start + length);
  return g_bytes_new_from_bytes(reader->bytes, start, length);
}

static uint64_t read_number(struct reader *reader, size_t width) {
  g_autoptr(GBytes) bytes = slice(reader, reader->at, width);
  uint64_t number = 0;
  if (!reader->failed)
    memcpy(&number, g_bytes_get_data(bytes, NULL), width);
  reader->at += width;
  return GUINT64_FROM_LE(number);
}

static char *read_text(struct reader *reader, uint64_t start, uint64_t length) {
  g_autoptr(GBytes) bytes = slice(reader, start, length);
  size_t size;
  const char *text = g_bytes_get_data(bytes, &size);
  return g_strndup(size ? text : "", size);
}

bool is_bitcode(GBytes *file) {
  return bytes_have_prefix(file, "BC\xC0\xDE") || bytes_have_prefix(file, "\xDE\xC0\x17\x0B");
}

static const char *unpack(GArray *found, GBytes *file, const char *target, unsigned depth);

static const char *unpack_bundle(GArray *found, struct reader *reader, unsigned depth) {
  reader->at = strlen(BUNDLE_MAGIC);
  const char *problem = NULL;
  for (uint64_t left = read_number(reader, 8); left && !reader->failed && !problem; left--) {
    uint64_t offset = read_number(reader, 8), size = read_number(reader, 8);
    uint64_t name_length = read_number(reader, 8);
    g_autofree char *name = read_text(reader, reader->at, name_length);
    reader->at += name_length;
    g_autoptr(GBytes) entry = slice(reader, offset, size);
    if (target_id_in(name))
      problem = unpack(found, entry, target_id_in(name), depth + 1);
  }
  return problem;
}

static GBytes *decompress(GBytes *packed, bool is_zstd, uint64_t size) {
  size_t packed_size;
  const uint8_t *source = g_bytes_get_data(packed, &packed_size);
  uint8_t *plain = g_try_malloc(size);
  uLongf length = size;
  if (plain && (is_zstd ? ZSTD_decompress(plain, size, source, packed_size) == size
                        : uncompress(plain, &length, source, packed_size) == Z_OK))
    return g_bytes_new_take(plain, length);
  g_free(plain);
  return NULL;
}

static const char *unpack_compressed(GArray *found, struct reader *reader, unsigned depth) {
  reader->at = strlen(COMPRESSED_MAGIC);
  uint64_t version = read_number(reader, 2), method = read_number(reader, 2);
  if (version > 3)
    return "the compressed offload bundle is of a later version than 3";
  size_t width = version == 3 ? 8 : 4;
  uint64_t total = version == 1 ? g_bytes_get_size(reader->bytes) : read_number(reader, width);
  uint64_t size = read_number(reader, width);
  read_number(reader, 8); /* a hash */
  g_autoptr(GBytes) packed = slice(reader, reader->at, total - reader->at);
  g_autoptr(GBytes) plain = reader->failed ? NULL : decompress(packed, method == 1, size);
  return plain ? unpack(found, plain, NULL, depth + 1) : DAMAGED_BUNDLE;
}

static char *read_packaged_string(struct reader *reader) {
  enum { LONGEST = 256 };
  uint64_t start = read_number(reader, 8), size = g_bytes_get_size(reader->bytes);
  struct reader aside = {.bytes = reader->bytes};
  return read_text(&aside, start, MIN(size - start, LONGEST));
}

/* What clang's new offload driver embeds. */
static const char *unpack_package(GArray *found, struct reader *reader, unsigned depth) {
  reader->at = strlen(PACKAGE_MAGIC);
  if (read_number(reader, 4) > 1)
    return "the offload package is of a later version than 1";
  g_bytes_unref(slice(reader, 0, read_number(reader, 8)));
  uint64_t entry = read_number(reader, 8);
  reader->at = entry + 8; /* past its kinds and flags */
  uint64_t strings = read_number(reader, 8), string_count = read_number(reader, 8);
  uint64_t offset = read_number(reader, 8), size = read_number(reader, 8);
  g_autoptr(GBytes) image = slice(reader, offset, size);
  for (reader->at = strings; string_count && !reader->failed; string_count--) {
    g_autofree char *key = read_packaged_string(reader);
    g_autofree char *value = read_packaged_string(reader);
    if (g_str_equal(key, "arch") && g_str_has_prefix(value, "gfx"))
      return unpack(found, image, value, depth + 1);
  }
  return NULL;
}

/* A linker lays the bundles of its inputs one behind the other, with zeros between them. */
static const char *unpack_sequence(GArray *found, GBytes *file, unsigned depth) {
  size_t size;
  const char *bytes = g_bytes_get_data(file, &size);
  for (size_t at = 0; at < size;) {
    g_autoptr(GBytes) rest = g_bytes_new_from_bytes(file, at, size - at);
    struct reader reader = {.bytes = rest};
    const char *problem = DAMAGED_BUNDLE;
    if (bytes_have_prefix(rest, BUNDLE_MAGIC))
      problem = unpack_bundle(found, &reader, depth);
    else if (bytes_have_prefix(rest, COMPRESSED_MAGIC))
      problem = unpack_compressed(found, &reader, depth);
    else if (bytes_have_prefix(rest, PACKAGE_MAGIC))
      problem = unpack_package(found, &reader, depth);
    if (problem || reader.failed)
      return reader.failed ? DAMAGED_BUNDLE : problem;
    for (at += reader.end; at < size && !bytes[at];)
      at++;
  }
  return NULL;
}

static const char *unpack_archive(GArray *found, GBytes *file, unsigned depth) {
  struct reader reader = {.bytes = file, .at = SARMAG};
  const char *problem = NULL;
  while (reader.at < g_bytes_get_size(file) && !problem) {
    const struct ar_hdr *header = NULL;
    g_autofree char *digits =
        read_text(&reader, reader.at + offsetof(struct ar_hdr, ar_size), sizeof header->ar_size);
    uint64_t size = g_ascii_strtoull(digits, NULL, 10);
    g_autoptr(GBytes) member = slice(&reader, reader.at + sizeof *header, size);
    problem = reader.failed ? "the archive is cut short or damaged"
                            : unpack(found, member, NULL, depth + 1);
    reader.at += sizeof *header + size + size % 2;
  }
  return problem;
}

static const char *unpack_host_object(GArray *found, GBytes *file, const struct elf *elf,
                                      unsigned depth) {
  const char *problem = NULL;
  for (size_t i = 1; i < elf->section_count && !problem; i++) {
    const Elf64_Shdr *section = &elf->sections[i];
    const char *name = elf_section_name(elf, section);
    bool is_sequence = g_str_equal(name, ".hip_fatbin") || g_str_equal(name, ".llvm.offloading");
    bool is_entry = g_str_has_prefix(name, BUNDLE_MAGIC) && target_id_in(name);
    if (section->sh_type == SHT_NOBITS || !(is_sequence || is_entry))
      continue;
    g_autoptr(GBytes) contents = g_bytes_new_from_bytes(file, section->sh_offset, section->sh_size);
    problem = is_sequence ? unpack_sequence(found, contents, depth + 1)
                          : unpack(found, contents, target_id_in(name), depth + 1);
  }
  return problem;
}

static const char *unpack_elf(GArray *found, GBytes *anywhere, unsigned depth) {
  size_t size;
  const void *bytes = g_bytes_get_data(anywhere, &size);
  g_autoptr(GBytes) file =
      (uintptr_t)bytes % _Alignof(Elf64_Ehdr) ? g_bytes_new(bytes, size) : g_bytes_ref(anywhere);
  struct elf elf;
  const char *problem = elf_open(&elf, file);
  if (problem)
    return problem;
  if (!elf_is_amdgpu(file))
    return unpack_host_object(found, file, &elf, depth);
  if (elf.header->e_ident[EI_OSABI] == OSABI_HSA && elf.header->e_ident[EI_ABIVERSION] == 0)
    return "it is a code object of version 2, which LLVM has dropped";
  char *target = elf_target_id(&elf);
  if (!target)
    return "its header names no CPU that this LLVM knows";
  g_array_append_vals(found, &(struct device_code){target, g_steal_pointer(&file), false}, 1);
  return NULL;
}

/* `target` is what the container says, which only bitcode needs. */
static const char *unpack(GArray *found, GBytes *file, const char *target, unsigned depth) {
  if (depth > DEEPEST_NESTING)
    return DAMAGED_BUNDLE;
  if (bytes_have_prefix(file, ELFMAG))
    return unpack_elf(found, file, depth);
  if (bytes_have_prefix(file, ARMAG))
    return unpack_archive(found, file, depth);
  if (bytes_have_prefix(file, BUNDLE_MAGIC) || bytes_have_prefix(file, COMPRESSED_MAGIC) ||
      bytes_have_prefix(file, PACKAGE_MAGIC))
    return unpack_sequence(found, file, depth);
  char *id = target && is_bitcode(file) ? target_id_checked(target) : NULL;
  if (id)
    g_array_append_vals(found, &(struct device_code){id, g_bytes_ref(file), true}, 1);
  else if (target && g_bytes_get_size(file))
    return "an entry of the offload bundle is neither a code object nor bitcode";
  return depth ? NULL : "it is neither an ELF file, an archive nor an offload bundle";
}

static void device_code_clear(void *data) {
  struct device_code *code = data;
  g_free(code->target);
  g_bytes_unref(code->bytes);
}

GArray *bundle_unpack(GBytes *file, const char **problem) {
  GArray *found = g_array_new(false, false, sizeof(struct device_code));
  g_array_set_clear_func(found, device_code_clear);
  *problem = bytes_have_prefix(file, "!<thin>") ? "it is a thin archive; name its members instead"
                                                : unpack(found, file, NULL, 0);
  return found;
}
