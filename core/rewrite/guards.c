/* What stock passes behind ours assume without checking. */
#include "core/rewrite/change.h"

const char *check_guards(const struct proposal *edit) {
  (void)edit;
  return NULL;
}
