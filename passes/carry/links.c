#include "passes/carry/links.h"

#include "passes/carry/sources.h"

/* By form, then by whether it subtracts, then by whether it takes a carry. */
static const uint16_t link_opcodes[LINK_FORMS][2][2] = {
    [SCC_LINK] = {{S_ADD_U32, S_ADDC_U32}, {S_SUB_U32, S_SUBB_U32}},
    [VCC_LINK] = {{V_ADD_CO_U32_e32, V_ADDC_U32_e32}, {V_SUB_CO_U32_e32, V_SUBB_U32_e32}},
    [PSEUDO_LINK] = {{S_UADDO_PSEUDO, S_ADD_CO_PSEUDO}, {S_USUBO_PSEUDO, S_SUB_CO_PSEUDO}},
    [MASK_LINK] = {{V_ADD_CO_U32_e64, V_ADDC_U32_e64}, {V_SUB_CO_U32_e64, V_SUBB_U32_e64}},
};

struct link link_of(unsigned opcode) {
  for (enum link_form form = 0; form < LINK_FORMS; form++)
    for (unsigned subtracts = 0; subtracts < 2; subtracts++)
      for (unsigned takes_carry = 0; takes_carry < 2; takes_carry++)
        if (link_opcodes[form][subtracts][takes_carry] == opcode)
          return (struct link){form, subtracts, takes_carry};
  return (struct link){.form = NO_LINK};
}

unsigned link_opcode(struct link link, enum link_form form) {
  return link_opcodes[form][link.subtracts][link.takes_carry];
}

void insert_vector_link(struct edit *edit, MIRInstrRef at, struct instr in) {
  struct function *fn = edit->fn;
  struct link link = link_of(in.opcode);
  MIROperand result = in.dst, carry_out = in.sdst;
  in.ref = NULL;
  in.opcode = link_opcode(link, MASK_LINK);
  if (!is_vgpr(fn, result))
    in.dst = new_register(fn, RC_VGPR_32);
  if (!is_virtual(carry_out))
    in.sdst = new_register(fn, lane_mask_class(fn));
  if (link.takes_carry)
    in.src[2] = as_lane_mask(edit, at, in.src[2]);
  insert_legalized(edit, at, &in);

  if (!same_register(in.dst, result))
    insert_copy(edit, at, result, in.dst);
  if (!same_register(in.sdst, carry_out))
    insert_copy(edit, at, carry_out, in.sdst);
}
