/* Registers as runs of 16-bit register units, and sets of physical ones. */
#ifndef GCN_ANALYSIS_UNITS_H
#define GCN_ANALYSIS_UNITS_H

#include "core/isa/operand.h"

struct reg_units {
  unsigned virtual_reg; /* 0 for physical registers, whose units are numbered throughout */
  uint16_t first, count;
};

static inline struct reg_units units_of_register(unsigned reg) {
  return (struct reg_units){0, register_table[reg].first_unit, register_table[reg].unit_count};
}

static inline struct reg_units units_named_by(unsigned reg) {
  return (struct reg_units){0, named_units[reg].first, named_units[reg].count};
}

/* Whether naming `reg` touches any of `units`, if both are physical. */
static inline bool may_cover_physical(unsigned reg, struct reg_units units) {
  const struct named_units *named = &named_units[reg];
  return named->first < units.first + units.count && units.first < named->end;
}

/* The same for any. For a virtual register, whichever part it names. */
static inline bool may_cover(unsigned reg, struct reg_units units) {
  if (units.virtual_reg || (reg & MIR_VIRTUAL_REGISTER))
    return reg == units.virtual_reg;
  return may_cover_physical(reg, units);
}

/* What an operand names. Anything but a register has no units. */
static inline struct reg_units units_of(MIROperand op) {
  if (!is_virtual(op))
    return units_named_by(is_reg(op) ? op.reg : 0);
  struct subreg_info part = subreg_table[op.subreg];
  return (struct reg_units){op.reg, part.offset / 16, op.subreg ? part.bits / 16 : 64};
}

/* A bit for each of `units` that `other` covers. */
static inline uint64_t shared_units(struct reg_units units, struct reg_units other) {
  int offset = other.first - units.first;
  int first = offset > 0 ? offset : 0, end = offset + other.count;
  end = end < units.count ? end : units.count;
  if (first >= end || units.virtual_reg != other.virtual_reg)
    return 0;
  return UINT64_MAX >> (64 - (end - first)) << (first & 63);
}

static inline uint64_t all_units(struct reg_units units) {
  return units.count ? UINT64_MAX >> (64 - units.count) : 0;
}

/* The SGPR, VGPR, AGPR, half of VCC, M0 or SCC that holds a physical unit; 0 for any other. */
unsigned register_at(unsigned unit);

/* ---- Sets ---- */

enum { SET_WORDS = (UNIT_COUNT + 63) / 64 };

struct reg_set {
  uint64_t words[SET_WORDS];
};

/* `which` has a bit for each of `units`, as has the result of units_in(). */
static inline void add_units(struct reg_set *set, struct reg_units units, uint64_t which) {
  unsigned shift = units.first & 63U;
  set->words[units.first / 64] |= which << shift;
  if (shift + units.count > 64)
    set->words[units.first / 64 + 1] |= which >> (-shift & 63);
}

static inline void remove_units(struct reg_set *set, struct reg_units units, uint64_t which) {
  unsigned shift = units.first & 63U;
  set->words[units.first / 64] &= ~(which << shift);
  if (shift + units.count > 64)
    set->words[units.first / 64 + 1] &= ~(which >> (-shift & 63));
}

static inline uint64_t units_in(const struct reg_set *set, struct reg_units units) {
  const uint64_t *word = &set->words[units.first / 64];
  unsigned shift = units.first & 63U;
  uint64_t beyond = shift + units.count > 64 ? word[1] << (-shift & 63) : 0;
  return (word[0] >> shift | beyond) & all_units(units);
}

/* What an operand names by physical register `reg`. */
static inline void add_named(struct reg_set *set, unsigned reg) {
  const struct named_units *named = &named_units[reg];
  set->words[named->word] |= named->bits;
  if (named->overflow)
    set->words[named->word + 1] |= (UINT64_C(1) << named->overflow) - 1;
}

static inline void remove_named(struct reg_set *set, unsigned reg) {
  const struct named_units *named = &named_units[reg];
  set->words[named->word] &= ~named->bits;
  if (named->overflow)
    set->words[named->word + 1] &= UINT64_MAX << named->overflow;
}

static inline bool has_named(const struct reg_set *set, unsigned reg) {
  const struct named_units *named = &named_units[reg];
  return (set->words[named->word] & named->bits) ||
         (named->overflow && set->words[named->word + 1] << (64 - named->overflow));
}

static inline bool share_units(const struct reg_set *a, const struct reg_set *b) {
  uint64_t both = 0;
  for (unsigned i = 0; i < SET_WORDS; i++)
    both |= a->words[i] & b->words[i];
  return both;
}

void add_register(struct reg_set *set, unsigned reg);
void remove_register(struct reg_set *set, unsigned reg);
/* Whether any part of `reg` is in the set. */
bool has_register(const struct reg_set *set, unsigned reg);
void add_registers(struct reg_set *restrict set, const struct reg_set *restrict other);
void remove_registers(struct reg_set *restrict set, const struct reg_set *restrict other);

#endif
