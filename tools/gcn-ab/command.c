#include "command.h"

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

GPtrArray *command_for_side(const struct side_options *side) {
  GPtrArray *command = command_new(side->llc, NULL);
  /* llc knows the plugin's options only once it has loaded the plugin. */
  if (side->plugin)
    command_add_joined(command, "-load-pass-plugin=", side->plugin);
  command_add_all(command, side->flags);
  return command;
}

GPtrArray *command_for_object(const struct side_options *side, const char *triple,
                              const char *cpu) {
  GPtrArray *command = command_for_side(side);
  /* Ahead of the side's own flags, of which llc takes the last. */
  if (triple)
    g_ptr_array_insert(command, 1, g_strconcat("-mtriple=", triple, NULL));
  command_add_joined(command, "-mcpu=", cpu);
  command_add(command, "-filetype=obj", NULL);
  return command;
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
