/* Tells whether two runs settled a race differently.
 *
 * A compiler may reorder accesses that cannot alias within one work-item. If they alias between
 * work-items, the program has a race, and either order is right. */
#ifndef GCN_COMPARE_RACES_H
#define GCN_COMPARE_RACES_H

#include "global.h"

/* `grain` is the size in bytes of the narrowest store. */
struct access_log *access_log_new(unsigned grain);
void access_log_free(struct access_log *log);

void log_access(struct access_log *log, unsigned item, enum memory_kind memory, uint64_t address,
                unsigned bytes, bool is_store);

/* Also true if a run had too many accesses to tell. */
bool settled_differently(const struct access_log *first, const struct access_log *second);

#endif
