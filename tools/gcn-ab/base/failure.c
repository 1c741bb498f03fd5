#include "base/failure.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>

void usage_error(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  char *printable = text_printable(message);
  fprintf(stderr, "gcn-ab: error: %s\n", printable);
  g_free(printable);
  g_free(message);
  exit(EXIT_USAGE);
}

struct failure *failure_new(const char *kind, char *cause, char *command) {
  struct failure *failure = g_new(struct failure, 1);
  *failure = (struct failure){kind, cause, command};
  return failure;
}

struct failure *failure_refusal(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *cause = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return failure_new("error", cause, NULL);
}

struct failure *failure_copy(const struct failure *failure) {
  return failure_new(failure->kind, g_strdup(failure->cause), g_strdup(failure->command));
}

void failure_free(struct failure *failure) {
  if (!failure)
    return;
  g_free(failure->cause);
  g_free(failure->command);
  g_free(failure);
}
