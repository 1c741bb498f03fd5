/* What came of one kernel on one side. */
#ifndef FUZZ_OUTCOME_H
#define FUZZ_OUTCOME_H

#include "batch.h"

struct outcome {
  enum {
    NOT_RUN,
    RIGHT,
    WRONG,         /* Does not compile, faults, or gives another output than the reference. */
    UNINTERPRETED, /* The interpreter cannot tell. */
    UNJUDGED,      /* The reference is stock's code, which gives no result. */
  } kind;
  char *cause;
  struct batch module; /* The kernels that were compiled together with this one. */
};

#endif
