/* What every kind of launch sets up: the waves, and the memory that the runtime provides. */
#ifndef GCN_INTERP_WORKGROUP_H
#define GCN_INTERP_WORKGROUP_H

#include "launch.h"

/* Each lane's scratch beyond the fixed size, where the compiler does not know the depth. */
enum { DYNAMIC_STACK_SIZE = 256 * 1024 };

unsigned lds_capacity(const struct target *target);
bool check_group_size(const struct launch *launch, unsigned limit, char **error);

/* Every register is poison but EXEC and those that the hardware itself sets. */
struct machine *machine_new(struct gcn_object *object, const struct launch *launch,
                            unsigned wave_size, size_t lds_size, size_t scratch_size);

/* Adds the kernel arguments, the dispatch packet and the queue. Returns the first. */
struct region add_runtime_memory(struct machine *machine, const struct launch *launch,
                                 size_t kernarg_segment_size);

/* These write the next SGPRs in the order of an ABI. */
void push_scalar(struct wave *wave, unsigned *next, unsigned dwords, uint64_t value);
void push_scratch_descriptor(struct wave *wave, unsigned *next, uint64_t base);

/* One VGPR for each of `axes`, or, if that is 0, all three packed into one. */
void set_workitem_ids(struct wave *wave, const struct grid *grid, unsigned reg, unsigned axes);

#endif
