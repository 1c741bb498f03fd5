#include "core/isa/multiply-add.h"

static const struct multiply_add table[] = {
    {V_MAD_F32_e64, V_MADAK_F32, V_MADMK_F32, V_MAC_F32_e64},
    {V_MAD_F16_e64, V_MADAK_F16, V_MADMK_F16, V_MAC_F16_e64},
    {V_FMA_F32_e64, V_FMAAK_F32, V_FMAMK_F32, V_FMAC_F32_e64},
    {V_FMA_F64_e64, V_FMAAK_F64, V_FMAMK_F64, V_FMAC_F64_e64},
    {V_FMA_LEGACY_F32_e64, NO_OPCODE, NO_OPCODE, V_FMAC_LEGACY_F32_e64},
    {V_FMA_F16_e64, V_FMAAK_F16, V_FMAMK_F16, NO_OPCODE},
    {V_FMA_F16_gfx9_e64, V_FMAAK_F16, V_FMAMK_F16, V_FMAC_F16_e64},
    {V_FMA_F16_gfx9_t16_e64, V_FMAAK_F16_t16, V_FMAMK_F16_t16, V_FMAC_F16_t16_e64},
    {V_FMA_F16_gfx9_fake16_e64, V_FMAAK_F16_fake16, V_FMAMK_F16_fake16, V_FMAC_F16_fake16_e64},
    {NO_OPCODE, NO_OPCODE, NO_OPCODE, NO_OPCODE},
};

struct multiply_add multiply_add_forms(unsigned three_address) {
  const struct multiply_add *row = table;
  while (row->three_address != NO_OPCODE && row->three_address != three_address)
    row++;
  return *row;
}

unsigned three_address_form(unsigned accumulating) {
  const struct multiply_add *row = table;
  while (row->three_address != NO_OPCODE && row->accumulating != accumulating)
    row++;
  return row->three_address;
}
