/* One function as one side compiled it, and its loops. */
#ifndef GCN_AB_FUNCTION_H
#define GCN_AB_FUNCTION_H

#include "model/figure.h"

#include <glib.h>

/* clang gives each OpenCL kernel a callable twin with this prefix, and usually inlines it. */
#define KERNEL_BODY_PREFIX "__clang_ocl_kern_imp_"

/* Lines of a function's listing, counted from 1, with both ends included. */
struct line_range {
  unsigned first;
  unsigned last;
};

struct loop {
  unsigned depth;                /* 1 for an outermost loop */
  int64_t figures[FIGURE_COUNT]; /* with those of the loops inside it */
  GArray *lines;                 /* of struct line_range, in order */
  uint64_t code;                 /* a hash of its instructions */
  /* The offsets in the function of its last branch back, and of where that goes. */
  uint64_t latch;
  uint64_t header;
  const char *source_file; /* interned; null without line tables */
  unsigned source_line;
};

/* Only kernel bodies are ever known to be unused. */
enum use { USE_UNKNOWN, USE_CALLED, USE_NONE };

struct function {
  char *symbol; /* its bytes need not be UTF-8 */
  char *name; /* the symbol as UTF-8, with "#2" where a library has another function of that name */
  bool is_kernel;
  enum use use;
  int64_t figures[FIGURE_COUNT];
  char *listing;             /* one instruction or label a line; null once no report needs it */
  uint64_t code;             /* a hash of the listing; 0 if a saved report has none */
  GPtrArray *loops;          /* outer before inner */
  GHashTable *rules;         /* see rule_counts_add */
  const char *mark;          /* what -gcn-mark wrote into its object, interned; or null */
  const struct build *build; /* until its unit is finished; null if it is from a saved report */
};

struct function *function_new(const char *symbol);
GPtrArray *functions_new(void);

struct loop *loop_new(unsigned depth);

uint64_t code_hash(const char *listing);

/* A table from interned rule names to how often each fired. Null is the empty table. */
void rule_counts_add(GHashTable **counts, const char *rule, uint64_t fired);
void rule_counts_add_all(GHashTable **counts, GHashTable *more);
uint64_t rule_count(GHashTable *counts, const char *interned_rule);
void rule_counts_subtract(GHashTable *counts, GHashTable *part);
/* The interned names in either table, sorted. */
GPtrArray *rule_names(GHashTable *first, GHashTable *second);
void rule_counts_free(GHashTable *counts);

#endif
