/* What a kernel, a callable function or a shader takes and gives back. */
#ifndef GCN_COMPARE_INTERFACE_H
#define GCN_COMPARE_INTERFACE_H

#include "launch.h"

enum { MAX_ARGUMENTS_SIZE = 1 << 16 };

enum field_kind {
  FIELD_UNKNOWN,
  FIELD_INTEGER,
  FIELD_FLOAT,
  FIELD_POINTER, /* To global memory, in 64 or 32 bits. */
  FIELD_LDS_POINTER,
  FIELD_PRIVATE_POINTER,
  FIELD_BUFFER_BASE, /* The two halves of a buffer descriptor. */
  FIELD_BUFFER_EXTENT,
};

/* One number among the arguments, which lie in one block of bytes: the kernel argument segment,
 * or a dword for each carrier. */
struct field {
  enum field_kind kind;
  unsigned argument;
  unsigned offset, bits;
  unsigned ordinal; /* Among the pointers to the same memory. */
  bool sign_extends, is_finite;
  uint64_t range_first, range_count; /* A count of 0 allows every value. */
};

/* Where a calling convention puts one dword. */
struct carrier {
  enum { IN_SGPR, IN_VGPR, ON_STACK } place;
  unsigned index;  /* A register, or the distance in bytes from the stack pointer. */
  uint32_t mask;   /* The bits that have a meaning. */
  bool is_address; /* Of private memory, which each build lays out in its own way. */
};

enum function_kind { KERNEL, CALLABLE, SHADER };

struct interface {
  enum function_kind kind;
  GArray *fields;
  unsigned size;    /* Of the block. */
  GPtrArray *names; /* One for each argument, which may be empty. */
  unsigned global_pointers, lds_pointers, private_pointers;

  /* For a kernel. */
  unsigned min_items, max_items;
  unsigned required_size[AXES]; /* 0 if any will do. */
  unsigned axes;                /* How many work-item IDs it reads. */

  /* For the others. */
  GArray *parameters, *results; /* Of struct carrier. */
  GArray *result_fields;
  unsigned stack_size; /* Of the parameters there. */
  uint32_t mode;
  char *features;
  bool uses_gfx_convention; /* amdgpu_gfx */
  bool is_compute_shader;
  bool merges_stages;     /* A hull or geometry shader, whose first SGPRs are the system's. */
  bool saves_registers;   /* LLVM exempts a local function, and lets its callers know. */
  bool returns_to_epilog; /* A shader with results, which runs off its end. */
};

struct interface *interface_new(enum function_kind kind);
void interface_free(void *data);

/* Appends a field, and numbers it if it is a pointer. */
void add_field(struct interface *interface, struct field field);

static inline const struct field *field_at(const GArray *fields, unsigned index) {
  return &g_array_index(fields, struct field, index);
}

static inline const struct carrier *carrier_at(const GArray *carriers, unsigned index) {
  return &g_array_index(carriers, struct carrier, index);
}

#endif
