/* Hiding from si-peephole-sdwa, which runs next, the shapes that it gets wrong.
 *
 *   v_ashrrev_i32 t, 24, x        v_ashrrev_i32 t, 24, x
 *   v_mul_f32 d, t, y        ->   u = COPY t
 *                                 v_mul_f32 d, u, y
 *
 * That pass does not look through a copy, and later ones remove it. Selection leaves such shapes
 * too, but rarely; many of our rules can make them, so they are looked for once, at the end. */
#include "passes/combine/combine.h"

static bool read_through_copy(struct edit *edit, MIRInstrRef def, MIROperand result, MIRUse use) {
  MIROperand copy = new_register(edit->fn, class_of(edit->fn, result));
  MIROperand source = as_source(MIRGetOperand(use.instr, use.index));
  insert_after(edit, def,
               &(struct instr){.opcode = COPY, .dst = copy, .src = {reg_operand(result.reg)}});
  source.reg = copy.reg;
  return set_operand(edit, use.instr, use.index, source);
}

/* The pass moves a carry to VCC if its only reader has a carry-out too. It takes that reader for
 * one in the same block, of a carry-in. And it may then move the add down past it, to join an OR
 * that reads the shifted sum. */
static bool hide_carry(struct edit *edit, struct instr *add) {
  struct function *fn = edit->fn;
  MIRUse use = is_virtual(add->sdst) ? only_use(fn, add->sdst.reg) : (MIRUse){0};
  if (!use.instr || index_of_role(MIRGetOpcode(use.instr), ROLE_SDST) < 0)
    return false;
  int carry_in = index_of_role(MIRGetOpcode(use.instr), ROLE_SRC2);
  struct operation user = sdwa_operation(fn, only_use(fn, add->dst.reg).instr);
  return carry_in >= 0 &&
         ((int)use.index != carry_in || MIRGetInstrBlock(use.instr) != MIRGetInstrBlock(add->ref) ||
          user.first == OP_SHL) &&
         read_through_copy(edit, add->ref, add->sdst, use);
}

/* A float source cannot extend a sign, and the pass drops that in silence. Where one selection
 * reads another, it takes byte 1 of byte 1 for byte 1, and mixes up their signs. */
static bool misreads(const struct function *fn, const struct operation *selection, MIRUse use) {
  unsigned opcode = MIRGetOpcode(use.instr);
  if (!has_trait(opcode, IS_VALU) || use.index >= layout_of(opcode)->slot_count)
    return false;
  enum value_type type = slot_at(opcode, use.index)->type;
  bool is_signed = selection->first == OP_ASHR || selection->first == OP_SIGNED_FIELD;
  struct operation reader = sdwa_operation(fn, use.instr);
  return has_trait(opcode, IS_SDWA) || selects_part(fn, &reader) ||
         (is_signed && (type == TYPE_F32 || type == TYPE_F16));
}

static bool hide_selection(struct edit *edit, struct instr *in) {
  struct operation selection = sdwa_operation(edit->fn, in->ref);
  unsigned count = 0;
  const MIRUse *uses =
      selects_part(edit->fn, &selection) ? uses_of(edit->fn, in->dst.reg, &count) : NULL;
  /* One copy is enough, as the pass takes a selection into all its readers or into none. */
  for (unsigned i = 0; i < count; i++)
    if (misreads(edit->fn, &selection, uses[i]))
      return read_through_copy(edit, in->ref, in->dst, uses[i]);
  return false;
}

#define ADDS OPCODES(V_ADD_CO_U32_e64, V_SUB_CO_U32_e64)

struct rule sdwa_rules[] = {
    {"hide-carry", "A copy keeps LLVM's SDWA pass from a carry that it would lose", REQUIRED, ADDS,
     .on_request = true, .propose = hide_carry},
    {"hide-selection", "A copy keeps LLVM's SDWA pass from a byte or half that it would misread",
     REQUIRED, .traits = IS_VALU, .on_request = true, .propose = hide_selection},
    END_OF_RULES};

void hide_from_sdwa(struct function *fn) {
  FOR_EACH_BLOCK(block, fn) {
    FOR_EACH_INSTR(ref, block) {
      struct operation op = sdwa_operation(fn, ref);
      if (shortcut(!selects_part(fn, &op) && !opcode_in(MIRGetOpcode(ref), ADDS)))
        continue;
      struct instr in;
      read_instr(fn, ref, &in);
      apply_first_rule(fn, sdwa_rules, &in);
    }
  }
}
