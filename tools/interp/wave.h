/* The state of one wave, and the ways to its registers. */
#ifndef GCN_INTERP_WAVE_H
#define GCN_INTERP_WAVE_H

#include "instr.h"

#include <glib.h>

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

/* A set of lanes, spelled out in rising order. */
struct lane_list {
  uint64_t mask;
  unsigned count;
  uint8_t lanes[MAX_LANES];
};

/* The loads on their way. Each takes the next ticket of its queue. */
struct scoreboard {
  unsigned busy; /* The set of queues that may still fill a register. */
  uint32_t issued[QUEUE_COUNT], returned[QUEUE_COUNT];
  struct {
    uint32_t ticket : 29;
    uint32_t queue : 3;
  } halves[FIRST_VECTOR_HALF + 2 * VECTOR_FILE_SIZE];
  /* For gfx12's SGPR hazard: the pairs that the vector unit has read, and in them the registers
   * that the scalar unit has written since the last wait. */
  uint64_t read_pairs, unsettled[2];
};

/* Poison is the exception, so two sets of lanes say where to look for it. A lane in neither is all
 * poison, and its contents mean nothing. */
struct lane_states {
  uint64_t defined; /* Without poison. */
  uint64_t mixed;   /* Unless defined, with the poison that the register spells out. */
};

struct vector_register {
  uint32_t bits[MAX_LANES];
  uint32_t poison[MAX_LANES];
};

enum wave_status { WAVE_RUNNING, WAVE_ASLEEP, WAVE_AT_BARRIER, WAVE_FINISHED };

struct wave {
  struct machine *machine;
  unsigned size;
  enum wave_status status;
  uint64_t pc; /* While an instruction executes, the address of the next. */
  uint64_t clock_reads;
  struct region scratch;
  struct lane_list active; /* EXEC, as the last vector instruction found it. */
  struct dword scalars[SCALAR_FILE_SIZE];
  struct scoreboard scoreboard;
  struct lane_states states[VECTOR_FILE_SIZE];
  struct vector_register vectors[VECTOR_FILE_SIZE];
};

/* Makes a running wave with poison in every register. The memory need not be cleared. */
void wave_init(struct wave *wave, struct machine *machine, unsigned size);

static inline struct value widen(struct dword dword) {
  return (struct value){dword.bits, dword.poison};
}

static inline struct dword narrow(struct value value) {
  return (struct dword){value.bits, value.poison};
}

static inline struct dword get_vector(const struct wave *wave, unsigned reg, unsigned lane) {
  const struct vector_register *vector = &wave->vectors[reg];
  if (wave->states[reg].defined >> lane & 1)
    return (struct dword){vector->bits[lane], 0};
  if (wave->states[reg].mixed >> lane & 1)
    return (struct dword){vector->bits[lane], vector->poison[lane]};
  return (struct dword){0, UINT32_MAX};
}

static inline void set_vector(struct wave *wave, unsigned reg, unsigned lane, struct dword dword) {
  uint64_t bit = UINT64_C(1) << lane;
  wave->vectors[reg].bits[lane] = dword.bits;
  if (dword.poison) {
    wave->vectors[reg].poison[lane] = dword.poison;
    wave->states[reg].defined &= ~bit;
    wave->states[reg].mixed |= bit;
  } else {
    wave->states[reg].defined |= bit;
  }
}

static inline struct operand scalar_register(unsigned reg, unsigned dwords) {
  g_assert(reg < SCALAR_FILE_SIZE && dwords <= SCALAR_FILE_SIZE - reg);
  return (struct operand){.kind = OPERAND_SCALAR, .reg = reg, .dwords = dwords};
}

/* Dword `index` of a register operand. */
static inline struct value read_dword(const struct wave *wave, const struct operand *operand,
                                      unsigned index, unsigned lane) {
  unsigned reg = operand->reg + index;
  return widen(operand->kind == OPERAND_VECTOR ? get_vector(wave, reg, lane) : wave->scalars[reg]);
}

static inline void write_dword(struct wave *wave, const struct operand *operand, unsigned index,
                               unsigned lane, struct value value) {
  if (operand->kind == OPERAND_VECTOR)
    set_vector(wave, operand->reg + index, lane, narrow(value));
  else
    wave->scalars[operand->reg + index] = narrow(value);
}

/* These two reach an operand's first 64 bits and know nothing of its modifiers. */
static inline struct value read_operand(const struct wave *wave, const struct operand *operand,
                                        unsigned lane) {
  if (operand->dwords == 0)
    return known(operand->constant);
  struct value value = read_dword(wave, operand, 0, lane);
  if (operand->dwords > 1)
    value = value_insert(value, read_dword(wave, operand, 1, lane), 32, 32);
  return value;
}

static inline void write_operand(struct wave *wave, const struct operand *operand, unsigned lane,
                                 struct value value) {
  if (operand->dwords > 0)
    write_dword(wave, operand, 0, lane, value);
  if (operand->dwords > 1)
    write_dword(wave, operand, 1, lane, value_shr(value, 32, false));
}

/* `width` bits, at most 32 or an aligned 64, from bit `offset` of a register operand. */
static inline struct value read_bits(const struct wave *wave, const struct operand *operand,
                                     unsigned lane, unsigned offset, unsigned width) {
  struct value value = read_dword(wave, operand, offset / 32, lane);
  if (offset % 32 + width > 32)
    value = value_insert(value, read_dword(wave, operand, offset / 32 + 1, lane), 32, 32);
  return value_field(value, offset % 32, width);
}

static inline void write_bits(struct wave *wave, const struct operand *operand, unsigned lane,
                              unsigned offset, unsigned width, struct value bits) {
  unsigned index = offset / 32, span = offset % 32 + width > 32 ? 64 : 32;
  if (width != span)
    bits = value_insert(read_bits(wave, operand, lane, 32 * index, span), bits, offset % 32, width);
  write_dword(wave, operand, index, lane, bits);
  if (span == 64)
    write_dword(wave, operand, index + 1, lane, value_shr(bits, 32, false));
}

static inline struct value read_scalar(const struct wave *wave, unsigned reg, unsigned dwords) {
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

static inline void list_lanes(struct lane_list *list, uint64_t mask) {
  unsigned count = 0;
  list->mask = mask;
  while (mask)
    list->lanes[count++] = take_lane(&mask);
  list->count = count;
}

#endif
