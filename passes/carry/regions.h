/* Which unit runs the carry pseudos whose terms come out of VGPRs.
 *
 * The selector puts every uniform operation on the scalar unit, even one whose input only the
 * vector unit can make. si-fix-sgpr-copies settles that later: it reads the input's first lane, or
 * moves everything that depends on it to the vector unit. We call those dependants exposed, and a
 * connected set of them a region. In a region with carry pseudos we make that choice first. */
#ifndef GCN_CARRY_REGIONS_H
#define GCN_CARRY_REGIONS_H

#include "core/rewrite/edit.h"

enum remedy {
  USE_VECTOR_UNIT, /* for a pseudo */
  READ_FIRST_LANE  /* for a copy or a tuple that brings a VGPR on its way to a pseudo */
};

struct choice {
  MIRInstrRef ref;
  enum remedy remedy;
  bool exposed[2]; /* which terms of a pseudo are likely to end up in VGPRs */
};

/* The remedies after which no pseudo is exposed, in layout order. */
struct choice *choose_remedies(struct function *fn, unsigned *count);

#endif
