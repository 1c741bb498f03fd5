/* The command line, checked and with every default filled in. */
#ifndef GCN_AB_OPTIONS_H
#define GCN_AB_OPTIONS_H

#include "model.h"

enum exit_code { EXIT_REGRESSION = 1, EXIT_USAGE = 2, EXIT_FAILED_INPUT = 3 };

struct side_options {
  char *llc;
  char *plugin;     /* null for stock */
  GPtrArray *flags; /* those for both sides, then this side's own */
};

struct options {
  GPtrArray *inputs; /* file paths, with folders expanded */
  struct target *targets;
  unsigned target_count;
  struct side_options sides[SIDE_COUNT];
  char *triple; /* null to keep each module's own */
  char *attribute;
  char *clang;
  GPtrArray *clang_flags;
  char *device_library;
  char *diff_function;
  char *html_path;
  char *json_path;
  gboolean ignore_registers;
  gboolean cycles;
  gboolean fail_on_regression;
  bool gated[FIGURE_COUNT]; /* the figures in which a loss is a regression */
  int top;
  int jobs;
  double timeout;
};

/* Exits on --help, --version and usage errors. */
void options_parse(struct options *options, char **argv);

/* Prints the message and exits with EXIT_USAGE. */
_Noreturn void usage_error(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif
