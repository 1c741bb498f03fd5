/* Executes two builds of one module, A and B, on the same inputs and says whether they agree.
 * docs/checking.md describes the method.
 *
 * interface reads what a function takes, from metadata and signature. search chooses the draws,
 * with steer. For each draw, trial runs a side, with inputs, arguments, memory and calls, and
 * judge compares the two, with difference, races and probes. */
#ifndef GCN_COMPARE_COMPARE_H
#define GCN_COMPARE_COMPARE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { A, B, SIDES };

struct compare_options {
  GBytes *objects[SIDES];
  const char *labels[SIDES];   /* What an error calls each object. */
  const char *features[SIDES]; /* llc's -mattr, or NULL. An object does not record it. */
  GBytes *module;              /* IR or bitcode, or NULL. Without it only kernels run. */
  const char *arguments_path;  /* A file that pins arguments, or NULL. */
  const char *draw;            /* Run only this one, as a result named it, or NULL. */
  FILE *log;                   /* Gets a line about each draw, unless NULL. */
  unsigned seed;
  unsigned effort;    /* 1 or more. It multiplies the draws and their limits. */
  unsigned max_draws; /* Try no more than these, unless 0. */
};

enum compare_verdict { COMPARE_SAME, COMPARE_DIFFERS, COMPARE_NOT_RUN };

struct compare_result {
  enum compare_verdict verdict;
  bool is_kernel;
  char *cause;                    /* NULL for COMPARE_SAME. */
  char *draw;                     /* The one that differs, or NULL. */
  char *hashed;                   /* The operations whose results were hashes, or NULL. */
  unsigned instructions, covered; /* B's, and those of them that the draws executed. */
  unsigned draws;                 /* Those that proved something. */
  uint64_t slots[SIDES];          /* The issue slots that they executed. */
};

/* Returns NULL, and a message to free, if an input is bad. Only one thread may use the result. */
struct comparison *comparison_new(const struct compare_options *options, char **error);
void comparison_free(struct comparison *comparison);

/* The sorted names of the functions that both sides define. The comparison owns them. */
GPtrArray *comparison_functions(const struct comparison *comparison);

void compare_function(struct comparison *comparison, const char *name,
                      struct compare_result *result);
void compare_result_clear(struct compare_result *result);

#endif
