#include "llc.h"

#include <gio/gio.h>
#include <string.h>
#include <sys/resource.h>

/* A batch takes a few seconds. Counting processor time keeps a busy machine from looking hung. */
enum { CPU_SECONDS_LIMIT = 120 };

static GStrv command(const struct compiler *compiler, const struct target *target,
                     const char *option) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_strv_builder_add(words, compiler->llc);
  if (compiler->plugin) {
    g_autofree char *load = g_strconcat("-load-pass-plugin=", compiler->plugin, NULL);
    g_strv_builder_add(words, load);
  }
  if (compiler->verifies)
    g_strv_builder_add(words, "-verify-machineinstrs");
  g_autofree char *triple = g_strconcat("-mtriple=", target->triple, NULL);
  g_strv_builder_add_many(words, "-filetype=obj", triple, NULL);
  g_strv_builder_addv(words, (const char **)target->llc_flags);
  g_strv_builder_addv(words, (const char **)compiler->flags);
  if (option)
    g_strv_builder_add(words, option);
  return g_strv_builder_end(words);
}

static void limit_resources(void *unused) {
  (void)unused;
  setrlimit(RLIMIT_CPU, &(struct rlimit){CPU_SECONDS_LIMIT, CPU_SECONDS_LIMIT + 1});
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

struct llc_run llc_compile(const struct compiler *compiler, const struct target *target,
                           const char *option, GBytes *bitcode) {
  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
                                G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_subprocess_launcher_set_child_setup(launcher, limit_resources, NULL, NULL);
  /* Naming the frames of a crash takes longer than compiling a batch. */
  g_subprocess_launcher_setenv(launcher, "LLVM_DISABLE_SYMBOLIZATION", "1", true);

  g_auto(GStrv) words = command(compiler, target, option);
  g_autoptr(GError) error = NULL;
  g_autoptr(GBytes) output = NULL;
  g_autoptr(GBytes) messages = NULL;
  g_autoptr(GSubprocess) process =
      g_subprocess_launcher_spawnv(launcher, (const char *const *)words, &error);
  if (process && g_subprocess_communicate(process, bitcode, NULL, &output, &messages, &error))
    g_spawn_check_wait_status(g_subprocess_get_status(process), &error);

  GString *log = g_string_new(NULL);
  if (messages)
    g_string_append_len(log, g_bytes_get_data(messages, NULL), g_bytes_get_size(messages));
  if (error)
    g_string_append_printf(log, "%s\n", error->message);
  return (struct llc_run){error ? NULL : g_steal_pointer(&output), g_string_free(log, false)};
}

void llc_run_clear(struct llc_run *run) {
  g_clear_pointer(&run->output, g_bytes_unref);
  g_clear_pointer(&run->log, g_free);
}

void append_shell_word(GString *line, const char *word) {
  bool plain = g_regex_match_simple("^[-A-Za-z0-9_+=:,./]+$", word, G_REGEX_RAW, 0);
  g_autofree char *text = plain ? g_strdup(word) : g_shell_quote(word);
  g_string_append_printf(line, "%s%s", line->len ? " " : "", text);
}

char *llc_command_line(const struct compiler *compiler, const struct target *target) {
  g_auto(GStrv) words = command(compiler, target, NULL);
  GString *line = g_string_new(NULL);
  for (char **word = words; *word; word++)
    append_shell_word(line, *word);
  return g_string_free(line, false);
}

char *llc_failure_cause(const char *log) {
  g_autoptr(GRegex) cause =
      g_regex_new("^.*(Bad machine code|error:|ERROR|Running pass '.*' on function).*$",
                  G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  g_autofree char *line = g_regex_match(cause, log, 0, &match) ? g_match_info_fetch(match, 0)
                                                               : g_strndup(log, strcspn(log, "\n"));
  return g_strconcat("does not compile: ", line, NULL);
}
