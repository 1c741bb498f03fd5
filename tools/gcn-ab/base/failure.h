/* The two ways to fail: a mistake that ends the run, and one input's failure, which does not. */
#ifndef GCN_AB_FAILURE_H
#define GCN_AB_FAILURE_H

#include <glib.h>

enum exit_code { EXIT_REGRESSION = 1, EXIT_USAGE = 2, EXIT_FAILED_INPUT = 3, EXIT_DIFFERS = 4 };

/* Prints the message and exits with EXIT_USAGE. */
_Noreturn void usage_error(const char *format, ...) G_GNUC_PRINTF(1, 2);

struct failure {
  const char *kind; /* "error", "crash" or "timeout" */
  char *cause;
  char *command; /* a shell line that reproduces it, or null where no command failed */
};

/* Takes ownership of cause and command. */
struct failure *failure_new(const char *kind, char *cause, char *command);
/* An error that gcn-ab itself finds in an input. */
struct failure *failure_refusal(const char *format, ...) G_GNUC_PRINTF(1, 2);
struct failure *failure_copy(const struct failure *failure);
void failure_free(struct failure *failure);

#endif
