/* Global memory, and the reports to a run's observer. */
#ifndef GCN_INTERP_GLOBAL_H
#define GCN_INTERP_GLOBAL_H

#include "observer.h"

/* Both move at most 8 bytes, and fault on a bad access. */
struct value global_load(struct wave *wave, unsigned lane, uint64_t address, unsigned bytes);
void global_store(struct wave *wave, unsigned lane, uint64_t address, unsigned bytes,
                  struct value value);

/* Reads the machine's own regions. Returns false if none holds the address. */
bool load_from_regions(const struct wave *wave, uint64_t address, unsigned bytes,
                       struct value *value);

/* Tell the observer, if there is one. */
void report_access(struct wave *wave, unsigned lane, enum memory_kind memory, uint64_t address,
                   unsigned bytes, bool is_store);
void report_output(struct wave *wave, unsigned lane, const char *channel, uint64_t key,
                   struct value value);

/* Handles a pc outside the object: the return of the launched function, or a call of an undefined
 * one. Returns false if it is neither. */
bool leave_code(struct wave *wave);

#endif
