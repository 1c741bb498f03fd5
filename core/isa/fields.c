/* Modifiers, offsets and the other fields that hold a number rather than a source. */
#include "core/isa/legal.h"
#include "core/isa/slots.h"

/* ---- Modifiers ---- */

/* LLVM drops without a word the bits that an encoding lacks. */
static bool source_mods_fit(const struct function *fn, const struct instr *in, unsigned n) {
  unsigned mods = in->mods[n], encoded = layout_of(in->opcode)->source_mods[n];
  if (!has_trait(in->opcode, IS_VOP3P))
    return !(mods & ~encoded);
  /* gfx940, and the chips from gfx11 on, cannot choose the halves of a dot product. */
  if (has_trait(in->opcode, IS_DOT) &&
      (fn->generation >= GFX11 || has_feature(fn, FEATURE_gfx940_insts))) {
    encoded &= ~MOD_OP_SEL;
    if (!(mods & MOD_OP_SEL_HI) && (encoded & MOD_OP_SEL_HI))
      return false;
  }
  return !(mods & ~(encoded | MOD_OP_SEL_HI));
}

static bool clamp_fits(const struct function *fn, unsigned opcode) {
  if (has_trait(opcode, IS_SDWA))
    return index_of_role(opcode, ROLE_DST) >= 0 || has_feature(fn, FEATURE_sdwa_out_mods_vopc);
  return !has_trait(opcode, CLAMPS_INTEGER) || has_feature(fn, FEATURE_int_clamp_insts);
}

bool modifiers_fit(const struct function *fn, const struct instr *in) {
  for (unsigned n = 0; n < 3; n++) {
    int index = index_of_role(in->opcode, ROLE_MODS0 + n);
    if (index >= 0 && !source_mods_fit(fn, in, n) && !is_as_selected(in, index))
      return false;
  }
  if (in->clamp && !clamp_fits(fn, in->opcode))
    return false;
  return !in->omod || !has_trait(in->opcode, IS_SDWA) || has_feature(fn, FEATURE_sdwa_omod);
}

/* ---- Offsets ---- */

static unsigned flat_offset_bits(const struct function *fn) {
  return fn->generation >= GFX12 ? 24 : fn->generation == GFX10 ? 12 : 13;
}

bool scratch_offset_fits(const struct function *fn, int64_t offset) {
  if (offset < 0 && has_feature(fn, FEATURE_negative_scratch_offset_bug))
    return false;
  if (offset < 0 && offset % 4 && has_feature(fn, FEATURE_negative_unaligned_scratch_offset_bug))
    return false;
  return fits_signed(offset, flat_offset_bits(fn));
}

bool buffer_offset_fits(const struct function *fn, int64_t offset) {
  return fits_unsigned(offset, fn->generation >= GFX12 ? 23 : 12);
}

static bool offset_fits(const struct function *fn, unsigned opcode, int64_t offset) {
  if (has_trait(opcode, IS_SCRATCH))
    return scratch_offset_fits(fn, offset);
  if (has_trait(opcode, IS_GLOBAL))
    return fits_signed(offset, flat_offset_bits(fn));
  if (has_trait(opcode, IS_FLAT))
    return has_feature(fn, FEATURE_flat_inst_offsets) &&
           !has_feature(fn, FEATURE_flat_segment_offset_bug) &&
           fits_signed(offset, flat_offset_bits(fn)) && (offset >= 0 || fn->generation >= GFX12);
  if (has_trait(opcode, IS_BUFFER))
    return buffer_offset_fits(fn, offset);
  return has_trait(opcode, IS_LDS) && fits_unsigned(offset, 16);
}

/* ---- All fields ---- */

bool field_fits(const struct function *fn, const struct instr *in, unsigned index, int64_t value) {
  switch (slot_at(in->opcode, index)->name) {
  case NAME_offset:
    return value == 0 || !has_trait(in->opcode, MAY_LOAD | MAY_STORE) ||
           offset_fits(fn, in->opcode, value);
  case NAME_dst_sel:
    /* An accumulator is read and written whole. */
    if (index_of_role(in->opcode, ROLE_SRC2) >= 0)
      return value == SDWA_DWORD;
    return value >= SDWA_BYTE_0 && value <= SDWA_DWORD;
  case NAME_src0_sel:
  case NAME_src1_sel:
    return value >= SDWA_BYTE_0 && value <= SDWA_DWORD;
  case NAME_dst_unused:
    /* To preserve the rest takes a tied implicit operand, which `struct instr` does not hold. */
    return value == SDWA_UNUSED_PAD || value == SDWA_UNUSED_SEXT;
  case NAME_bitop3:
    return fits_unsigned(value, 8);
  case NAME_dpp_ctrl:
    return false; /* the patterns differ by chip and by width */
  default:
    return true;
  }
}
