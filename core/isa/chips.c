/* Facts about opcodes that differ between chips and that LLVM's tables do not hold. */
#include "core/isa/function.h"

static bool is_scratch_without_address(unsigned opcode) {
  return has_trait(opcode, IS_SCRATCH) && index_of_name(opcode, NAME_vaddr) < 0 &&
         index_of_name(opcode, NAME_saddr) < 0;
}

/* An encoding family is shared by chips that do not all have each of its opcodes. Every such
 * opcode that a rule can introduce names its feature here. */
static bool has_required_feature(const struct function *fn, unsigned opcode) {
  switch (opcode) {
  case V_MAC_F32_e32:
  case V_MAC_F32_e64:
  case V_MAD_F32_e64:
  case V_MADAK_F32:
  case V_MADMK_F32:
    return has_feature(fn, FEATURE_mad_mac_f32_insts);
  case V_FMAC_F32_e32:
  case V_FMAC_F32_e64:
  case V_XNOR_B32_e32:
  case V_XNOR_B32_e64:
    return has_feature(fn, FEATURE_dl_insts);
  case V_FMAC_F64_e32:
  case V_FMAC_F64_e64:
    return has_feature(fn, FEATURE_fmacf64_inst);
  case V_PK_FMAC_F16_e32:
    return has_feature(fn, FEATURE_pk_fmac_f16_inst);
  case V_FMAC_LEGACY_F32_e32:
  case V_FMAC_LEGACY_F32_e64:
  case V_FMA_LEGACY_F32_e64:
    return has_feature(fn, FEATURE_gfx10_3_insts);
  case V_MUL_LEGACY_F32_e32:
    return !has_feature(fn, FEATURE_gfx90a_insts);
  case V_MOVRELS_B32_e32:
    return has_feature(fn, FEATURE_movrel);
  case FLAT_STORE_SHORT:
    return has_feature(fn, FEATURE_flat_address_space);
  case GLOBAL_STORE_SHORT:
  case GLOBAL_STORE_SHORT_SADDR:
    return has_feature(fn, FEATURE_flat_global_insts);
  case V_FMA_MIXHI_F16:
    return has_feature(fn, FEATURE_fma_mix_insts);
  case V_MAD_MIXHI_F16:
    return has_feature(fn, FEATURE_mad_mix_insts);
  case V_PK_MOV_B32:
    return has_feature(fn, FEATURE_gfx90a_insts);
  case V_SWAP_B32:
  case S_MUL_HI_U32:
  case S_PACK_LL_B32_B16:
  case S_PACK_LH_B32_B16:
  case S_PACK_HH_B32_B16:
    return fn->generation >= GFX9;
  case V_MOV_B64_e32:
  case V_MOV_B64_e64:
    return has_feature(fn, FEATURE_gfx940_insts) || has_feature(fn, FEATURE_gfx1250_insts);
  case V_LSHL_ADD_U64_e64:
    return has_feature(fn, FEATURE_lshl_add_u64_inst);
  case V_ADD_U64_e32:
  case V_ADD_U64_e64:
  case V_SUB_U64_e32:
  case V_SUB_U64_e64:
    return has_feature(fn, FEATURE_add_sub_u64_insts);
  case S_CEIL_F16:
  case S_FLOOR_F16:
  case S_RNDNE_F16:
  case S_TRUNC_F16:
  case S_CVT_F32_F16:
  case S_CVT_HI_F32_F16:
  case S_FMAC_F32:
  case S_FMAAK_F32:
  case S_FMAMK_F32:
    return has_feature(fn, FEATURE_salu_float);
  case V_ACCVGPR_READ_B32_e64:
  case V_ACCVGPR_WRITE_B32_e64:
    return has_feature(fn, FEATURE_mai_insts);
  case V_CNDMASK_B16_t16_e32:
  case V_CNDMASK_B16_fake16_e32:
    return false; /* LLVM names these, but no chip encodes them */
  default:
    /* LLVM files gfx9's new encodings under gfx8's family. */
    if (fn->generation == GFX8)
      return !has_trait(opcode, IS_SCRATCH | IS_VOP3P);
    return !is_scratch_without_address(opcode) || fn->generation != GFX10 ||
           has_feature(fn, FEATURE_gfx10_3_insts);
  }
}

bool has_opcode(const struct function *fn, unsigned opcode) {
  return opcode != NO_OPCODE && (opcode_info(opcode)->families & fn->families) &&
         has_required_feature(fn, opcode);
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
