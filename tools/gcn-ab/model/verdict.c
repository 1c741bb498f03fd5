#include "model/verdict.h"

#include <glib.h>

const char *const verdict_names[VERDICT_KINDS] = {"same", "differs", "not-run"};

void verdict_free(struct verdict *verdict) {
  if (!verdict)
    return;
  g_free(verdict->cause);
  g_free(verdict->hashed);
  g_free(verdict->rule);
  g_free(verdict->rewrite);
  g_free(verdict->command);
  g_free(verdict);
}
