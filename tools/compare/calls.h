/* Both ends of a call: what the function under test owes its caller, and what stands in for a
 * callee that the object does not define. */
#ifndef GCN_COMPARE_CALLS_H
#define GCN_COMPARE_CALLS_H

#include "interface.h"

void write_carrier(struct wave *wave, const struct carrier *carrier, unsigned lane,
                   struct value value);

/* Puts a value of its own in each register, or lane, that the function must preserve. */
void mark_preserved_registers(struct wave *wave);

/* After the return: adds the results to the trial's effects, and checks those marks. */
void collect_results(struct wave *wave);

/* The hook of struct observer. The arguments become effects, and the results are inputs whose
 * addresses are a hash of the arguments. */
void call_undefined(struct wave *wave, const char *name);

#endif
