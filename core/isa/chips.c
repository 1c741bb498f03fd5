/* Facts about opcodes that differ between chips. */
#include "core/isa/function.h"

bool has_opcode(const struct function *fn, unsigned opcode) {
  if (opcode == NO_OPCODE)
    return false;
  const struct availability *where = &availability_table[opcode_info(opcode)->availability];
  for (unsigned i = 0; i < where->feature_count; i++)
    if (!has_feature(fn, where->features[i]))
      return false;
  return where->cpus >> fn->cpu & 1;
}

/* Up to gfx8 the high half is always cleared, and from gfx10 on never. gfx9 keeps it in what gained
 * op_sel. */
bool zeroes_high_half(const struct function *fn, unsigned opcode) {
  if (fn->generation > GFX9)
    return false;
  unsigned long_form = related_opcode(opcode, TO_LONG_FORM);
  if (long_form != NO_OPCODE)
    opcode = long_form;
  if (opcode_in(opcode, OPCODES(V_MAC_F16_e64, V_MADAK_F16, V_MADMK_F16, V_FMAC_F16_e64,
                                V_FMAAK_F16, V_FMAMK_F16)))
    return fn->generation == GFX8;
  return opcode_in(opcode,
                   OPCODES(V_ADD_F16_e64, V_SUB_F16_e64, V_SUBREV_F16_e64, V_MUL_F16_e64,
                           V_MIN_F16_e64, V_MAX_F16_e64, V_LDEXP_F16_e64, V_MAD_F16_e64,
                           V_FMA_F16_e64, V_DIV_FIXUP_F16_e64, V_CEIL_F16_e64, V_FLOOR_F16_e64,
                           V_TRUNC_F16_e64, V_RNDNE_F16_e64, V_FRACT_F16_e64, V_FREXP_MANT_F16_e64,
                           V_FREXP_EXP_I16_F16_e64, V_RCP_F16_e64, V_RSQ_F16_e64, V_SQRT_F16_e64,
                           V_EXP_F16_e64, V_LOG_F16_e64, V_SIN_F16_e64, V_COS_F16_e64,
                           V_CVT_F16_F32_e64, V_CVT_F16_I16_e64, V_CVT_F16_U16_e64, V_ADD_U16_e64,
                           V_SUB_U16_e64, V_SUBREV_U16_e64, V_MUL_LO_U16_e64, V_MAD_U16_e64,
                           V_MAD_I16_e64, V_MIN_U16_e64, V_MIN_I16_e64, V_MAX_U16_e64,
                           V_MAX_I16_e64, V_LSHLREV_B16_e64, V_LSHRREV_B16_e64, V_ASHRREV_I16_e64));
}
