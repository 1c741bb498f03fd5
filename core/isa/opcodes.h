/* What each opcode is: its traits, its related opcodes, and the slots that its operands fill.
 * core/isa/tables writes the tables at build time, from the installed LLVM. */
#ifndef GCN_ISA_OPCODES_H
#define GCN_ISA_OPCODES_H

#include "core/isa/tables/schema.h"
#include "isa-names.h" /* opcodes, registers, classes, features and operand names, as in LLVM */

#include <stdbool.h>
#include <stddef.h>

static inline const struct opcode_info *opcode_info(unsigned opcode) {
  return &opcode_table[opcode];
}

/* Whether the opcode has any of `traits`. */
static inline bool has_trait(unsigned opcode, uint64_t traits) {
  return (opcode_traits[opcode] & traits) != 0;
}

static inline const struct layout *layout_of(unsigned opcode) {
  return &opcode_layouts[opcode_table[opcode].layout];
}

/* The slot of explicit operand `index`. */
static inline const struct slot *slot_at(unsigned opcode, unsigned index) {
  return &layout_slots[layout_of(opcode)->first_slot + index];
}

static inline bool is_modifier(enum role role) {
  return role >= ROLE_MODS0 && role <= ROLE_OMOD;
}

/* The index of the operand with this role or name, or -1. */
static inline int index_of_role(unsigned opcode, enum role role) {
  return layout_of(opcode)->index_of[role];
}
int index_of_name(unsigned opcode, enum operand_name name);

/* The type at which source `n` is read, or TYPE_NONE. */
static inline enum value_type source_type(unsigned opcode, unsigned n) {
  int index = index_of_role(opcode, ROLE_SRC0 + n);
  return index < 0 ? TYPE_NONE : slot_at(opcode, index)->type;
}

/* Whether `opcode` is in a list that ends with NO_OPCODE. */
bool opcode_in(unsigned opcode, const uint16_t *list);
#define OPCODES(...) ((const uint16_t[]){__VA_ARGS__, NO_OPCODE})

/* Whether the opcode may leave its result as it was, which its operands do not say. */
static inline bool is_conditional_move(unsigned opcode) {
  return opcode == S_CMOV_B32 || opcode == S_CMOV_B64 || opcode == S_CMOVK_I32;
}

/* Whether it is a VOPD pair, the only VALU instruction with two results and no encoding trait. */
static inline bool is_dual_issue(unsigned opcode) {
  return has_trait(opcode, IS_VALU) && index_of_role(opcode, ROLE_SDST) >= 0 &&
         !has_trait(opcode, IS_VOP1 | IS_VOP2 | IS_VOPC | IS_VOP3 | IS_SDWA | IS_DPP);
}

/* The opcode that `relation` leads to, or NO_OPCODE. */
unsigned related_opcode(unsigned opcode, enum relation relation);

#endif
