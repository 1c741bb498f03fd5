#include "core/analysis/units.h"

unsigned register_at(unsigned unit) {
  static const uint16_t banks[][2] = {{VGPR0, VGPR1023}, {SGPR0, SGPR105}, {AGPR0, AGPR255},
                                      {VCC_LO, VCC_LO},  {VCC_HI, VCC_HI}, {M0, M0}};
  for (size_t i = 0; i < sizeof banks / sizeof *banks; i++) {
    unsigned dword = (unit - register_table[banks[i][0]].first_unit) / 2;
    if (dword <= (unsigned)banks[i][1] - banks[i][0])
      return banks[i][0] + dword;
  }
  return unit == register_table[SCC].first_unit ? SCC : 0;
}

void add_register(struct reg_set *set, unsigned reg) {
  add_units(set, units_of_register(reg), all_units(units_of_register(reg)));
}

void remove_register(struct reg_set *set, unsigned reg) {
  remove_units(set, units_of_register(reg), all_units(units_of_register(reg)));
}

bool has_register(const struct reg_set *set, unsigned reg) {
  return units_in(set, units_of_register(reg));
}

void add_registers(struct reg_set *restrict set, const struct reg_set *restrict other) {
#pragma GCC unroll 24
  for (unsigned i = 0; i < SET_WORDS; i++)
    set->words[i] |= other->words[i];
}

void remove_registers(struct reg_set *restrict set, const struct reg_set *restrict other) {
#pragma GCC unroll 24
  for (unsigned i = 0; i < SET_WORDS; i++)
    set->words[i] &= ~other->words[i];
}
