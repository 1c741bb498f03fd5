/* Hiding from si-peephole-sdwa, which runs next, the shapes that it gets wrong.
 *
 *   v_ashrrev_i32 t, 24, x        v_ashrrev_i32 u, 24, x
 *   v_mul_f32 d, t, y        ->   t = COPY u
 *                                 v_mul_f32 d, t, y
 *
 * That pass does not look through a copy, and later ones remove it. Selection leaves such shapes
 * too, but rarely; many of our rules can make them, so they are looked for once, at the end. */
#include "passes/combine/combine.h"

/* The pass moves a carry to VCC if its only reader has a carry-out too. It takes that reader for
 * one in the same block, of a carry-in. */
static bool hide_carry(struct edit *edit, struct instr *add) {
  MIRUse use = is_virtual(add->sdst) ? only_use(edit->fn, add->sdst.reg) : (MIRUse){0};
  if (!use.instr || index_of_role(MIRGetOpcode(use.instr), ROLE_SDST) < 0)
    return false;
  int carry_in = index_of_role(MIRGetOpcode(use.instr), ROLE_SRC2);
  return carry_in >= 0 &&
         ((int)use.index != carry_in ||
          MIRGetInstrBlock(use.instr) != MIRGetInstrBlock(add->ref)) &&
         hide_behind_copy(edit, add->sdst.reg);
}

/* A select, or a link of a carry chain. Its SDWA form names VCC. */
static bool has_mask(unsigned opcode) {
  unsigned short_form =
      has_trait(opcode, HAS_SHORT_FORM) ? opcode_info(opcode)->short_form : opcode;
  return has_trait(short_form, VCC_IS_SRC2 | VCC_IS_SDST);
}

/* ---- A source's byte or half ---- */

/* A float source cannot extend a sign, and a 16-bit shift extends it only to 16 bits. */
static bool loses_sign(const struct operation *selection, enum value_type type) {
  if (selection->first != OP_ASHR && selection->first != OP_SIGNED_FIELD)
    return false;
  bool is_narrow =
      opcode_in(MIRGetOpcode(selection->ref), OPCODES(V_ASHRREV_I16_e64, V_ASHRREV_I16_opsel_e64));
  return type != TYPE_I16 && (is_narrow || type != TYPE_I32);
}

/* LLVM types the exponent of v_ldexp_f16 as a float, but gives it an integer's modifiers. */
static enum value_type type_in_sdwa(unsigned opcode, unsigned index) {
  const struct slot *slot = slot_at(opcode, index);
  return opcode == V_LDEXP_F16_e64 && slot->role == ROLE_SRC1 ? TYPE_I16 : slot->type;
}

/* The pass forgets that VCC is on the constant bus, and that an SGPR goes on changing in a loop
 * that some lanes have left. */
static bool moves_sgpr_badly(struct function *fn, MIROperand source, MIRInstrRef reader) {
  return is_sgpr(fn, source) && ((fn->generation < GFX10 && has_mask(MIRGetOpcode(reader))) ||
                                 changes_in_divergent_loop(fn, source, reader));
}

/* The pass cannot merge these two selections, and knows it. */
static bool is_half_of_byte(const struct function *fn, const struct operation *outer,
                            const struct operation *inner) {
  return is_plain(outer, OP_AND) && inner->first == OP_SIGNED_FIELD &&
         holds(fn, inner->arg[2], 8) &&
         (holds(fn, outer->arg[0], 0xffff) || holds(fn, outer->arg[1], 0xffff));
}

/* Where one selection reads another, it takes byte 1 of byte 1 for byte 1, and mixes up their
 * signs. */
static bool misreads(struct function *fn, const struct operation *selection, MIRUse use) {
  unsigned opcode = MIRGetOpcode(use.instr);
  if (!has_trait(opcode, IS_VALU) || use.index >= layout_of(opcode)->slot_count)
    return false;
  struct operation reader = sdwa_operation(fn, use.instr);
  MIROperand source = selection->arg[is_present(constant_in(fn, selection->arg[0]))];
  return has_trait(opcode, IS_SDWA) ||
         (selects_part(fn, &reader) && !is_half_of_byte(fn, &reader, selection)) ||
         loses_sign(selection, type_in_sdwa(opcode, use.index)) ||
         moves_sgpr_badly(fn, source, use.instr);
}

static bool hide_selection(struct edit *edit, struct instr *in) {
  struct operation selection = sdwa_operation(edit->fn, in->ref);
  unsigned count = 0;
  const MIRUse *uses =
      selects_part(edit->fn, &selection) ? uses_of(edit->fn, in->dst.reg, &count) : NULL;
  for (unsigned i = 0; i < count; i++)
    if (misreads(edit->fn, &selection, uses[i]))
      return hide_behind_copy(edit, in->dst.reg);
  return false;
}

/* ---- A result's byte or half ---- */

/* Whether `user` is an OR of two results that SDWA may each put into a part of a register. */
static bool joins_parts(const struct function *fn, MIRInstrRef user) {
  struct operation join = sdwa_operation(fn, user);
  for (unsigned n = 0; n < 2; n++) {
    MIRInstrRef def = join.first == OP_OR ? def_of(fn, join.arg[n]) : NULL;
    if (!def || (!has_trait(MIRGetOpcode(def), IS_SDWA) && sdwa_operation(fn, def).first != OP_SHL))
      return false;
  }
  return true;
}

/* The pass takes a shift into whatever VALU instruction makes its source, be that a mask or another
 * such shift. If an OR joins the shift with another part, it may move that instruction there,
 * whatever VCC holds. */
static bool hide_shifted_result(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  struct operation shift = sdwa_operation(fn, in->ref);
  MIRInstrRef def = places_part(fn, &shift) ? def_of(fn, shift.arg[0]) : NULL;
  if (!def || !has_trait(MIRGetOpcode(def), IS_VALU))
    return false;
  struct operation source = sdwa_operation(fn, def);
  MIRInstrRef user = only_use(fn, in->dst.reg).instr;
  return (is_sgpr(fn, shift.arg[0]) || places_part(fn, &source) ||
          (has_mask(MIRGetOpcode(def)) && joins_parts(fn, user))) &&
         hide_behind_copy(edit, shift.arg[0].reg);
}

#define ADDS OPCODES(V_ADD_CO_U32_e64, V_SUB_CO_U32_e64)

struct rule sdwa_rules[] = {
    {"hide-carry", "A copy keeps LLVM's SDWA pass from a carry that it would lose", REQUIRED, ADDS,
     .on_request = true, .propose = hide_carry},
    {"hide-selection", "A copy keeps LLVM's SDWA pass from a byte or half that it would misread",
     REQUIRED, .traits = IS_VALU, .on_request = true, .propose = hide_selection},
    {"hide-shifted-result",
     "A copy keeps LLVM's SDWA pass from a left shift that it would misplace", REQUIRED,
     .traits = IS_VALU, .on_request = true, .propose = hide_shifted_result},
    END_OF_RULES};

void hide_from_sdwa(struct function *fn) {
  FOR_EACH_BLOCK(block, fn) {
    FOR_EACH_INSTR(ref, block) {
      struct operation op = sdwa_operation(fn, ref);
      if (shortcut(!selects_part(fn, &op) && !places_part(fn, &op) &&
                   !opcode_in(MIRGetOpcode(ref), ADDS)))
        continue;
      struct instr in;
      read_instr(fn, ref, &in);
      apply_first_rule(fn, sdwa_rules, &in);
    }
  }
}
