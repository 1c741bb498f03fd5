/* A link is one 32-bit add or subtract of a carry chain. It comes in four forms. */
#ifndef GCN_CARRY_LINKS_H
#define GCN_CARRY_LINKS_H

#include "core/rewrite/edit.h"

enum link_form {
  SCC_LINK,    /* s_addc_u32: carries are in SCC */
  VCC_LINK,    /* v_addc_u32_e32: carries are in VCC */
  PSEUDO_LINK, /* S_ADD_CO_PSEUDO: values are uniform, and carries are lane masks */
  MASK_LINK,   /* v_addc_u32_e64: carries are lane masks */
  LINK_FORMS,
  NO_LINK = LINK_FORMS
};

struct link {
  enum link_form form;
  bool subtracts, takes_carry;
};

#define PSEUDO_LINKS OPCODES(S_UADDO_PSEUDO, S_USUBO_PSEUDO, S_ADD_CO_PSEUDO, S_SUB_CO_PSEUDO)

/* Of form NO_LINK for any other opcode. */
struct link link_of(unsigned opcode);
/* The opcode that does the work of `link` in `form`. */
unsigned link_opcode(struct link link, enum link_form form);

/* Inserts the MASK_LINK form of `in`, which is a link of any form, before `at`. It reads the same
 * carry-in and defines the same carry-out. A scalar destination becomes a copy of a VGPR. */
void insert_vector_link(struct edit *edit, MIRInstrRef at, struct instr in);

#endif
