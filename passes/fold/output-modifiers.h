/* The instructions that an output modifier can stand for. */
#ifndef GCN_FOLD_OUTPUT_MODIFIERS_H
#define GCN_FOLD_OUTPUT_MODIFIERS_H

#include "core/isa/instr.h"

#define F16_FORMS(name) name##_F16_e64, name##_F16_t16_e64, name##_F16_fake16_e64
#define SCALING_FORMS(name) F16_FORMS(name), name##_F32_e64, name##_F64_e64, name##_F64_pseudo_e64

/* The omod that multiplies by this constant, or OMOD_NONE. */
unsigned omod_for_factor(MIROperand factor, enum value_type type);
/* If not, the hardware ignores every omod of the function. */
bool may_leave_ieee_mode(const struct function *fn);

#endif
