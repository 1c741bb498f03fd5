/* The state of one workgroup, and the steps that change it. */
#ifndef GCN_INTERP_MACHINE_H
#define GCN_INTERP_MACHINE_H

#include "evaluate.h"
#include "global.h"
#include "object.h"

#include <setjmp.h>
#include <stdio.h>

enum { MAX_LANES = 64, MAX_WORKGROUP_SIZE = 1024 };

struct dword {
  uint32_t bits;
  uint32_t poison;
};

struct region {
  uint64_t address;
  size_t size;
  uint8_t *bytes;
  uint8_t *defined; /* The inverse of each byte's poison, or NULL where poison may not be stored. */
  bool is_read_only;
};

enum wave_status { WAVE_RUNNING, WAVE_AT_BARRIER, WAVE_FINISHED };

struct wave {
  struct machine *machine;
  unsigned size;
  enum wave_status status;
  uint64_t pc; /* While an instruction executes, the address of the next. */
  struct region scratch;
  struct dword scalars[SCALAR_FILE_SIZE];
  struct dword vectors[VECTOR_FILE_SIZE][MAX_LANES];
};

struct machine {
  struct gcn_object *object;
  unsigned generation;
  struct wave *waves;
  unsigned wave_count;
  GArray *regions; /* Global memory. */
  struct region lds;
  GPtrArray *allocations;
  uint64_t max_steps;
  FILE *trace;
  struct observer *observer; /* May be NULL. */
  /* Where the run is, and the way out of it. */
  const struct instr *instr;
  uint64_t instr_address;
  jmp_buf on_fault;
  char *fault;
};

/* machine.c */

bool machine_run(struct machine *machine, char **error);
/* Ends the run with a message that names the current instruction. */
_Noreturn void fault(struct wave *wave, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Faults with "poison reaches `use`" if the value has any. */
uint64_t require_defined(struct wave *wave, struct value value, const char *use);
uint64_t active_lanes(struct wave *wave);

/* memory.c */

/* Fields of the second and fourth dwords of a buffer descriptor. */
#define BUFFER_SWIZZLED UINT32_C(0x80000000)
enum { BUFFER_INDEX_STRIDE_SHIFT = 21 };

/* The place of a lane's private byte in a wave's scratch, which interleaves the lanes' dwords. */
uint64_t swizzle(uint32_t offset, unsigned lane, unsigned wave_size);
void execute_access(struct wave *wave, const struct instr *instr);

/* alu.c */

void execute_scalar_alu(struct wave *wave, const struct instr *instr);
void execute_vector_alu(struct wave *wave, const struct instr *instr);

/* Registers */

static inline struct operand scalar_register(unsigned reg, unsigned dwords) {
  g_assert(reg < SCALAR_FILE_SIZE && dwords <= SCALAR_FILE_SIZE - reg);
  return (struct operand){.kind = OPERAND_SCALAR, .reg = reg, .dwords = dwords};
}

/* Dword `index` of a register operand. */
static inline struct dword *register_dword(struct wave *wave, const struct operand *operand,
                                           unsigned index, unsigned lane) {
  return operand->kind == OPERAND_VECTOR ? &wave->vectors[operand->reg + index][lane]
                                         : &wave->scalars[operand->reg + index];
}

static inline struct value widen(struct dword dword) {
  return (struct value){dword.bits, dword.poison};
}

static inline struct dword narrow(struct value value) {
  return (struct dword){value.bits, value.poison};
}

/* These two reach an operand's first 64 bits and know nothing of its modifiers. */
static inline struct value read_operand(struct wave *wave, const struct operand *operand,
                                        unsigned lane) {
  if (operand->dwords == 0)
    return known(operand->constant);
  struct value value = widen(*register_dword(wave, operand, 0, lane));
  if (operand->dwords > 1)
    value = value_insert(value, widen(*register_dword(wave, operand, 1, lane)), 32, 32);
  return value;
}

static inline void write_operand(struct wave *wave, const struct operand *operand, unsigned lane,
                                 struct value value) {
  if (operand->dwords > 0)
    *register_dword(wave, operand, 0, lane) = narrow(value);
  if (operand->dwords > 1)
    *register_dword(wave, operand, 1, lane) = narrow(value_shr(value, 32, false));
}

static inline struct value read_scalar(struct wave *wave, unsigned reg, unsigned dwords) {
  struct operand operand = scalar_register(reg, dwords);
  return read_operand(wave, &operand, 0);
}

static inline void write_scalar(struct wave *wave, unsigned reg, unsigned dwords,
                                struct value value) {
  struct operand operand = scalar_register(reg, dwords);
  write_operand(wave, &operand, 0, value);
}

/* Removes the lowest lane from a set and returns it. */
static inline unsigned take_lane(uint64_t *lanes) {
  unsigned lane = __builtin_ctzll(*lanes);
  *lanes &= *lanes - 1;
  return lane;
}

#endif
