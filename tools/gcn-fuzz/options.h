/* gcn-fuzz's command line. */
#ifndef FUZZ_OPTIONS_H
#define FUZZ_OPTIONS_H

#include "comparison.h"

struct options {
  struct comparison comparison;
  GPtrArray *targets; /* Of struct target. */
  GArray *seeds;      /* Of uint32_t. Empty if there are files. */
  GStrv files;
  GPtrArray *originals; /* The modules to mutate, or NULL. */
  int jobs, batch_size;
  gboolean prints;
  char *rule_counts_path;
};

/* Release the options with options_free(), after a failure too. */
bool options_parse(struct options *options, int argc, char **argv, GError **error);
void options_free(struct options *options);

#endif
