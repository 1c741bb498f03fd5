/* An interpreter for the AMDGPU code that llc emits. docs/interpreter.md says what it models.
 *
 * Every function that can fail takes `char **error`. On failure it stores a one-line message
 * there, which the caller releases with free(). */
#ifndef GCN_INTERP_H
#define GCN_INTERP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A loaded object. It caches decoded instructions, so only one thread may use it at a time. */
struct gcn_object;

/* Loads a relocatable or linked object for `cpu` ("gfx1030").
 * A NULL `cpu` accepts whichever the object names. The bytes are copied. Returns NULL on failure.
 */
struct gcn_object *gcn_object_load(const void *bytes, size_t size, const char *cpu, char **error);
void gcn_object_free(struct gcn_object *object);

/* Global memory, read and written in place. An access outside every buffer is an error. */
struct gcn_buffer {
  void *data;
  size_t size;
};

/* The device address of the launch's buffer number `index`, to be put in the kernel arguments. */
uint64_t gcn_buffer_address(size_t index);

/* One workgroup, with ID 0, of `workgroup_size` x 1 x 1 work-items. */
struct gcn_launch {
  const char *kernel;
  unsigned workgroup_size;
  const void *kernarg; /* The explicit arguments. The interpreter appends the hidden ones. */
  size_t kernarg_size;
  const struct gcn_buffer *buffers;
  size_t buffer_count;
  uint64_t max_steps; /* Instructions before the run counts as a hang. 0 means ten million. */
};

/* Runs a kernel to its end. The kernel descriptor gives the initial registers, the wave size and
 * the float mode. Fails on an unknown instruction, a bad access, a trap, a hang, and when poison
 * reaches global memory, an address or a branch. Each run starts from the object's initial data. */
bool gcn_run_kernel(struct gcn_object *object, const struct gcn_launch *launch, char **error);

#endif
