/* What --run learns by executing both sides of a function. */
#ifndef GCN_AB_VERDICT_H
#define GCN_AB_VERDICT_H

enum verdict_kind { VERDICT_SAME, VERDICT_DIFFERS, VERDICT_NOT_RUN, VERDICT_KINDS };

extern const char *const verdict_names[VERDICT_KINDS];

struct verdict {
  enum verdict_kind kind;
  char *cause;      /* why it did not run, or the first difference with both values; else null */
  double coverage;  /* covered / instructions */
  int instructions; /* of B */
  int covered;      /* those that a draw executed */
  int draws;        /* that proved something */
  char *hashed;     /* the operations whose results were hashes of their inputs, or null */
  char *rule;       /* that bisection blames, or null */
  char *rewrite;    /* llc's line about that rewrite, or why no rule is blamed; or null */
  char *command;    /* a shell line that repeats a difference, or null */
};

void verdict_free(struct verdict *verdict);

#endif
