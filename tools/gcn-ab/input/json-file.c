#include "input/json-file.h"

#include "base/text.h"

json_t *json_file_read(const char *path, char **error) {
  g_autoptr(GBytes) file = file_read(path, error);
  if (!file)
    return NULL;
  size_t size;
  const char *text = g_bytes_get_data(file, &size);
  const char *problem = size ? text_encoding_problem(file) : "the file is empty";
  json_error_t syntax;
  json_t *value = problem ? NULL : json_loadb(text, size, 0, &syntax);
  if (!value)
    *error = problem ? g_strdup(problem)
                     : g_strdup_printf("it is not JSON: line %d: %s", syntax.line, syntax.text);
  return value;
}
