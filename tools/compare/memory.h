/* A trial's memory. Every global address holds a seeded value until it is stored to, and LDS and
 * scratch get their contents piece by piece, as they are touched. */
#ifndef GCN_COMPARE_MEMORY_H
#define GCN_COMPARE_MEMORY_H

#include "global.h"

/* The hooks of struct observer. */
struct value load_seeded(struct wave *wave, unsigned lane, uint64_t address, unsigned bytes);
void store_seeded(struct wave *wave, unsigned lane, uint64_t address, unsigned bytes,
                  struct value value);
void before_access(struct wave *wave, unsigned lane, enum memory_kind memory, uint64_t address,
                   unsigned bytes, bool is_store);

/* Needed before the launcher itself reads or writes a private dword. Returns false beyond the
 * wave's scratch. */
bool prepare_private(struct wave *wave, uint64_t address);

/* Gives the effects on LDS and on the caller's frame their final values. */
void collect_local_stores(struct wave *wave);

#endif
