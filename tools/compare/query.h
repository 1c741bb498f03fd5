/* What a comparison is asked, and what it answers for each function. */
#ifndef GCN_COMPARE_QUERY_H
#define GCN_COMPARE_QUERY_H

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

#endif
