/* Sets up memory and registers as the runtime does for a kernel, a caller for a function, or a
 * driver for a graphics shader. */
#ifndef GCN_INTERP_LAUNCH_H
#define GCN_INTERP_LAUNCH_H

#include "machine.h"

enum {
  AXES = 3,
  HIDDEN_ARGUMENTS_SIZE = 256,
  /* Not 0, and aligned no more than the ABI promises, so that code which forgets the stack pointer
   * or a realignment shows. */
  DEFAULT_STACK_POINTER = 80,
  STACK_POINTER_SGPR = 32,
  RETURN_ADDRESS_SGPR = 30,
  WORKITEM_IDS_VGPR = 31,
};

/* The one workgroup that runs, and its place among the others. */
struct grid {
  unsigned group_size[AXES];
  unsigned group_id[AXES];
  unsigned group_count[AXES];
};

struct launch {
  const char *name;
  struct grid grid;
  const struct gcn_buffer *buffers;
  size_t buffer_count;
  uint64_t max_steps; /* 0 means ten million. */
  /* An observer provides variables, and fills LDS and scratch before their first use. LDS has the
   * CPU's full size then. */
  struct observer *observer;

  /* For a kernel. If the hidden arguments are missing, they are appended. */
  const void *kernarg;
  size_t kernarg_size;
  size_t dynamic_lds_size;
  bool skips_preload_prologue; /* As firmware does that can preload arguments. */

  /* For a function or a shader, whose object does not record these. */
  unsigned wave_size; /* 0 for the CPU's default. */
  bool flat_scratch;
  bool passes_implicit_arguments; /* In s4 to s15, which are poison otherwise. */
  uint32_t stack_pointer;         /* A private address. */
};

struct grid single_group(unsigned work_items);
unsigned work_items(const struct grid *grid);

bool is_kernel(const struct gcn_object *object, const char *name);
/* How many of the three work-item IDs a kernel asks for. */
unsigned workitem_axes(const struct gcn_object *object, const char *kernel);

/* Each returns NULL on failure. The caller passes a function's or a shader's arguments. */
struct machine *launch_kernel(struct gcn_object *object, const struct launch *launch, char **error);
struct machine *launch_function(struct gcn_object *object, const struct launch *launch,
                                char **error);
struct machine *launch_shader(struct gcn_object *object, const struct launch *launch, char **error);
void machine_free(struct machine *machine);

/* Gives the value of the hidden argument of that `.value_kind`, unless it points to a buffer. */
bool hidden_argument(const struct launch *launch, const char *kind, uint64_t *value);

/* One dword of a lane's private memory. */
void write_private(struct wave *wave, unsigned lane, uint32_t address, struct dword dword);
struct dword read_private(const struct wave *wave, unsigned lane, uint32_t address);

/* The descriptor of buffer scratch at an address. */
void make_scratch_descriptor(uint32_t descriptor[4], uint64_t base, unsigned wave_size);

static inline struct value read_lane_of(struct wave *wave, unsigned reg, unsigned lane) {
  struct operand operand = {.kind = OPERAND_VECTOR, .reg = reg, .dwords = 1};
  return read_operand(wave, &operand, lane);
}

static inline void write_lane_of(struct wave *wave, unsigned reg, unsigned lane,
                                 struct value value) {
  struct operand operand = {.kind = OPERAND_VECTOR, .reg = reg, .dwords = 1};
  write_operand(wave, &operand, lane, value);
}

#endif
