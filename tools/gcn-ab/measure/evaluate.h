/* Evaluates assembler expressions over an object's absolute symbols.
 *
 * Where a kernel calls an external or a recursive function, llc records its occupancy and register
 * counts as formulas. LLVM's assembler knows their operators for every CPU, so it does the sums. */
#ifndef GCN_AB_EVALUATE_H
#define GCN_AB_EVALUATE_H

#include "measure/object.h"

struct evaluation *evaluation_new(const struct object *object, const char *cpu);

/* Asks for the expression's value to be stored in *result. */
void evaluation_add(struct evaluation *evaluation, const char *expression, int64_t *result);

/* Stores the results and frees the evaluation. If an expression has no value, none is stored. */
void evaluation_finish(struct evaluation *evaluation);

#endif
