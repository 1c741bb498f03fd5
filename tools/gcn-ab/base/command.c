#include "base/command.h"

#include <stdbool.h>
#include <string.h>

static void add_list(GPtrArray *command, va_list words) {
  for (const char *word; (word = va_arg(words, const char *));)
    g_ptr_array_add(command, g_strdup(word));
}

GPtrArray *command_new(const char *program, ...) {
  GPtrArray *command = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(command, g_strdup(program));
  va_list words;
  va_start(words, program);
  add_list(command, words);
  va_end(words);
  return command;
}

void command_add(GPtrArray *command, ...) {
  va_list words;
  va_start(words, command);
  add_list(command, words);
  va_end(words);
}

void command_add_joined(GPtrArray *command, const char *option, const char *value) {
  g_ptr_array_add(command, g_strconcat(option, value, NULL));
}

void command_add_all(GPtrArray *command, const GPtrArray *words) {
  for (unsigned i = 0; i < words->len; i++)
    g_ptr_array_add(command, g_strdup(words->pdata[i]));
}

char *command_line(const GPtrArray *command) {
  GString *line = g_string_new(NULL);
  for (unsigned i = 0; i < command->len; i++) {
    const char *word = command->pdata[i];
    bool is_plain =
        *word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_+=,./:@%")];
    g_autofree char *quoted = is_plain ? g_strdup(word) : g_shell_quote(word);
    g_string_append_printf(line, "%s%s", i ? " " : "", quoted);
  }
  return g_string_free(line, false);
}

char *command_line_with(const GPtrArray *command, const char *variable, const char *value) {
  if (!value)
    return command_line(command);
  g_autofree char *line = command_line(command);
  g_autofree char *quoted = g_shell_quote(value);
  return g_strdup_printf("%s=%s %s", variable, quoted, line);
}
