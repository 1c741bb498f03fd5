/* The opcodes that compute one multiply-add from operands in different places. */
#ifndef GCN_ISA_MULTIPLY_ADD_H
#define GCN_ISA_MULTIPLY_ADD_H

#include "core/isa/opcodes.h"

struct multiply_add {
  uint16_t three_address;  /* d = a * b + c */
  uint16_t literal_addend; /* d = a * b + K */
  uint16_t literal_factor; /* d = a * K + c */
  uint16_t accumulating;   /* d += a * b, as VOP3 */
};

/* The forms of a three-address multiply-add. All are NO_OPCODE for any other opcode. */
struct multiply_add multiply_add_forms(unsigned three_address);

/* The mad or fma for a mac or fmac in VOP3; else NO_OPCODE. */
unsigned three_address_form(unsigned accumulating);

#endif
