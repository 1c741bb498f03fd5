/* Finding a register for a new value, after allocation. Gather what is busy where the value has to
 * live, and then search:
 *
 *   struct reg_set busy = {{0}};
 *   add_busy_between(fn, def, last_reader, &busy);
 *   add_slow_to_write(fn, def, &busy);
 *   unsigned reg = find_free_register(fn, &busy, (struct register_request){BANK_VGPR, .bits = 32});
 *
 * Busy is what is live or written there. A callee-saved register that the prologue did not save is
 * busy everywhere, as is any VGPR in a block that switches all lanes on. */
#ifndef GCN_ANALYSIS_FREE_REGISTERS_H
#define GCN_ANALYSIS_FREE_REGISTERS_H

#include "core/analysis/cfg.h"
#include "core/analysis/waits.h"

/* From before `first` to behind `last`, which is the same or follows it in its block. The time is
 * in proportion to their distance. */
void add_busy_between(struct function *fn, MIRInstrRef first, MIRInstrRef last,
                      struct reg_set *busy);
/* The same, but `first` may still read the register, and `last` may write it. */
void add_busy_inside(struct function *fn, MIRInstrRef first, MIRInstrRef last,
                     struct reg_set *busy);
void add_busy_in_loop(struct function *fn, const struct loop *loop, struct reg_set *busy);

struct register_request {
  enum bank bank;      /* BANK_SGPR or BANK_VGPR */
  unsigned bits;       /* 32, 64, 96 or 128. A tuple is aligned as the chip demands */
  bool ignores_budget; /* for a lowering, which cannot do without */
  bool (*accepts)(unsigned reg, const void *context); /* if set, a further condition */
  const void *context;
};

/* The lowest such register that is not busy and is affordable (see budget.h), or 0. */
unsigned find_free_register(struct function *fn, const struct reg_set *busy,
                            struct register_request request);

#endif
