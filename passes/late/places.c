#include "passes/late/places.h"

/* The dwords that a register covers among the `count` that start with register `first`. */
static struct run run_in_bank(struct register_info info, unsigned first, unsigned count) {
  unsigned unit = (unsigned)info.first_unit - register_table[first].first_unit;
  unsigned dword = unit / 2, dwords = (info.unit_count + 1u) / 2;
  if (dword >= count)
    return (struct run){0, 0};
  return (struct run){dword, dword + dwords < count ? dwords : count - dword};
}

struct run run_of(unsigned reg) {
  struct register_info info = register_table[reg];
  if (info.bank == BANK_VGPR) {
    struct run run = run_in_bank(info, VGPR0, PLACE_COUNT - FIRST_VGPR_PLACE);
    return (struct run){FIRST_VGPR_PLACE + run.first, run.count};
  }
  switch (reg) {
  case SRC_EXECZ:
  case EXEC:
  case EXEC_LO:
  case EXEC_HI:
    return (struct run){EXEC_PLACE, 1};
  case SRC_SCC:
  case SCC:
    return (struct run){SCC_PLACE, 1};
  case SRC_VCCZ:
  case VCC:
    return (struct run){VCC_PLACE, 2};
  case VCC_LO:
    return (struct run){VCC_PLACE, 1};
  case VCC_HI:
    return (struct run){VCC_PLACE + 1, 1};
  case 0:
    return (struct run){0, 0};
  default:
    return run_in_bank(info, SGPR0, SGPR_PLACES);
  }
}

unsigned place_of(MIROperand op, unsigned dwords) {
  if (!is_physical(op) || register_table[op.reg].unit_count != 2 * dwords)
    return NO_PLACE;
  struct run run = run_of(op.reg);
  bool is_numbered = run.first < SGPR_PLACES || is_vgpr_place(run.first);
  return is_numbered && run.count == dwords ? run.first : NO_PLACE;
}

MIROperand register_in(unsigned place) {
  if (is_vgpr_place(place))
    return reg_operand(VGPR0 + place - FIRST_VGPR_PLACE);
  if (place < SGPR_PLACES)
    return reg_operand(SGPR0 + place);
  return reg_operand(place == VCC_PLACE ? VCC_LO : VCC_HI);
}

/* Adds the places of the `count` registers from `reg` on whose bits in the mask are clear. */
static void add_clobbered(struct places *set, const uint32_t *mask, unsigned reg, unsigned count) {
  unsigned first = run_of(reg).first;
  for (unsigned i = 0; i < count; i += 32) {
    const uint32_t *word = &mask[(reg + i) / 32];
    uint32_t preserved = (uint32_t)((word[0] | (uint64_t)word[1] << 32) >> reg % 32);
    uint64_t bits = ~preserved & (count - i < 32 ? (1u << (count - i)) - 1 : UINT32_MAX);
    set->words[(first + i) / 64] |= bits << (first + i) % 64;
  }
}

struct places clobbered_by(MIROperand mask) {
  struct places set = {{0}};
  add_clobbered(&set, mask.ref, SGPR0, SGPR_PLACES);
  add_clobbered(&set, mask.ref, VGPR0, PLACE_COUNT - FIRST_VGPR_PLACE);
  add_clobbered(&set, mask.ref, VCC_LO, 1);
  add_clobbered(&set, mask.ref, VCC_HI, 1);
  add_clobbered(&set, mask.ref, SCC, 1);
  return set;
}

unsigned next_place(const struct places *set, unsigned from) {
  for (; from < PLACE_COUNT; from = (from | 63) + 1) {
    uint64_t rest = set->words[from / 64] >> from % 64;
    if (rest)
      return from + __builtin_ctzll(rest);
  }
  return NO_PLACE;
}
