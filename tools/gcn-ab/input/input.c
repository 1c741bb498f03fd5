#include "input/input.h"

#include "base/text.h"

#include <elf.h>
#include <string.h>

enum input_kind input_kind_by_suffix(const char *path) {
  static const struct {
    const char *suffix;
    enum input_kind kind;
  } kinds[] = {
      {".ll", INPUT_IR},           {".bc", INPUT_IR},        {".llir", INPUT_IR},
      {".cl", INPUT_OPENCL},       {".hip", INPUT_HIP},      {".s", INPUT_ASSEMBLY},
      {".amdgcn", INPUT_ASSEMBLY}, {".o", INPUT_BINARY},     {".hsaco", INPUT_BINARY},
      {".co", INPUT_BINARY},       {".hipfb", INPUT_BINARY}, {".a", INPUT_BINARY},
      {".so", INPUT_BINARY},
  };
  const char *suffix = strrchr(path, '.');
  for (size_t i = 0; suffix && i < G_N_ELEMENTS(kinds); i++)
    if (g_ascii_strcasecmp(suffix, kinds[i].suffix) == 0)
      return kinds[i].kind;
  return g_regex_match_simple("\\.so(\\.[0-9]+)+$", path, G_REGEX_RAW, 0) ? INPUT_BINARY
                                                                          : INPUT_UNKNOWN;
}

enum input_kind input_kind_of(const char *path) {
  g_autofree char *error = NULL;
  g_autoptr(GBytes) file = file_read(path, &error);
  enum input_kind kind = input_kind_by_suffix(path);
  if (kind != INPUT_UNKNOWN || !file)
    return kind;
  if (bytes_have_prefix(file, ELFMAG) || bytes_have_prefix(file, "__CLANG_OFFLOAD_BUNDLE__") ||
      bytes_have_prefix(file, "CCOB"))
    return INPUT_BINARY;
  size_t size, start = 0;
  const char *text = g_bytes_get_data(file, &size);
  while (start < size && g_ascii_isspace(text[start]))
    start++;
  int first = start < size ? text[start] : 0;
  g_autofree char *name = g_ascii_strdown(path, -1);
  if (g_str_has_suffix(name, "compile_commands.json") ||
      (first == '[' && g_str_has_suffix(name, ".json")))
    return INPUT_DATABASE;
  return first == '{' || g_str_has_suffix(name, ".json") ? INPUT_REPORT : INPUT_UNKNOWN;
}

struct input *input_new(const char *path, enum input_kind kind) {
  struct input *input = g_new(struct input, 1);
  *input = (struct input){.path = g_strdup(path),
                          .relative = g_path_get_basename(path),
                          .kind = kind,
                          .targets = strings_new()};
  return input;
}

static void input_free(void *data) {
  struct input *input = data;
  g_free(input->path);
  g_free(input->relative);
  g_ptr_array_unref(input->targets);
  failure_free(input->failure);
  g_free(input->database);
  g_clear_pointer(&input->clang_arguments, g_ptr_array_unref);
  g_free(input);
}

GPtrArray *inputs_new(void) {
  return g_ptr_array_new_with_free_func(input_free);
}

bool input_is_source(const struct input *input) {
  return input->kind == INPUT_IR || input->kind == INPUT_OPENCL || input->kind == INPUT_HIP;
}

bool input_needs_llc(const struct input *input) {
  return input_is_source(input) || input->holds_bitcode;
}

bool input_is_finished(const struct input *input) {
  return input->kind == INPUT_ASSEMBLY || (input->kind == INPUT_BINARY && !input->holds_bitcode);
}
