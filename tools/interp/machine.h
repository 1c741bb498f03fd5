/* The state of one workgroup, and the faults that end its run. */
#ifndef GCN_INTERP_MACHINE_H
#define GCN_INTERP_MACHINE_H

#include "evaluate.h"
#include "object.h"
#include "observer.h"
#include "wave.h"

#include <setjmp.h>
#include <stdio.h>

enum { MAX_WORKGROUP_SIZE = 1024 };

struct machine {
  struct gcn_object *object;
  unsigned generation;
  struct wave *waves;
  unsigned wave_count;
  GArray *regions; /* Global memory. */
  struct region lds;
  GPtrArray *allocations;
  uint64_t max_steps;
  /* The number of registers that the code may name. 0 for VGPRs leaves all three unchecked. */
  unsigned vgpr_limit, agpr_limit, sgpr_limit;
  FILE *trace;
  struct observer *observer; /* May be NULL. */
  uint64_t steps;            /* Instructions executed so far, by all waves. */
  /* Where the run is, and the way out of it. */
  const struct instr *instr;
  uint64_t instr_address;
  jmp_buf on_fault;
  char *fault;
  bool is_unsupported; /* The fault is a gap in the interpreter. */
  bool is_illegal;     /* The fault is the compiler's, whatever the program and its data. */
};

/* Each ends the run with a message that names the current instruction. */
_Noreturn void fault(struct wave *wave, const char *format, ...) G_GNUC_PRINTF(2, 3);
#define fault_unsupported(wave, ...)                                                               \
  fault(((wave)->machine->is_unsupported = true, wave), __VA_ARGS__)
#define fault_illegal(wave, ...) fault(((wave)->machine->is_illegal = true, wave), __VA_ARGS__)

/* Faults with "poison reaches `use`" if the value has any. */
static inline uint64_t require_defined(struct wave *wave, struct value value, const char *use) {
  if (value.poison)
    fault(wave, "poison reaches %s", use);
  return value.bits;
}

static inline uint64_t active_lanes(struct wave *wave) {
  return require_defined(wave, read_scalar(wave, REG_EXEC, wave->size / 32), "EXEC");
}

/* Scratch */

/* Fields of the second and fourth dwords of a buffer descriptor. */
#define BUFFER_SWIZZLED UINT32_C(0x80000000)
enum { BUFFER_INDEX_STRIDE_SHIFT = 21 };

/* The place of a lane's private byte in a wave's scratch, which interleaves the lanes' dwords. */
static inline uint64_t swizzle(uint32_t offset, unsigned lane, unsigned wave_size) {
  return ((uint64_t)offset / 4 * wave_size + lane) * 4 + offset % 4;
}

#endif
