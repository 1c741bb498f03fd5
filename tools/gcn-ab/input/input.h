/* One file that a side takes its code from. */
#ifndef GCN_AB_INPUT_H
#define GCN_AB_INPUT_H

#include "model/model.h"

enum input_kind {
  INPUT_UNKNOWN,
  INPUT_IR,
  INPUT_OPENCL,
  INPUT_HIP,
  INPUT_ASSEMBLY,
  INPUT_BINARY,   /* a code object, or a bundle, host object or library that holds some */
  INPUT_DATABASE, /* compile_commands.json, which stands for an input for each entry */
  INPUT_REPORT,   /* a saved one, which stands for an input for each of its units */
};

struct input {
  char *path;
  char *relative; /* below the folder that was named, or else the base name */
  enum input_kind kind;
  bool is_named;      /* on the command line, rather than found in a folder or another file */
  GPtrArray *targets; /* the IDs that it names */
  bool holds_bitcode; /* a binary does, after -fgpu-rdc */
  struct failure *failure;

  /* From a compilation database. The arguments end in the source's path. */
  char *database;
  GPtrArray *clang_arguments;

  struct compile *saved; /* from a report, which keeps owning it */
};

/* The input and, of its target IDs, the one whose code a unit uses. Either may be null. */
struct origin {
  const struct input *input;
  const char *target;
};

enum input_kind input_kind_by_suffix(const char *path);
/* Also looks at the start of the file, where the suffix does not decide. */
enum input_kind input_kind_of(const char *path);

struct input *input_new(const char *path, enum input_kind kind);
GPtrArray *inputs_new(void);

/* IR, OpenCL or HIP, which can be compiled for any target. */
bool input_is_source(const struct input *input);
bool input_needs_llc(const struct input *input);
/* Assembly or objects, which no flag can change. */
bool input_is_finished(const struct input *input);

#endif
