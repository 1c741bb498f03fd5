// OLD
#ifndef GCN_DRIVER_LIVENESS_H
#define GCN_DRIVER_LIVENESS_H

#include "core/analysis/liveness.h"
#include "core/isa/instr.h"

#define is_dead_after(fn, ref, reg) is_dead_after((struct function *)(fn), ref, reg)
#define is_dead_before(fn, ref, reg) is_dead_before((struct function *)(fn), ref, reg)
#define live_out(fn, block) live_out((struct function *)(fn), block)

static inline bool scc_is_dead(const struct function *fn, const struct instr *in) {
  return is_dead_after(fn, in->ref, SCC);
}

#endif
