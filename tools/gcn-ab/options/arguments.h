/* The options as typed. */
#ifndef GCN_AB_ARGUMENTS_H
#define GCN_AB_ARGUMENTS_H

#include "options/options.h"

/* Those that need more than storing. */
struct arguments {
  char **cpus;
  char **flags[SIDE_COUNT];
  char **common_flags;
  char **clang_flags;
  char *gate;
  char *shard;
  gboolean version;
};

/* Exits on --help and on an option that does not exist. */
void arguments_read(struct options *options, struct arguments *arguments, char **argv);
void arguments_clear(struct arguments *arguments);

#endif
