#include "core/analysis/dwords.h"

enum { VGPR_COUNT = 256 };
#define NUMBERED_SGPRS (((sgpr_set)1 << SGPR_COUNT) - 1)

sgpr_set sgprs_of(unsigned reg) {
  struct register_info info = register_table[reg];
  unsigned first = ((unsigned)info.first_unit - register_table[SGPR0].first_unit) / 2;
  if (reg == VCC || reg == VCC_LO || reg == VCC_HI)
    first = SGPR_COUNT + (reg == VCC_HI);
  else if (first >= SGPR_COUNT)
    return 0;
  return (sgpr_set)((UINT64_C(1) << (info.unit_count + 1) / 2) - 1) << first;
}

sgpr_set whole_pairs(sgpr_set set) {
  const sgpr_set even = ~(sgpr_set)0 / 3;
  return set | (set & even) << 1 | (set >> 1 & even);
}

void add_dwords(struct dword_set *set, unsigned reg) {
  struct register_info info = register_table[reg];
  if (info.bank != BANK_VGPR) {
    set->sgprs |= sgprs_of(reg);
    return;
  }
  unsigned first = ((unsigned)info.first_unit - register_table[VGPR0].first_unit) / 2;
  if (first >= VGPR_COUNT)
    return;
  set->vgprs[first / 64] |= UINT64_C(1) << first % 64;
  for (unsigned n = first + 1; n < first + info.unit_count / 2 && n < VGPR_COUNT; n++)
    set->vgprs[n / 64] |= UINT64_C(1) << n % 64;
}

bool has_dword(const struct dword_set *set, unsigned reg) {
  struct register_info info = register_table[reg];
  if (info.bank != BANK_VGPR)
    return set->sgprs && (set->sgprs & sgprs_of(reg));
  unsigned first = ((unsigned)info.first_unit - register_table[VGPR0].first_unit) / 2;
  for (unsigned n = first; 2 * (n - first) < info.unit_count && n < VGPR_COUNT; n++)
    if (set->vgprs[n / 64] >> n % 64 & 1)
      return true;
  return false;
}

/* A bit for each of 32 registers from `first` on. */
static uint64_t dword_bits(const struct reg_set *set, unsigned first) {
  uint64_t bits = units_in(set, (struct reg_units){0, register_table[first].first_unit, 64});
  bits = (bits | bits >> 1) & UINT64_C(0x5555555555555555);
  bits = (bits | bits >> 1) & UINT64_C(0x3333333333333333);
  bits = (bits | bits >> 2) & UINT64_C(0x0f0f0f0f0f0f0f0f);
  bits = (bits | bits >> 4) & UINT64_C(0x00ff00ff00ff00ff);
  bits = (bits | bits >> 8) & UINT64_C(0x0000ffff0000ffff);
  return (uint32_t)(bits | bits >> 16);
}

struct dword_set dwords_in(const struct reg_set *set) {
  struct dword_set dwords = {0};
  for (unsigned n = 0; n < SGPR_COUNT; n += 32)
    dwords.sgprs |= (sgpr_set)dword_bits(set, SGPR0 + n) << n;
  dwords.sgprs &= NUMBERED_SGPRS;
  for (unsigned n = 0; n < 256; n += 32)
    dwords.vgprs[n / 64] |= dword_bits(set, VGPR0 + n) << n % 64;
  return dwords;
}

static void add_dword_bits(struct reg_set *set, unsigned first, uint32_t dwords) {
  uint64_t bits = dwords;
  bits = (bits | bits << 16) & UINT64_C(0x0000ffff0000ffff);
  bits = (bits | bits << 8) & UINT64_C(0x00ff00ff00ff00ff);
  bits = (bits | bits << 4) & UINT64_C(0x0f0f0f0f0f0f0f0f);
  bits = (bits | bits << 2) & UINT64_C(0x3333333333333333);
  bits = (bits | bits << 1) & UINT64_C(0x5555555555555555);
  add_units(set, (struct reg_units){0, register_table[first].first_unit, 64}, 3 * bits);
}

void add_dword_set(struct reg_set *set, const struct dword_set *dwords) {
  for (unsigned n = 0; n < SGPR_COUNT; n += 32)
    add_dword_bits(set, SGPR0 + n, (dwords->sgprs & NUMBERED_SGPRS) >> n);
  add_dword_bits(set, VCC_LO, dwords->sgprs >> SGPR_COUNT & 1);
  add_dword_bits(set, VCC_HI, dwords->sgprs >> (SGPR_COUNT + 1) & 1);
  for (unsigned n = 0; n < VGPR_COUNT; n += 32)
    add_dword_bits(set, VGPR0 + n, dwords->vgprs[n / 64] >> n % 64);
}
