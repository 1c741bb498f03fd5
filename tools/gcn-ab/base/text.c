#include "base/text.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

char *text_printable(const char *text) {
  GString *printable = g_string_sized_new(strlen(text));
  while (*text) {
    gunichar letter = g_utf8_get_char_validated(text, -1);
    bool is_control = g_unichar_iscntrl(letter) && letter != '\n' && letter != '\t';
    if (g_unichar_validate(letter) && !is_control) {
      g_string_append_unichar(printable, letter);
      text = g_utf8_next_char(text);
    } else {
      g_string_append_printf(printable, "\\%02X", (unsigned char)*text++);
    }
  }
  return g_string_free(printable, false);
}

const char *text_encoding_problem(GBytes *start) {
  size_t size;
  const char *bytes = g_bytes_get_data(start, &size);
  if (bytes_have_prefix(start, "\xEF\xBB\xBF"))
    return "it starts with a byte-order mark (BOM); save it as UTF-8 without one";
  bool has_wide_letters = size >= 4 && ((bytes[0] && !bytes[1] && bytes[2] && !bytes[3]) ||
                                        (!bytes[0] && bytes[1] && !bytes[2] && bytes[3]));
  if (has_wide_letters || bytes_have_prefix(start, "\xFF\xFE") ||
      bytes_have_prefix(start, "\xFE\xFF"))
    return "it is saved as UTF-16; save it as UTF-8 without a byte-order mark";
  return NULL;
}

GPtrArray *text_lines(const char *text) {
  GPtrArray *lines = strings_new();
  while (*text) {
    const char *end = strchrnul(text, '\n');
    g_ptr_array_add(lines, g_strndup(text, end - text));
    text = end + (*end != '\0');
  }
  return lines;
}

GPtrArray *strings_new(void) {
  return g_ptr_array_new_with_free_func(g_free);
}

bool strings_contain(const GPtrArray *strings, const char *text) {
  return g_ptr_array_find_with_equal_func((GPtrArray *)strings, text, g_str_equal, NULL);
}

void strings_add_once(GPtrArray *strings, const char *text) {
  if (!strings_contain(strings, text))
    g_ptr_array_add(strings, g_strdup(text));
}

char *strings_join(const GPtrArray *strings, const char *separator) {
  GString *joined = g_string_new(NULL);
  for (unsigned i = 0; i < strings->len; i++)
    g_string_append(g_string_append(joined, i ? separator : ""), strings->pdata[i]);
  return g_string_free(joined, false);
}

int strings_compare(const void *left, const void *right) {
  return strcmp(*(char *const *)left, *(char *const *)right);
}

GBytes *file_read(const char *path, char **error) {
  struct stat status;
  bool exists = stat(path, &status) == 0;
  if (!exists || !S_ISREG(status.st_mode)) {
    *error = g_strdup(exists ? "it is not a regular file" : g_strerror(errno));
    return NULL;
  }
  g_autoptr(GError) problem = NULL;
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, &problem);
  if (!file)
    *error = g_strdup(problem->message);
  return file ? g_mapped_file_get_bytes(file) : NULL;
}

bool bytes_have_prefix(GBytes *bytes, const char *prefix) {
  size_t size, length = strlen(prefix);
  const char *data = g_bytes_get_data(bytes, &size);
  return size >= length && memcmp(data, prefix, length) == 0;
}
