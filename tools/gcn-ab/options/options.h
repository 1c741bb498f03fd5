/* The command line, checked and with every default filled in. */
#ifndef GCN_AB_OPTIONS_H
#define GCN_AB_OPTIONS_H

#include "model/comparison.h"

enum format { FORMAT_JSON, FORMAT_HTML, FORMAT_MARKDOWN, FORMAT_COUNT };

struct side_options {
  char *llc;
  char *plugin;     /* null for stock */
  GPtrArray *flags; /* those for both sides, then this side's own */
  char *from;       /* --a-from or --b-from, or null */
};

struct options {
  char **paths;          /* as typed; null if there are none */
  GPtrArray *target_ids; /* empty without --mcpu */
  struct side_options sides[SIDE_COUNT];
  char *triple; /* null to keep each module's own */
  char *attribute;
  char *clang;
  GPtrArray *clang_flags;
  char *device_library;
  gboolean only_common;
  gboolean keep_kernel_bodies;
  struct shard shard;

  gboolean cycles;
  gboolean blame;
  gboolean run;
  char *run_arguments;
  char *run_function;
  int run_seed;
  int run_effort;

  char *diff_function;
  gboolean ignore_registers;
  char *report_paths[FORMAT_COUNT];
  gboolean fail_on_regression;
  bool has_own_gates; /* --gate was given */
  struct gate gates[FIGURE_COUNT];
  int top;
  int jobs;
  double timeout;
  /* The first option that says how to make or measure code, or null. Saved reports take none. */
  char *measuring_option;
};

/* Exits on --help, --version and usage errors. */
void options_parse(struct options *options, char **argv);

/* A gcn-ab command line that compares this unit alone, in the same way. */
char *options_repeat_line(const struct options *options, const struct unit *unit);

/* The value of GCN_OPTIONS, if it is set and the side has the plugin to read it. */
const char *side_environment(const struct side_options *side);

/* The path of a program or library that was built or installed with gcn-ab. */
char *own_file(const char *name, const char *installed_folder);

#endif
