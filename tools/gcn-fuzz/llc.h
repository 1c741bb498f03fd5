/* Runs llc as a process of its own, so that a crash or a hang costs one result. */
#ifndef FUZZ_LLC_H
#define FUZZ_LLC_H

#include "target.h"

/* One side of the comparison. */
struct compiler {
  char *llc;
  char *plugin; /* NULL for stock. */
  GStrv flags;
  bool verifies;
};

struct llc_run {
  GBytes *output; /* NULL if llc failed. */
  char *log;      /* Its standard error, and why it failed. */
};

void llc_run_clear(struct llc_run *run);

/* Compiles bitcode to an object. `option` is one more flag, or NULL. */
struct llc_run llc_compile(const struct compiler *compiler, const struct target *target,
                           const char *option, GBytes *bitcode);

/* The same command as a line for a shell, without input and output. Release with g_free(). */
char *llc_command_line(const struct compiler *compiler, const struct target *target);

/* "does not compile: " and the first line of a failed run's log that names the cause. Release with
 * g_free(). */
char *llc_failure_cause(const char *log);

/* Appends a blank and a word to a command line, with quotes if a shell needs them. */
void append_shell_word(GString *line, const char *word);

#endif
